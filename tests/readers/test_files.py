import gzip
import random
import tracemalloc

import pytest

from kbcurate.errors import InputError
from kbcurate.readers import files, read_bytes, read_file, recognise
from kbcurate.readers.decoding import decode
from kbcurate.readers.limits import MAX_NESTING, MAX_TEXT_BYTES
from tests.support.reading import FIXTURES, jats, read, texts


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("scan.pdf", b"\x89PNG\r\n\x1a\n", "a picture"),
        ("draft.docx", b"PK\x03\x04word/", "word-processor"),
        ("library.bib", b"@article{silva, title={Invented}}", "as RIS"),
        ("papers.zip", b"PK\x03\x04abc", "an archive"),
        ("rows.csv", b"Gene,OR\nATM,2.1\n", "a table"),
        ("rows.txt", b"Risks\nGene\tOR\nATM\t2.1\nCHEK2\t2.4\n", "a table"),
        ("rows.txt", b"Gene;OR;P\nATM;2,1;1\nCHEK2;2,4;1\n", "a table"),
        ("empty.xml", b"", "no text"),
        ("reply.xml", b"<errorBean/>", "<errorBean>"),
        ("noise.txt", bytes(range(256)), "no format"),
    ],
)
def test_what_is_no_article_is_refused_for_a_true_reason(tmp_path, name, data, reason):
    path = tmp_path / name
    path.write_bytes(data)
    assert recognise(path) is None
    with pytest.raises(InputError, match=f"{name}: .*{reason}"):
        list(read_file(path))


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (gzip.compress(jats("<p>Cut short.</p>").encode())[:-12], "gzip data is damaged"),
        (b"<article><front>\n<body></article>", "XML is damaged.*line 2"),
        (b'{"passages": [', "JSON is damaged"),
        (b'{"passages": [1]}', "Record 1: Its passages are not BioC"),
        (b"<PubmedArticleSet></PubmedArticleSet>", "holds no article"),
        (b"<TEI><text><body/></text></TEI>", "GROBID found no text"),
        (b"<html><title>Sign in</title><script>go()</script></html>", "page holds no text"),
    ],
)
def test_a_damaged_or_hollow_file_is_named(data, reason):
    with pytest.raises(InputError, match=f"^paper: .*{reason}"):
        list(read_bytes(data, "paper"))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.xml"):
        recognise(tmp_path / "absent.xml")


def test_one_bad_record_in_a_long_export_is_named_and_loses_no_other():
    records = [f"TY  - JOUR\nTI  - Invented study {n}\nER  - \n" for n in range(13_000)]
    records[9_000] = "TY  - JOUR\nVL  - 3\nER  - \n"
    records[9_500] = "TY  - JOUR\nTI  - Its end is missing\n"
    titles = []
    with pytest.raises(InputError, match=r"(?s)1 of 13,000 .*Record 9,001, line 27,001"):
        for article in read_bytes("".join(records).encode(), "library.txt"):
            titles.append(article.title)
    assert len(titles) == 12_999


def test_records_before_the_damage_in_xml_are_kept():
    articles = read_bytes((FIXTURES / "abstracts.xml").read_bytes()[:-60] + b"<<", "cut.xml")
    assert next(articles).pmid == "99000101"
    with pytest.raises(InputError, match="damaged"):
        next(articles)


def test_a_download_that_was_cut_short_gives_no_partial_article():
    with pytest.raises(InputError, match="damaged"):
        next(read_bytes((FIXTURES / "paper.nxml").read_bytes()[:1500], "cut.nxml"))


def test_a_long_export_is_read_in_flat_memory(tmp_path):
    path = tmp_path / "library.ris"
    path.write_text(f"TY  - JOUR\nTI  - Invented\nN1  - {'x' * 10_000}\nER  - \n" * 1000)
    next(read_file(path))  # Imports are not to be counted.
    tracemalloc.start()
    count = sum(1 for _ in read_file(path))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count == 1000
    assert peak < path.stat().st_size / 10


def test_no_dtd_or_entity_is_read_from_a_file(tmp_path):
    (dtd := tmp_path / "local.dtd").write_text("Not a DTD, so loading it would fail.")
    (private := tmp_path / "private.txt").write_text("Private")
    prolog = (
        f'<!DOCTYPE article SYSTEM "{dtd.as_uri()}" [<!ENTITY file SYSTEM "{private.as_uri()}">'
        f'<!ENTITY % more SYSTEM "{dtd.as_uri()}"> %more;]>'
    )
    assert texts(read(jats("<p>See &file; at 1&ndash;2.</p>", prolog))) == ["See &file; at 1–2."]


