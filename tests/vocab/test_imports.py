import gzip
import zipfile

import pytest

from kbcurate.errors import InputError
from kbcurate.vocab.imports import read_vocabularies
from kbcurate.vocab.vocabulary import Vocabulary

NEOPLASM = "Neoplastic Process"
EXPECTED = {
    "hgnc.txt": Vocabulary(
        genes={"ZORB1": "ZORB1", "ZRB10": "ZORB1", "OLDZ1": "ZORB1", "ZORB2": "ZORB2"}
    ),
    "doid.obo": Vocabulary(
        cancers={"zorboma": "zorboma", "zorb cell tumor": "zorboma", "glim cancer": "glim cancer"},
        concepts=dict.fromkeys(
            ["cancer", "malignant tumor", "zorboma", "zorb cell tumor", "ALL", "glim cancer"],
            NEOPLASM,
        )
        | {"glim fever": "Disease or Syndrome"},
    ),
    "mesh.xml": Vocabulary(
        cancers=dict.fromkeys(["zorb neoplasms", "zorboma"], "zorb neoplasms"),
        concepts=dict.fromkeys(["zorb neoplasms", "zorboma"], NEOPLASM)
        | {"glimography": "Diagnostic Procedure"},
    ),
    "ncit.txt": Vocabulary(
        cancers=dict.fromkeys(["flaxoma", "flax tumor"], "flaxoma"),
        concepts=dict.fromkeys(["flaxoma", "flax tumor"], NEOPLASM),
    ),
}


@pytest.fixture
def samples(fixtures):
    return fixtures / "vocabularies"


def zipped(path, *files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("ReadMe.txt", "Not a vocabulary.")
        for file in files:
            archive.write(file, f"META/{file.name}")
    return path


@pytest.mark.parametrize("name", EXPECTED)
def test_a_file_is_known_by_its_content_however_it_is_packed(name, samples, tmp_path):
    content = (samples / name).read_bytes()
    (tmp_path / "packed").write_bytes(gzip.compress(content))
    (tmp_path / "windows").write_bytes(b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n"))
    archive = zipped(tmp_path / "archive", samples / name)

    for path in (samples / name, tmp_path / "packed", tmp_path / "windows", archive):
        (imported,) = read_vocabularies([path])
        assert imported.vocabulary == EXPECTED[name]


def test_umls_needs_both_of_its_files(samples, tmp_path):
    files = [samples / "MRSTY.RRF", samples / "MRCONSO.RRF"]

    for paths in (files, [zipped(tmp_path / "umls.zip", *files)]):
        (imported,) = read_vocabularies(paths)
        assert imported.vocabulary.concepts == {"glim culture": "Laboratory Procedure"}
    with pytest.raises(InputError, match="in one command"):
        read_vocabularies(files[:1])


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("mesh.xml", lambda content: content[:-60], "cut short"),
        ("doid.obo", lambda content: gzip.compress(content)[:-20], "cut short"),
        ("hgnc.txt", lambda content: content[:-25], "row 4 has 3 columns"),
        ("hgnc.txt", lambda content: content + b"x" * 2_000_000, "characters long"),
        ("hgnc.txt", lambda content: content.splitlines()[0], "holds no terms"),
        ("hgnc.txt", lambda content: content.replace(b"\t", b";"), "as it was downloaded"),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause(name, damage, cause, samples, tmp_path):
    (tmp_path / name).write_bytes(damage((samples / name).read_bytes()))

    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read_vocabularies([tmp_path / name])
