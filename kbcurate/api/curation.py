"""The queue and sign-off.

Where a method takes `entries`, give their ids, or a mapping from each id to the revision that the
curator was shown: nothing is then recorded if one was edited since.
"""

from collections.abc import Iterable, Iterator, Mapping

from kbcurate.api.base import Connected
lazy from kbcurate.curation.adding import add_manual
lazy from kbcurate.curation.history import Details, Event, load_details, load_history
lazy from kbcurate.curation.linking import Study, link, load_study, merge, set_identifiers, unlink
lazy from kbcurate.curation.outside import Added, Record, add_suggestions
lazy from kbcurate.curation.queue import (
    Paper,
    QueuedPaper,
    Selection,
    load_paper,
    queued_papers,
    stream_queue,
)
lazy from kbcurate.curation.report import Report, build_report
lazy from kbcurate.curation.signing import edit, sign
lazy from kbcurate.db.decisions import Shown
lazy from kbcurate.db.entries import Entry, get_entries


class Curation(Connected):
    def pending(
        self,
        *,
        review: str | None = None,
        study: str | None = None,
        kind: str | None = None,
        gene: str | None = None,
        min_score: float | None = None,
        undecided_by: str | None = None,
        limit: int | None = None,
    ) -> Iterator[Entry]:
        """Stream the entries that are pending or in conflict, by paper."""
        selection = Selection(review, study, kind, gene, min_score, undecided_by)
        return stream_queue(self.database, selection, limit)

    def pending_papers(
        self,
        *,
        review: str | None = None,
        undecided_by: str | None = None,
        after: int = 0,
        limit: int = 50,
    ) -> list[QueuedPaper]:
        """A page of the papers with open entries. The next page is `after` the last `study_id`."""
        selection = Selection(review=review, undecided_by=undecided_by)
        with self.database.read() as transaction:
            return queued_papers(transaction, selection, after, limit)

    def paper(self, study: str, *, review: str | None = None) -> Paper:
        """A study's articles, and its entries in any status but superseded."""
        with self.database.read() as transaction:
            return load_paper(transaction, study, review)

    def entries(self, entry_ids: Iterable[int]) -> list[Entry]:
        """Entries in any status, in the order asked for."""
        with self.database.read() as transaction:
            return get_entries(transaction, entry_ids)

    def show(self, entry_id: int) -> Details:
        """An entry with the article that its evidence points into, and the verdicts on it."""
        with self.database.read() as transaction:
            return load_details(transaction, entry_id)

    def history(self, entry_id: int) -> list[Event]:
        """How an entry came to be, and every edit and decision since, oldest first."""
        with self.database.read() as transaction:
            return load_history(transaction, entry_id)

    def approve(self, entries: Shown, *, by: str, note: str | None = None) -> list[Entry]:
        """Record a curator's approval of all the entries or of none, and return them."""
        return self._sign(entries, "accept", by, note)

    def reject(self, entries: Shown, *, by: str, note: str | None = None) -> list[Entry]:
        """Record a curator's rejection. A rejected suggestion is never made again."""
        return self._sign(entries, "reject", by, note)

    def reopen(self, entries: Shown, *, by: str, note: str | None = None) -> list[Entry]:
        """Set every verdict aside, so that the entries are pending and can be edited."""
        return self._sign(entries, "reopen", by, note)

    def undo(self, entries: Shown, *, by: str) -> list[Entry]:
        """Withdraw this curator's verdict, and leave those of others standing."""
        return self._sign(entries, "withdraw", by, None)

    def edit(
        self, entry_id: int, changes: Mapping[str, object], *, by: str, revision: int | None = None
    ) -> Entry:
        """Change an open entry, which voids its approvals. Values may be typed text; "" clears."""
        with self.database.write() as transaction:
            return edit(transaction, entry_id, changes, by, revision)

    def add(
        self,
        study: str,
        values: Mapping[str, object],
        *,
        by: str,
        review: str | None = None,
        evidence: str | None = None,
    ) -> Entry:
        """Add a curator's own pending entry. `evidence` says where it was read, as "Figure 2"."""
        with self.database.write() as transaction:
            return add_manual(transaction, study, values, by, review, evidence)

    def add_suggestions(
        self, records: Iterable[Record | str], *, by: str, review: str | None = None
    ) -> Added:
        """Add an outside tool's records or lines of JSON, if the stored paper bears them out."""
        return add_suggestions(self.database, records, by, review)

    def study(self, key: str) -> Study:
        """The study with this PMID, DOI, PMCID, label, title or `#id`, and its reports."""
        with self.database.read() as transaction:
            return load_study(transaction, key)

    def set_study(self, key: str, **identifiers: str) -> Study:
        """Set a report's `pmid`, `doi`, `pmcid`, `label` or `title`; "" clears one."""
        with self.database.write() as transaction:
            return set_identifiers(transaction, key, identifiers)

    def link_study(self, report: str, study: str) -> Study:
        """Make a paper a further report of a study, with its entries."""
        with self.database.write() as transaction:
            return link(transaction, report, study)

    def merge_study(self, duplicate: str, kept: str) -> Study:
        """Make two records of one paper a single one. This cannot be undone."""
        with self.database.write() as transaction:
            return merge(transaction, duplicate, kept)

    def unlink_study(self, report: str) -> Study:
        """Make a linked report a study of its own again."""
        with self.database.write() as transaction:
            return unlink(transaction, report)

    def report(self, *, review: str | None = None) -> Report:
        """The models used, what became of their suggestions, and how far curators agreed."""
        with self.database.read() as transaction:
            return build_report(transaction, review)

    def _sign(self, entries: Shown, verdict: str, by: str, note: str | None) -> list[Entry]:
        with self.database.write() as transaction:
            return sign(transaction, entries, verdict, by, note)
