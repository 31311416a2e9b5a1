import contextlib
import random

import pytest
from PIL import Image

from kbcurate.errors import InputError
from kbcurate.readers.limits import MAX_PAGES
from tests.support.pdfs import TITLE, Paper, filler, read_pdf

PIECES = [
    *("Table 1. Risks", "Table 1 (continued)", "Table 2", "Figure 1. A plot", "Abstract"),
    *("References", "Results", "1.52", "(1.1-2.3)", "12", "^a^", "pene-", "-", "N", "doi:10.5555/"),
    "the words of a line that is as long as those of a paragraph are.",
]


def test_a_scan_is_named_as_one_even_with_a_stamp():
    paper = Paper()
    paper.image(Image.new("1", (80, 110)), 0, 0, paper.w, paper.h)
    paper.put(50, 820, "Supplied by an invented library for private study only")

    with pytest.raises(InputError, match=r"paper\.pdf: The PDF is a scan.*OCR"):
        paper.read()


def test_a_blank_pdf():
    with pytest.raises(InputError, match="holds no text"):
        Paper().read()


def test_a_pdf_that_needs_a_password():
    paper = Paper().opening()
    paper.set_encryption(owner_password="owner", user_password="reader")

    with pytest.raises(InputError, match="encrypted"):
        paper.read()


def test_a_pdf_that_is_only_locked_against_editing_is_read():
    paper = Paper().opening()
    paper.set_encryption(owner_password="owner")

    assert paper.read().title == TITLE


def test_a_pdf_that_was_cut_short():
    data = bytes(Paper().opening().output())

    with pytest.raises(InputError, match="damaged"):
        read_pdf(data[: len(data) // 2])


def test_too_many_pages():
    paper = Paper()
    for _ in range(MAX_PAGES):
        paper.add_page()

    with pytest.raises(InputError, match="2,001 pages are over the limit"):
        paper.read()


def test_too_many_characters_on_a_page():
    paper = Paper()
    paper.lines(["many words " * 100] * 100, step=5, size=2)

    with pytest.raises(InputError, match="limit of 100,000 characters"):
        paper.read()


def scatter(seed):
    rng = random.Random(seed)
    paper = Paper()
    for _ in range(rng.randint(1, 3)):
        for row in range(rng.randint(1, 30)):
            y = 60 + row * 11 + rng.choice((0, 0, 0, 4))
            for x in rng.sample(range(40, 500, 46), rng.choice((1, 1, 2, 4, 6))):
                paper.put(
                    x, y, rng.choice(PIECES), rng.choice((8, 8, 8, 10, 16)), rng.choice(("", "B"))
                )
            if rng.random() < 0.3:
                paper.line(
                    rng.choice((40, 200)), y + 3, rng.choice((200, 540)), y + rng.choice((3, 3, 40))
                )
        paper.add_page()
    return paper


@pytest.mark.parametrize("seed", range(60))
def test_scattered_text_gives_tables_whose_cells_do_not_overlap(seed):
    for table in scatter(seed).read().tables:
        covered = sum(cell is not None for row in table.grid for cell in row)
        assert covered == sum(cell.row_span * cell.column_span for cell in table.cells)
        assert table.header_rows <= len(table.rows)


@pytest.mark.parametrize("seed", range(60))
def test_mutated_bytes_are_read_or_refused(seed):
    rng = random.Random(seed)
    paper = scatter(seed)
    paper.set_compression(False)
    data = bytearray(paper.output())
    for _ in range(rng.randint(1, 60)):
        data[rng.randrange(8, len(data))] = rng.choice(b"0123456789-. ()\\\xff\x00")

    with contextlib.suppress(InputError):
        assert read_pdf(bytes(data)).format == "pdf"


def test_fonts_that_give_the_wrong_letters():
    paper = Paper()
    paper.prose(["".join(chr(ord(c) - 29) if c.islower() else c for c in s) for s in filler(20)])

    with pytest.raises(InputError, match="fonts do not say which letters"):
        paper.read()


def test_a_page_that_gave_no_text_is_named(caplog):
    paper = Paper().opening()
    paper.add_page()

    assert paper.read().title == TITLE
    assert "No text on page 2" in caplog.text
