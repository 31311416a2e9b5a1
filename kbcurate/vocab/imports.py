"""Opening the official vocabulary files, and telling them apart by their content."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple, cast

from lxml import etree

from kbcurate.errors import InputError
from kbcurate.vocab import official
from kbcurate.vocab.vocabulary import Vocabulary

HEAD_BYTES = 20_000
LONGEST_LINE = 1_000_000

SIGNATURES = {
    "HGNC": r'(?i)\A(?=.*\t)(?:.*\t)?[ "]*hgnc[_ ]?id\b',
    "Disease Ontology": r"(?m)^(?:ontology: doid|id: DOID:)",
    "MeSH": r"<DescriptorRecordSet",
    "NCIt": r"\AC\d+\t<?http://ncicb\.nci\.nih\.gov/",
    "MRCONSO.RRF": r"\AC\d{7}\|[A-Z]{3}\|[PS]\|",
    "MRSTY.RRF": r"\AC\d{7}\|T\d{3}\|",
}
UMLS_FILES = ("MRCONSO.RRF", "MRSTY.RRF")
LINE_READERS = {
    "HGNC": official.read_hgnc,
    "Disease Ontology": official.read_disease_ontology,
    "NCIt": official.read_ncit,
}
DOWNLOAD_AGAIN = "Download it again, and import it as it comes."


class Imported(NamedTuple):
    name: str
    source: str
    vocabulary: Vocabulary


class _File(NamedTuple):
    path: Path
    member: str | None = None  # Its name inside a zip archive.

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with _explained(self.path), self.path.open("rb") as raw:
            if self.member:
                with zipfile.ZipFile(raw) as archive, archive.open(self.member) as member:
                    yield member
            elif raw.peek(2).startswith(b"\x1f\x8b"):
                yield cast(IO[bytes], gzip.GzipFile(fileobj=raw))
            else:
                yield raw

    def read[Parsed](self, parse: Callable[[Iterator[str]], Parsed]) -> Parsed:
        with self.open() as stream:
            return parse(_lines(stream))


def read_vocabularies(paths: Iterable[Path]) -> list[Imported]:
    files: dict[str, _File] = {}
    for path in paths:
        for name, file in _recognise(path).items():
            if files.setdefault(name, file) != file:
                raise InputError(
                    f"{files[name].path} and {path} both hold {name}. Import just one of them."
                )

    umls = [files.pop(name) for name in UMLS_FILES if name in files]
    if len(umls) == 1:
        raise InputError(
            f"{umls[0].path} is half of what UMLS needs. "
            "Give MRCONSO.RRF and MRSTY.RRF in one command."
        )
    imported = [_checked(name, file, _read(name, file)) for name, file in files.items()]
    if umls:
        terms, types = umls
        read_terms = partial(official.read_umls_terms, types=types.read(official.read_umls_types))
        imported.append(_checked("UMLS", terms, terms.read(read_terms)))
    return imported


def _recognise(path: Path) -> dict[str, _File]:
    candidates = [_File(path)]
    if zipfile.is_zipfile(path):
        with _explained(path), zipfile.ZipFile(path) as archive:
            candidates = [_File(path, member) for member in archive.namelist()]
    found: dict[str, _File] = {}
    for file in candidates:
        with file.open() as stream:
            head = stream.read(HEAD_BYTES).decode("utf-8-sig", "replace").lstrip()
        if name := next((name for name, sign in SIGNATURES.items() if re.search(sign, head)), None):
            found.setdefault(name, file)
    if not found:
        raise InputError(
            f"{path} is not an official HGNC table, Disease Ontology OBO file, MeSH descriptor "
            "XML file, NCIt flat file or UMLS RRF file. Import one as it was downloaded, without "
            "saving it from another program; docs/services.md says where to get each."
        )
    return found


def _read(name: str, file: _File) -> Vocabulary:
    if name in LINE_READERS:
        return file.read(LINE_READERS[name])
    with file.open() as stream:
        return official.read_mesh(stream)


def _checked(name: str, file: _File, vocabulary: Vocabulary) -> Imported:
    if vocabulary == Vocabulary():
        raise InputError(f"{file.path} looks like {name} but holds no terms. {DOWNLOAD_AGAIN}")
    return Imported(name, file.path.name, vocabulary)


def _lines(stream: IO[bytes]) -> Iterator[str]:
    with io.TextIOWrapper(stream, encoding="utf-8-sig", errors="replace") as text:
        for number, line in enumerate(iter(partial(text.readline, LONGEST_LINE), ""), 1):
            if len(line) == LONGEST_LINE:
                raise ValueError(f"line {number} is over {LONGEST_LINE:,} characters long")
            if line.strip():
                yield line.rstrip("\n")


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (
        ValueError,
        EOFError,
        RuntimeError,  # An encrypted archive, or one of an unknown compression.
        gzip.BadGzipFile,
        zipfile.BadZipFile,
        zlib.error,
        etree.XMLSyntaxError,
    ) as error:
        raise InputError(f"{path} is damaged or cut short: {error}. {DOWNLOAD_AGAIN}") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give the path of a file.") from error