def test_named_characters_need_no_doctype():
    assert texts(read(jats("<p>Aged &ge;50&nbsp;years.</p>"))) == ["Aged ≥50 years."]


@pytest.mark.parametrize("depth", [MAX_NESTING + 1, 5000])
@pytest.mark.parametrize("page", [jats("{}"), "<html>{}</html>"])
def test_deep_nesting_is_refused(page, depth):
    with pytest.raises(InputError, match="nested over the limit"):
        read(page.format("<div>" * depth + "Deep." + "</div>" * depth))


@pytest.mark.parametrize("start", [b"<html>", b"TY  - JOUR\n", b"<article><front>", b"Words"])
def test_a_record_that_unzips_past_the_limit_is_refused(start):
    data = gzip.compress(start + (b"<p>" + b"x" * 9993 + b"</p>") * (MAX_TEXT_BYTES // 9900), 1)
    with pytest.raises(InputError, match="over the limit of 32 MB"):
        list(read_bytes(data, "large.txt.gz"))


def test_a_file_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 100)
    with pytest.raises(InputError, match="over the limit"):
        list(read_file(FIXTURES / "export.ris"))


def test_another_package_can_add_a_reader(tmp_path, monkeypatch):
    (tmp_path / "memo_reader.py").write_text(
        "from kbcurate.article import Article\n"
        "from kbcurate.readers.reader import Reader\n"
        "reader = Reader('memo', lambda head: head.data.startswith(b'MEMO'),\n"
        "    lambda stream: [Article(title=stream.read().decode())])\n"
    )
    (info := tmp_path / "memo-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: memo\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[kbcurate.readers]\nmemo = memo_reader:reader\nbroken = absent_module:reader\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(files, "_entry_points", files._entry_points.__wrapped__)
    article = read("MEMO one", "note.txt")
    assert (article.format, article.title) == ("memo", "MEMO one")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["é", "MüllerMüller", "32 – 54", "±5 µg", "\xa01·5", "“x”"])
def test_short_western_text_is_decoded(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_long_list_is_decoded_wherever_its_accents_fall(encoding, newline):
    titles = ["x" * 2000] * 40 + ["é–" * 1000] * 40
    text = "".join(f"TY  - JOUR\nTI  - {title}\nER  - \n\n" for title in titles)
    data = text.replace("\n", newline).encode(encoding)
    assert [article.title for article in read_bytes(data, "long.ris")] == titles


_DEBRIS = [
    *(b"\0", b"\xff", b"\r", b"\n\n", b"|", b"\t", b"#", b"*", b'"', b"[", b"{}", b"null"),
    *(b"<table>", b"</table>", b"<tr>", b"<td colspan='0'>", b"<sup/>", b"<sup>2</sup>", b"<h1>"),
    *(b"\x1b", b"&#27;", b"&#x0c", b"&#xFFFF;", b"\xef\xbf\xbe", b"&#1a"),
    *(b"&#xD800;", b"\\ud800", b"\\u0000", b"&nbsp;", b"\nER  -\n", b"99999", b"\nAbstract\n"),
]


def _mutated(data, rng):
    """Edits that mostly keep XML well formed, so that they reach the readers themselves."""
    lines = data.split(b"\n")
    for _ in range(rng.randint(1, 3)):
        number = rng.randrange(len(lines))
        line = lines[number]
        at = rng.choice([rng.randint(0, len(line)), line.find(b">") + 1])
        edits = [
            b"",
            line + rng.choice(lines),
            line[:at],
            line[:at] + rng.choice(_DEBRIS) + line[at:],
        ]
        lines[number] = rng.choice(edits)
    return b"\n".join(lines)


@pytest.mark.parametrize("path", sorted(FIXTURES.iterdir()), ids=lambda path: path.name)
def test_a_mutated_file_gives_storable_text_or_a_clear_error(path):
    rng = random.Random(path.name)
    articles = []
    for _ in range(300):
        try:
            articles += read_bytes(_mutated(path.read_bytes(), rng), path.name)
        except InputError as error:
            assert str(error).startswith(f"{path.name}: ")
    assert articles
    for article in articles:
        cells = [text for table in article.tables for row in table.rows for text in row]
        text = "".join([*texts(article), *cells, article.label or "", article.doi or ""])
        assert b"\0" not in text.encode()
