import pytest

from tests.support.signoff import Bare


@pytest.fixture
def sql(location):
    with Bare(location) as bare:
        yield bare
