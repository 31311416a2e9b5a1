"""Which study a file belongs to, when its name says more than its content."""

import logging
import re
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path

from kbcurate.article import Article
from kbcurate.db.studies import (
    Identity,
    IdentityConflictError,
    find_report,
    title_key,
    titles_agree,
)
from kbcurate.db.transaction import Transaction

logger = logging.getLogger(__name__)

PREFIXED_PMID = re.compile(r"(?<![a-z])pmid[\s_:-]*([1-9]\d{0,8})(?!\d)", re.IGNORECASE)
BARE_PMID = re.compile(r"[1-9]\d{6,7}(?=(?: ?\(\d+\))?$)")
DATE_FORMATS = ("%Y%m%d", "%d%m%Y", "%m%d%Y")
FIRST_SCAN_YEAR = 1990
OPENING_SENTENCES = 10


def pmid_in_name(path: Path) -> str | None:
    """As in `29922827.md` or `PMID_29922827.pdf`."""
    if prefixed := PREFIXED_PMID.search(path.name):
        return prefixed[1]
    bare = BARE_PMID.match(bare_name(path))
    return bare[0] if bare else None


def may_be_date(path: Path) -> bool:
    """Scanners name files by the day, and such digits can pass for a PMID."""
    digits = pmid_in_name(path) or ""
    return (
        len(digits) == 8
        and not PREFIXED_PMID.search(path.name)
        and any(_is_past_date(digits, layout) for layout in DATE_FORMATS)
    )


def with_given_pmid(article: Article, pmid: str) -> Article:
    if article.pmid not in (None, pmid):
        raise IdentityConflictError(
            f"It states PMID {article.pmid}, not {pmid}. Check the file, or leave out --pmid."
        )
    return replace(article, pmid=pmid)


def with_pmid_from_name(transaction: Transaction, article: Article, path: Path) -> Article:
    """The article with the PMID in its file's name, unless something speaks against that."""
    pmid = pmid_in_name(path)
    if pmid is None or article.pmid:
        return article
    by_name = find_report(transaction, Identity(pmid=pmid))
    by_content = find_report(transaction, Identity.of(article))
    if by_content and by_content.pmid not in (None, pmid):
        doubt = f"it is the paper stored under PMID {by_content.pmid}"
    elif by_name and not is_about(article, by_name.title):
        doubt = f"that is {by_name.title!r}"
    elif may_be_date(path) and not by_name and pmid not in article.title:
        doubt = "it could be a date"
    else:
        return replace(article, pmid=pmid)
    logger.warning(
        "%s: its name was not taken as PMID %s, because %s. If it is that paper, "
        "ingest it alone with --pmid %s.",
        *(path, pmid, doubt, pmid),
    )
    return article


def is_about(article: Article, title: str | None) -> bool:
    """Whether the article may bear the title; a PDF's is sometimes read as its opening text."""
    opening = " ".join(sentence.text for sentence in article.sentences[:OPENING_SENTENCES])
    return titles_agree(article.title, title) or title_key(title) in title_key(opening)


def shared_text(first: Article, second: Article) -> float:
    """The share of the shorter text's three-word phrases that the longer one has too."""
    shorter, longer = sorted((_phrases(first), _phrases(second)), key=len)
    return len(shorter & longer) / len(shorter) if shorter else 0.0


def bare_name(path: Path) -> str:
    return re.sub(r"(\.[A-Za-z]{2,8}){1,3}$", "", path.name)


def _phrases(article: Article) -> set[tuple[str, str, str]]:
    """Without the title, which a paper shares with its erratum and its supplement."""
    text = " ".join(s.text for s in article.sentences if s.text != article.title)
    words = re.findall(r"\w+", text.casefold())
    return set(zip(words, words[1:], words[2:], strict=False))


def _is_past_date(digits: str, layout: str) -> bool:
    try:
        day = datetime.strptime(digits, layout).date()
    except ValueError:
        return False
    return day.year >= FIRST_SCAN_YEAR and day <= date.today()
