"""Invented papers for the risk extractor, and its findings in one line each."""

from kbcurate.article import Article, Cell, Part, Sentence, Table
from kbcurate.extract.extractor import RISK, Hints
from kbcurate.extract.risks import RiskExtractor

STARTER = RiskExtractor.start(RISK)
TITLE = "Cancer risks in carriers of germline variants"


def paper(*texts, title=TITLE, tables=(), part=Part.ABSTRACT):
    """Each text is a sentence of one paragraph, or else a ready `Sentence`."""
    opening = ["Risks are uncertain.", "We followed an invented cohort."]
    sentences = (
        Sentence(title, part=Part.TITLE),
        *(Sentence(text, "Abstract", Part.ABSTRACT, 1) for text in opening),
        *(t if isinstance(t, Sentence) else Sentence(t, "", part, 2) for t in texts),
    )
    return Article(title, sentences, tuple(tables), full_text=bool(tables) or part != Part.ABSTRACT)


def table(caption, layout, header_rows=1, footnotes=""):
    """Cells are parted by "|". A "~" widens the cell to its left, and a leading "_" indents."""
    cells = []
    for row, line in enumerate(layout.strip().splitlines()):
        for column, text in enumerate(map(str.strip, line.split("|"))):
            if text == "~":
                cells[-1] = cells[-1]._replace(column_span=cells[-1].column_span + 1)
            elif text:
                cells.append(Cell(row, column, text.lstrip("_"), indented=text.startswith("_")))
    return Table(tuple(cells), header_rows, caption, footnotes)


def line(risk):
    """Such as "ATM breast CR 20 (10-30) @70"."""
    parts = [risk.gene, risk.variant, risk.cancer, risk.measure, f"{risk.estimate:g}"]
    if risk.ci_lower is not None:
        parts.append(f"({risk.ci_lower:g}-{risk.ci_upper or float('inf'):g})")
    if risk.age:
        parts.append(f"@{risk.age:g}")
    return " ".join(filter(None, parts))


def lines(article, extractor=STARTER):
    return sorted(line(finding.values) for finding in extractor.extract(article, Hints()))
