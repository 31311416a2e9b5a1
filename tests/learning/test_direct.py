import pytest

from kbcurate.errors import InputError
from kbcurate.learning.direct import direct_labellers, load_direct_lessons
from tests.support.published import ASCERTAINMENT, invent, store_papers, write_sheet

HEADER = ("pmid", "field", "labeller", "sentence")
PAPER = invent(0)[0]
TEXTS = [sentence.text for sentence in PAPER.sentences]


def marked(kb, labeller="ann"):
    with kb.database.read() as transaction:
        lessons = load_direct_lessons(transaction, ASCERTAINMENT, labeller)
    return [[place.sentence for place in lesson.labels[0].places] for lesson in lessons]


def import_quotes(kb, folder, *quotes, labeller="ann"):
    rows = [(PAPER.pmid, "ascertainment", labeller, quote) for quote in quotes]
    return kb.import_labels(write_sheet(folder / "marked.csv", [HEADER, *rows]))


def test_an_import_replaces_only_that_labeller_s_labels(kb, tmp_path):
    store_papers(kb, [0])
    import_quotes(kb, tmp_path, TEXTS[1], TEXTS[2])
    import_quotes(kb, tmp_path, TEXTS[1], labeller="bob")
    imported = import_quotes(kb, tmp_path, TEXTS[3], labeller="Ann")

    assert (imported.sentences, imported.papers, imported.problems) == (1, 1, [])
    assert (marked(kb), marked(kb, "bob")) == ([[3]], [[1]])
    with kb.database.read() as transaction:
        assert direct_labellers(transaction, ASCERTAINMENT) == ["ann", "bob"]


@pytest.mark.parametrize(
    ("quote", "positions"),
    [
        (TEXTS[2].upper().replace(" ", "\n"), [2]),
        (f"{TEXTS[2]} {TEXTS[3]}", [2, 3]),
        (TEXTS[2][2:-3], [2]),
        (TEXTS[2][:9] + "x" + TEXTS[2][9:], [2]),
    ],
)
def test_quotes_need_not_be_exact_sentences(sqlite_kb, tmp_path, quote, positions):
    store_papers(sqlite_kb, [0])
    import_quotes(sqlite_kb, tmp_path, quote)
    assert marked(sqlite_kb) == [positions]


def test_reads_a_sheet_as_people_save_it(sqlite_kb, tmp_path):
    store_papers(sqlite_kb, [0])
    path = tmp_path / "marked.txt"
    text = f'My marks\n\nSentence;PMID ;Field\n"{TEXTS[4]}";{PAPER.pmid};Ascertainment\n;;\n'
    path.write_text(text, encoding="utf-16")
    with pytest.raises(InputError, match="whose labels"):
        sqlite_kb.import_labels(path)
    assert not sqlite_kb.import_labels(path, by="ann").problems
    assert marked(sqlite_kb) == [[4]]


def test_each_bad_row_is_named_and_the_rest_are_stored(kb, tmp_path):
    store_papers(kb, [0])
    rows = [
        (PAPER.pmid, "ascertainment", "ann", TEXTS[1]),
        ("99000999", "ascertainment", "ann", TEXTS[1]),
        (PAPER.pmid, "colour", "ann", TEXTS[1]),
        (PAPER.pmid, "ascertainment", "ann", "Nothing like this was ever written."),
        (PAPER.pmid, "ascertainment", "ann"),
        (PAPER.pmid, "ascertainment", "KB", TEXTS[1]),
    ]
    imported = kb.import_labels(write_sheet(tmp_path / "marked.csv", [HEADER, *rows]))
    causes = ("No study", "no field 'colour'", "no such sentence", "is missing", "another name")
    for number, (problem, cause) in enumerate(zip(imported.problems, causes, strict=True), 3):
        assert problem.startswith(f"marked.csv, row {number}:")
        assert cause in problem
    assert marked(kb) == [[1]]


def test_a_sheet_without_the_columns_is_refused(sqlite_kb, tmp_path):
    with pytest.raises(InputError, match="no header"):
        sqlite_kb.import_labels(write_sheet(tmp_path / "marked.csv", [("pmid", "gene")]))
