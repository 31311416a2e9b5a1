"""Invented papers as PDFs. Every word and number in them is made up."""

from fpdf import FPDF

from kbcurate.readers import read_bytes

TITLE = "Invented risks of cancer in an imaginary cohort of carriers"
DOI = "10.5555/invented.2020.17"
LEFT, RIGHT = 50, 545


def filler(count, start=0):
    return [
        f"Family {number} was found through a clinic and gave a sample of blood for testing."
        for number in range(start, start + count)
    ]


class Paper(FPDF):
    """Lengths are in points. `y` is where the next thing goes."""

    def __init__(self):
        super().__init__(unit="pt")
        self.core_fonts_encoding = "cp1252"
        self.set_auto_page_break(False)
        self.set_margins(LEFT, 130)
        self.add_page()

    def put(self, x, y, text, size=10, style="", font="Times"):
        """Draw text in which what stands between carets is a superscript."""
        for index, piece in enumerate(text.split("^")):
            self.set_font(font, style, size * 0.65 if index % 2 else size)
            self.text(x, y - size * 0.35 * (index % 2), piece)
            x += self.get_string_width(piece)

    def lines(self, lines, x=LEFT, step=12, **font):
        for line in lines:
            self.y += step
            self.put(x, self.y, line, **font)

    def wrap(self, sentences, width=RIGHT - LEFT):
        self.set_font("Times", size=10)
        return self.multi_cell(width, 12, " ".join(sentences), dry_run=True, output="LINES")

    def prose(self, sentences):
        self.lines(self.wrap(sentences))

    def heading(self, text, x=LEFT, size=12):
        self.lines([text], x, 26, size=size, style="B")
        self.y += 4

    def opening(self):
        self.lines([TITLE], size=17, style="B")
        self.heading("Introduction")
        self.prose(filler(20))
        self.y += 24
        return self

    def rule(self, left=LEFT, right=RIGHT):
        self.line(left, self.y + 4, right, self.y + 4)
        self.y += 3

    def rows(self, rows, columns, step=13, size=8):
        for row in rows:
            self.y += step
            for x, text in zip(columns, row, strict=False):
                indent = 4 * (len(text) - len(text.lstrip()))
                self.put(x + indent, self.y, text.strip(), size)

    def ruled_table(self, caption, header, rows, columns):
        self.lines([caption], size=9)
        self.rule()
        self.rows(header, columns)
        self.rule()
        self.rows(rows, columns)
        self.rule()

    def read(self):
        return read_pdf(bytes(self.output()))


def read_pdf(data):
    [article] = read_bytes(data, "paper.pdf")
    return article


def texts(article):
    return [sentence.text for sentence in article.sentences]
