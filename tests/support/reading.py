"""Small articles for the readers' tests."""

from pathlib import Path

from kbcurate.readers import read_bytes, read_file

FIXTURES = Path(__file__).parents[2] / "fixtures" / "readers"


def fixture(name):
    return next(read_file(FIXTURES / name))


def read(text, name="paper.xml"):
    (article,) = read_bytes(text.encode(), name)
    return article


def jats(body, prolog=""):
    return f"{prolog}<article><front/><body>{body}</body></article>"


def texts(article):
    return [sentence.text for sentence in article.sentences]
