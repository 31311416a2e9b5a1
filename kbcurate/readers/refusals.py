"""What a file is, when no reader takes it."""

import csv
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections import Counter

from kbcurate.readers.reader import Head

_FORMATS = "PDF, JATS, TEI, BioC, HTML, PubMed XML, MEDLINE, RIS, or a .md or .txt file"
_PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\x00", b"MM\x00*")
_ARCHIVES = (b"PK\x03\x04", b"7z\xbc\xaf", b"Rar!", b"BZh9", b"\xfd7zXZ")
_WORD_PROCESSORS = {".doc", ".docx", ".odt", ".pages", ".rtf"}
_OTHER_CITATIONS = {".bib", ".ciw", ".enl", ".enw"}
_TABLES = {".csv", ".ods", ".tsv", ".xls", ".xlsx"}
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_WIDE = (BOM_UTF16_LE, BOM_UTF16_BE)
_MOST = 0.75


def why_unreadable(head: Head) -> str:
    if not head.ascii.strip():
        return "It holds no text. Download or export it again."
    if head.data.startswith(_PICTURES):
        return "It is a picture. Use a PDF with a text layer, which an OCR program can make."
    if head.suffix in _WORD_PROCESSORS or head.data.startswith(b"{\\rtf"):
        return "It is a word-processor document. Save it as PDF or HTML."
    if head.suffix in _OTHER_CITATIONS:
        return "It is a citation format that kbcurate does not read. Export it as RIS."
    if head.suffix in _TABLES or is_delimited(head):
        return "It is a table, not an article. Import it with: kbcurate ingest FILE"
    if head.data.startswith(_ARCHIVES) or head.suffix in (".tar", ".tgz"):
        return "It is an archive. Unpack it, and use the files inside."
    if head.root:
        return f"It is XML of type <{head.root}>, which kbcurate does not read. Use {_FORMATS}."
    return f"It is in no format that kbcurate reads. Use {_FORMATS}."


def is_binary(head: Head) -> bool:
    return len(_CONTROL.findall(head.data)) * 20 > len(head.data) and not head.data.startswith(
        _WIDE
    )


def is_delimited(head: Head) -> bool:
    """Whether the text is rows of fields, as in a spreadsheet saved as text."""
    lines = [line for line in head.ascii.split("\n") if line.strip()]
    in_tabbed_lines = sum(len(line) for line in lines if "\t" in line.strip(" ").lstrip("\t"))
    if in_tabbed_lines > _MOST * sum(map(len, lines)):
        return True
    for delimiter in ",;":
        widths = Counter(map(len, csv.reader(lines, delimiter=delimiter)))
        if any(w >= 3 and count >= max(3, _MOST * widths.total()) for w, count in widths.items()):
            return True
    return False
