"""What a file is, when no reader takes it."""

from kbcurate.readers.reader import Head

_FORMATS = "PDF, JATS, TEI, BioC, HTML, PubMed XML, MEDLINE, RIS, or a .md or .txt file"
_PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\x00", b"MM\x00*")
_ARCHIVES = (b"PK\x03\x04", b"7z\xbc\xaf", b"Rar!", b"BZh9", b"\xfd7zXZ")
_WORD_PROCESSORS = {".doc", ".docx", ".odt", ".pages", ".rtf"}
_TABLES = {".csv", ".ods", ".tsv", ".xls", ".xlsx"}


def why_unreadable(head: Head) -> str:
    if not head.ascii.strip():
        return "It holds no text. Download or export it again."
    if head.data.startswith(_PICTURES):
        return "It is a picture. Use a PDF with a text layer, which an OCR program can make."
    if head.suffix in _WORD_PROCESSORS or head.data.startswith(b"{\\rtf"):
        return "It is a word-processor document. Save it as PDF or HTML."
    if head.suffix in _TABLES or is_delimited(head):
        return "It is a table, not an article. Import it with: kbcurate ingest FILE"
    if head.data.startswith(_ARCHIVES) or head.suffix in (".tar", ".tgz"):
        return "It is an archive. Unpack it, and use the files inside."
    if head.root:
        return f"It is XML of type <{head.root}>, which holds no article. Use {_FORMATS}."
    return f"It is in no format that kbcurate reads. Use {_FORMATS}."


def is_delimited(head: Head) -> bool:
    """Whether most lines are tab-separated fields, as in a spreadsheet saved as text."""
    lines = [line for line in head.ascii.split("\n") if line.strip()]
    return sum("\t" in line.lstrip(" ").removeprefix("\t") for line in lines) > len(lines) * 0.6
