import pytest

from kbcurate.errors import NotFoundError
from kbcurate.extract.extractor import ACCURACY, RISK
from kbcurate.extract.methods import extractor_class, method_names


def test_an_unknown_method_lists_those_of_the_task():
    with pytest.raises(NotFoundError, match="default, joint, disjoint, svm"):
        extractor_class(RISK, "ngram")


def test_another_package_can_add_a_method(tmp_path, monkeypatch):
    (tmp_path / "guessing.py").write_text("class Guess: ...\n")
    metadata = tmp_path / "guessing-1.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: guessing\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("[kbcurate.methods]\nrisk.guess = guessing:Guess\n")
    monkeypatch.syspath_prepend(tmp_path)

    assert extractor_class(RISK, "guess").__name__ == "Guess"
    assert "guess" in method_names(RISK)
    assert "guess" not in method_names(ACCURACY)
