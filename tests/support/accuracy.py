"""Invented diagnostic papers."""

from kbcurate.article import Article, Cell, Part, Sentence, Table


def sentences(*texts, part=Part.RESULTS, paragraph=1):
    return tuple(Sentence(text, part.value, part, paragraph) for text in texts)


def table(text, caption="Table 1. Accuracy"):
    """One row a line, with cells between bars. A cell of `<` or `^` extends its neighbour."""
    rows = [[cell.strip() for cell in line.split("|")] for line in text.strip().splitlines()]
    cells = []
    for r, row in enumerate(rows):
        for c, content in enumerate(row):
            if content not in ("", "<", "^"):
                down = [line[c] if c < len(line) else "" for line in rows[r + 1 :]]
                spans = (_extent(down, "^"), _extent(row[c + 1 :], "<"))
                cells.append(Cell(r, c, content.lstrip("_"), *spans, content.startswith("_")))
    return Table(tuple(cells), caption=caption)


def _extent(following, mark):
    return 1 + next((n for n, text in enumerate(following) if text != mark), len(following))


def paper(*body, tables=()):
    title = Sentence("An invented study", "", Part.TITLE)
    return Article(title.text, (title, *body), tuple(tables), full_text=True)
