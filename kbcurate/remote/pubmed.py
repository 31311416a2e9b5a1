"""A paper by its PMID: the full text from PMC or Europe PMC, or else PubMed's abstract."""

import logging
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import batched

from kbcurate.article import Article
from kbcurate.errors import InputError, KbcurateError, NotFoundError, ServiceError
from kbcurate.readers import read_bytes
from kbcurate.remote.http import Service

NCBI_URL = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"
EUROPE_PMC_URL = "https://www.ebi.ac.uk/europepmc/webservices/rest"

# NCBI allows 3 requests a second, or 10 with a key.
NCBI_INTERVAL = 0.37
NCBI_INTERVAL_WITH_KEY = 0.11
EUROPE_PMC_INTERVAL = 0.2
RECORDS_PER_REQUEST = 200
FULL_TEXTS_PER_REQUEST = 10

_WHOLE_SET = re.compile(rb"(?:</(?:PubmedArticleSet|pmc-articleset)>|[Ss]et ?/>)\s*\Z")
_WHOLE_ARTICLE = re.compile(rb"</(?:article|errorBean)>\s*\Z")
_TAIL_BYTES = 200

logger = logging.getLogger(__name__)

Outcome = tuple[str, Article | KbcurateError]


def fetch_articles(pmids: Iterable[str]) -> Iterator[Outcome]:
    """Each PMID once, in order, with its paper or the reason why there is none."""
    fetcher = _Fetcher()
    for batch in batched(dict.fromkeys(pmids), RECORDS_PER_REQUEST):
        yield from fetcher.fetch(batch)


class _Fetcher:
    def __init__(self) -> None:
        settings = {
            "api_key": os.environ.get("KBCURATE_NCBI_KEY", "").strip(),
            "email": os.environ.get("KBCURATE_NCBI_EMAIL", "").strip(),
        }
        self.form = {"tool": "kbcurate", "retmode": "xml"}
        self.form |= {name: value for name, value in settings.items() if value}
        interval = NCBI_INTERVAL_WITH_KEY if settings["api_key"] else NCBI_INTERVAL
        self.ncbi = Service("NCBI", os.environ.get("KBCURATE_NCBI_URL") or NCBI_URL, interval)
        self.europe_pmc = Service(
            "Europe PMC",
            os.environ.get("KBCURATE_EUROPE_PMC_URL") or EUROPE_PMC_URL,
            EUROPE_PMC_INTERVAL,
        )

    def fetch(self, pmids: Sequence[str]) -> Iterator[Outcome]:
        try:
            records = {record.pmid: record for record in _articles(self._efetch("pubmed", pmids))}
        except ServiceError as error:
            for pmid in pmids:
                yield pmid, ServiceError(f"PMID {pmid}: {error}. {_by_file(pmid)}")
            return
        for batch in batched(pmids, FULL_TEXTS_PER_REQUEST):
            from_pmc = self._from_pmc([records[pmid] for pmid in batch if pmid in records])
            for pmid in batch:
                if pmid in records:
                    yield pmid, self._best_text(records[pmid], from_pmc.get(pmid))
                else:
                    problem = f"PubMed has no record of PMID {pmid}. Check the number."
                    yield pmid, NotFoundError(f"{problem} {_by_file(pmid)}")

    def _efetch(self, database: str, ids: Iterable[str]) -> bytes:
        # A POST keeps the key out of the URL, which proxies and debug logs record.
        form = self.form | {"db": database, "id": ",".join(ids)}
        reply = self.ncbi.ask(
            "efetch.fcgi", lambda b: _WHOLE_SET.search(b[-_TAIL_BYTES:]), data=form
        )
        if reply.status != 200:
            hint = "; check KBCURATE_NCBI_KEY" if "api_key" in form else ""
            raise ServiceError(f"NCBI refused the request (HTTP {reply.status}){hint}")
        return reply.body

    def _from_pmc(self, records: list[Article]) -> dict[str | None, Article | ServiceError]:
        """By PMID. A paper that PMC says it will not give is left out."""
        numbered = {r.pmcid.removeprefix("PMC"): r for r in records if r.pmcid}
        if not numbered:
            return {}
        try:
            body = self._efetch("pmc", numbered)
        except ServiceError as error:
            return dict.fromkeys((record.pmid for record in numbered.values()), error)
        articles = _articles(body)
        return {
            record.pmid: _the_one(record, articles, "PMC")
            for number, record in numbered.items()
            if not re.search(rb"not available: (?:PMC)?%b\b" % number.encode(), body)
        }

    def _from_europe_pmc(self, record: Article) -> Article | ServiceError | None:
        try:
            reply = self.europe_pmc.ask(
                f"{record.pmcid}/fullTextXML", lambda b: _WHOLE_ARTICLE.search(b[-_TAIL_BYTES:])
            )
        except ServiceError as error:
            return error
        if reply.status == 404 or b"</errorBean>" in reply.body[-_TAIL_BYTES:]:
            return None
        if reply.status != 200:
            return ServiceError(f"Europe PMC refused the request (HTTP {reply.status})")
        return _the_one(record, _articles(reply.body), "Europe PMC")

    def _best_text(self, record: Article, from_pmc: Article | ServiceError | None) -> Article:
        answers = [from_pmc]
        if record.pmcid and not (isinstance(from_pmc, Article) and from_pmc.full_text):
            answers.append(self._from_europe_pmc(record))
        if isinstance(text := answers[-1], Article) and text.full_text:
            return replace(text, pmid=record.pmid, pmcid=record.pmcid, doi=record.doi or text.doi)

        read = "abstract" if len(record.sentences) > 1 else "title"
        if faults := [str(answer) for answer in answers if isinstance(answer, ServiceError)]:
            why = f"The full text could not be fetched just now: {'; '.join(faults)}."
            step = f"Try `kbcurate ingest --pmid {record.pmid}` later."
        else:
            why, step = "PMC offers no full text of it.", _by_file(record.pmid)
        logger.warning("PMID %s: only the %s was read. %s %s", record.pmid, read, why, step)
        return record


def _articles(body: bytes) -> list[Article]:
    """The readable articles of a reply. The caller notices any that it asked for and lacks."""
    articles: list[Article] = []
    with suppress(InputError):
        articles.extend(read_bytes(body, "reply.xml"))
    return articles


def _the_one(record: Article, articles: list[Article], service: str) -> Article | ServiceError:
    for article in articles:
        stated = [(article.pmid, record.pmid), (article.pmcid, record.pmcid)]
        agreements = [given == wanted for given, wanted in stated if given]
        if agreements and all(agreements):
            return article
    return ServiceError(f"the reply from {service} did not hold the paper asked for")


def _by_file(pmid: str | None) -> str:
    return f"If you have the paper as a file, run `kbcurate ingest FILE --pmid {pmid}`."
