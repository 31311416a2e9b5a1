"""Which study a paper or a row belongs to."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

lazy from rapidfuzz import fuzz

from kbcurate.article import Article
from kbcurate.db.transaction import Row, Transaction
from kbcurate.errors import InputError, NotFoundError

IDENTIFIERS = ("pmid", "doi", "pmcid")
# Shorter titles, such as "Reply" or "Case report", are shared by unrelated papers.
DISTINCTIVE_TITLE_LENGTH = 25
SAME_TITLE_SIMILARITY = 80


class IdentityConflictError(InputError):
    """Two identities disagree, so nothing is merged."""


@dataclass(frozen=True)
class Identity:
    pmid: str | None = None
    doi: str | None = None
    pmcid: str | None = None
    title: str | None = None
    label: str | None = None

    @classmethod
    def of(cls, article: Article) -> Self:
        return cls(article.pmid, article.doi, article.pmcid, article.title or None, article.label)


def title_key(title: str | None) -> str:
    """A title without case, accents, spacing and punctuation, in which databases differ."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", title or "").casefold())


def titles_agree(first: str | None, second: str | None) -> bool:
    """True also if either is missing, or is only the start of the other."""
    keys = title_key(first), title_key(second)
    return not all(keys) or fuzz.partial_ratio(*keys) >= SAME_TITLE_SIMILARITY


def find_report(
    transaction: Transaction, identity: Identity, review_id: int | None = None
) -> Row | None:
    """The `kb_study` row with an identifier, else with the title, else with the review's label."""
    return (
        _by_identifier(transaction, identity)
        or _by_title(transaction, identity)
        or _by_label(transaction, identity, review_id)
    )


def report_with_text(
    transaction: Transaction, identity: Identity, content_hash: str, known: Row | None
) -> Row | None:
    """The report that has this very text: one of the known report's study, if there is such."""
    matches = transaction.rows(
        "SELECT s.* FROM kb_study s JOIN kb_document d ON d.report_id = s.id "
        "WHERE d.content_hash = :hash ORDER BY s.merged_into IS NOT NULL, s.id",
        hash=content_hash,
    )
    if known:
        matches = [match for match in matches if _study_id(match) == _study_id(known)]
    return next((match for match in matches if not contradicts(match, identity)), None)


def ensure_report(
    transaction: Transaction, identity: Identity, review_id: int | None = None
) -> tuple[int, int]:
    known = find_report(transaction, identity, review_id)
    return save_report(transaction, known, identity, review_id)


def save_report(
    transaction: Transaction, known: Row | None, identity: Identity, review_id: int | None
) -> tuple[int, int]:
    """The ids of a report and of its study, which are the same unless it was linked to another."""
    values = vars(identity) | {"title_key": title_key(identity.title) or None}
    if known is None:
        report_id = study_id = transaction.insert("kb_study", **values)
    else:
        report_id, study_id = known.id, _study_id(known)
        _complete(transaction, known, values)
    if review_id is not None:
        add_to_review(transaction, review_id, study_id, identity.label)
    return report_id, study_id


def ensure_study(transaction: Transaction, identity: Identity, review_id: int | None = None) -> int:
    return ensure_report(transaction, identity, review_id)[1]


def add_to_review(
    transaction: Transaction, review_id: int, study_id: int, label: str | None = None
) -> None:
    transaction.run(
        """
        INSERT INTO kb_review_study (review_id, study_id, label) VALUES (:review, :study, :label)
        ON CONFLICT (review_id, study_id) DO UPDATE SET label = excluded.label
        WHERE kb_review_study.label IS NULL AND excluded.label IS NOT NULL
        """,
        review=review_id,
        study=study_id,
        label=label,
    )


def get_report(transaction: Transaction, key: str) -> Row:
    """The `kb_study` row that a user names by PMID, DOI, PMCID, label, title, or `#` and its id."""
    key = key.strip()
    matches = transaction.rows(
        """
        SELECT * FROM kb_study WHERE id IN (
            SELECT id FROM kb_study
            WHERE id = :id OR pmid = :key OR doi = lower(:key) OR pmcid = upper(:key)
            UNION SELECT id FROM kb_study WHERE label = :key
            UNION SELECT id FROM kb_study WHERE title_key = :title
            UNION SELECT study_id FROM kb_review_study WHERE label = :key
        ) ORDER BY id
        """,
        id=int(key[1:]) if re.fullmatch(r"#\d{1,9}", key) else 0,
        key=key,
        title=title_key(key),
    )
    if not matches:
        raise NotFoundError(
            f"No study is known as {key!r}. Give its PMID, DOI, PMCID, label or title, "
            "or add it with `kbcurate ingest FILE`."
        )
    if _are_several_studies(matches):
        choices = "; ".join(f"#{match.id} ({match.title or match.pmid})" for match in matches[:10])
        raise InputError(f"Several studies are known as {key!r}. Name one of: {choices}.")
    return matches[0]


