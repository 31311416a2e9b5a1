from kbcurate.article import Article
from kbcurate.extract.extractor import Lesson
from kbcurate.learning.trial import Trial, split


def lessons(reviews):
    return [
        Lesson(Article(pmid=str(99000000 + n)), (), f"review {n % reviews}", study=n)
        for n in range(200)
    ]


def test_no_review_sits_on_both_sides():
    learned, held_back = ({x.group for x in side} for side in split(lessons(reviews=20)))
    assert learned and held_back and not learned & held_back


def test_a_single_review_is_split_by_paper_and_always_alike():
    _, held_back = split(lessons(reviews=1))
    _, held_back_of_fewer = split(lessons(reviews=1)[:100])
    assert 30 < len(held_back) < 70
    assert held_back_of_fewer == [lesson for lesson in held_back if lesson.study < 100]


def test_only_a_consistent_gain_on_enough_papers_counts():
    assert Trial([0.5] * 6, [0.7, 0.6, 0.8, 0.5, 0.9, 0.6]).is_clear_gain
    assert not Trial([0.5] * 6, [1, 0.1, 1, 0.1, 1, 0.1]).is_clear_gain
    assert not Trial([0.5] * 6, [0.5] * 6).is_clear_gain
    assert not Trial([0.1] * 3, [0.9] * 3).is_clear_gain
