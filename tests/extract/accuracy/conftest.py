import pytest

from kbcurate.extract.accuracy import AccuracyExtractor
from kbcurate.extract.extractor import ACCURACY, Hints


@pytest.fixture(scope="session")
def extractor():
    return AccuracyExtractor.start(ACCURACY)


@pytest.fixture
def results(extractor):
    """An article's results, in the order in which it states them."""

    def extract(article):
        def position(finding):
            first = finding.evidence[0]
            return [
                n or 0 for n in (first.sentence, first.table, first.row, first.column, first.start)
            ]

        return [f.values for f in sorted(extractor.extract(article, Hints()), key=position)]

    return extract
