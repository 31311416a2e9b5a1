"""Suggestions and sentence rankings."""

from collections.abc import Iterator

from kbcurate.api.base import Connected
from kbcurate.api.papers import Pmids, as_pmids
lazy from kbcurate.curation.suggesting import Suggestions, suggest
lazy from kbcurate.curation.suggesting.ranking import RankedSentence, rank
lazy from kbcurate.curation.suggesting.selection import Selection
lazy from kbcurate.parallel import Workers


class Suggesting(Connected):
    def suggest(
        self,
        *,
        pmid: Pmids = (),
        study: str | None = None,
        review: str | None = None,
        all_studies: bool = False,
        form: str | None = None,
        workers: int | None = None,
        cluster: str | None = None,
    ) -> Suggestions:
        """Write pending entries for the chosen studies, fetching a PMID that has no paper yet.

        Iterate over the result for the studies' pending entries; see its `failures` too.
        """
        selection = Selection(as_pmids(pmid), study, review, all_studies)
        return suggest(self.database, selection, form, Workers(workers, cluster))

    def rank(
        self,
        field: str,
        *,
        pmid: Pmids = (),
        study: str | None = None,
        review: str | None = None,
        all_studies: bool = False,
        top: int | None = None,
    ) -> Iterator[RankedSentence]:
        """Each chosen study's sentences, or its `top` ones, most relevant to the field first."""
        return rank(
            self.database, Selection(as_pmids(pmid), study, review, all_studies), field, top
        )