def get_study_id(transaction: Transaction, key: str) -> int:
    return _study_id(get_report(transaction, key))


def contradicts(first: Identity | Row, second: Identity | Row) -> bool:
    pairs = ((getattr(first, name), getattr(second, name)) for name in IDENTIFIERS)
    return any(one and other and one != other for one, other in pairs)


def _study_id(report: Row) -> int:
    return int(report.merged_into or report.id)


def _are_several_studies(reports: Iterable[Row]) -> bool:
    return len(set(map(_study_id, reports))) > 1


def _by_identifier(transaction: Transaction, identity: Identity) -> Row | None:
    given = {name: value for name in IDENTIFIERS if (value := getattr(identity, name))}
    if not given:
        return None
    condition = " OR ".join(f"{name} = :{name}" for name in given)
    matches = transaction.rows(f"SELECT * FROM kb_study WHERE {condition} ORDER BY id", **given)
    if _are_several_studies(matches):
        raise IdentityConflictError(
            f"{_describe(identity)} names two studies, #{matches[0].id} and #{matches[1].id}, so "
            "nothing was merged. If they are one, run: "
            f'kbcurate study merge "#{matches[1].id}" "#{matches[0].id}"'
        )
    if len(matches) == 1 and contradicts(matches[0], identity):
        raise IdentityConflictError(
            f"{_describe(identity)} disagrees with study #{matches[0].id}, which has "
            f"{_describe(matches[0])}, so nothing was merged. Correct the file, or the study "
            "with `kbcurate study set`."
        )
    return matches[0] if matches else None


def _by_title(transaction: Transaction, identity: Identity) -> Row | None:
    key = title_key(identity.title)
    has_only_title = identity == Identity(title=identity.title)
    if not key or (len(key) < DISTINCTIVE_TITLE_LENGTH and not has_only_title):
        return None
    matches = transaction.rows("SELECT * FROM kb_study WHERE title_key = :key ORDER BY id", key=key)
    fitting = [match for match in matches if not contradicts(match, identity)]
    if _are_several_studies(fitting):
        # A paper and a comment on it, say. To pick one would be a guess.
        fitting = [match for match in fitting if not _describe(match)]
    return fitting[0] if fitting else None


def _by_label(transaction: Transaction, identity: Identity, review_id: int | None) -> Row | None:
    """Within a review; or outside all named reviews, where one side has nothing but the label."""
    if identity.label is None:
        return None
    matches = transaction.rows(
        """
        SELECT s.* FROM kb_study s JOIN kb_review_study m ON m.study_id = s.id
        WHERE m.review_id = :review AND m.label = :label
        UNION
        SELECT s.* FROM kb_study s
        WHERE s.label = :label AND (:only_label OR coalesce(s.pmid, s.doi, s.title) IS NULL)
            AND NOT EXISTS (
                SELECT 1 FROM kb_review r WHERE r.name <> coalesce(r.form, '') AND (
                    r.id = :review
                    OR r.id IN (SELECT review_id FROM kb_review_study WHERE study_id = s.id)))
        """,
        review=review_id or 0,
        label=identity.label,
        only_label=identity == Identity(label=identity.label),
    )
    fitting = [
        match
        for match in matches
        if titles_agree(match.title, identity.title) and not contradicts(match, identity)
    ]
    return fitting[0] if len(fitting) == 1 else None


def _complete(transaction: Transaction, known: Row, values: dict[str, str | None]) -> None:
    """Fill in what the stored study lacks, but never with an identifier that another row holds."""
    for name, value in values.items():
        if value and getattr(known, name) is None:
            unclaimed = f"AND NOT EXISTS (SELECT 1 FROM kb_study WHERE {name} = :value)"
            transaction.run(
                f"UPDATE kb_study SET {name} = :value WHERE id = :id "
                + (unclaimed if name in IDENTIFIERS else ""),
                value=value,
                id=known.id,
            )


def _describe(study: Identity | Row) -> str:
    known = ((name.upper(), getattr(study, name)) for name in IDENTIFIERS)
    return ", ".join(f"{name} {value}" for name, value in known if value)
