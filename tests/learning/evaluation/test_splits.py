from hypothesis import given
from hypothesis import strategies as st

from kbcurate.article import Article
from kbcurate.extract.extractor import Lesson
from kbcurate.learning.evaluation.splits import Case, split


def case(study, reviews=""):
    return Case(Lesson(Article(), (), "", study=study), frozenset(reviews))


@given(
    memberships=st.lists(st.text("abcdef", max_size=3), min_size=1, max_size=20),
    folds=st.none() | st.integers(1, 6),
)
def test_no_paper_or_review_is_on_both_sides(memberships, folds):
    # Every third study has two reports.
    cases = [case(n, r) for n, r in enumerate(memberships) for _ in range(1 + (n % 3 == 0))]
    made = split(cases, cases, folds, seed=0)
    assert sorted(id(c) for fold in made for c in fold.test) == sorted(map(id, cases))
    for fold in made:
        seen, tested = ({x for c in side for x in (c.lesson.study, *c.reviews)} for side in fold)
        assert seen.isdisjoint(tested)


def test_unrelated_papers_are_all_trained_on():
    cases = [case(n, review) for n, review in enumerate("aabbcc")]
    assert [(len(f.training), len(f.test)) for f in split(cases, cases, 5, 0)] == [(4, 2)] * 3


def test_leaves_one_paper_out():
    cases = [case(n) for n in range(4)]
    assert [(len(f.training), len(f.test)) for f in split(cases, cases, None, 0)] == [(3, 1)] * 4
