import pytest

from kbcurate.db.reviews import ensure_review
from kbcurate.db.studies import Identity, ensure_study, get_study_id
from kbcurate.errors import InputError

LABEL = Identity(label="Smith 1997")
PAPER = Identity(
    pmid="99000001", title="An invented test for an invented fever", label="Smith 1997"
)
NAMESAKE = Identity(title="Something else that another Smith invented", label="Smith 1997")


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ((LABEL, "fevers"), (PAPER, "fevers"), True),
        ((LABEL, "fevers"), (PAPER, "rashes"), False),
        ((LABEL, "fevers"), (PAPER, None), False),
        ((LABEL, "dta"), (PAPER, None), True),
        ((PAPER, None), (LABEL, "dta"), True),
        ((PAPER, "fevers"), (NAMESAKE, "fevers"), False),
        (
            (Identity(title="Reply", doi="10.5555/a"), None),
            (Identity("1", title="Reply"), None),
            False,
        ),
    ],
)
def test_which_identities_are_one_study(kb, first, second, same):
    with kb.database.write() as transaction:
        ids = {
            ensure_study(transaction, identity, review and ensure_review(transaction, review).id)
            for identity, review in (first, second)
        }
    assert (len(ids) == 1) == same


def test_an_ambiguous_key_lists_the_choices(kb):
    with kb.database.write() as transaction:
        ids = [ensure_study(transaction, identity) for identity in (PAPER, NAMESAKE)]

        assert get_study_id(transaction, PAPER.title.upper()) == ids[0]
        with pytest.raises(InputError, match=f"#{ids[0]} .* #{ids[1]} "):
            get_study_id(transaction, "Smith 1997")
