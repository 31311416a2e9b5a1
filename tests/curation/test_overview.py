from dataclasses import replace

from kbcurate.curation.overview import RISKS_PROBED, risk_cancers, risk_genes
from kbcurate.db.entries import NewEntry, add_entries
from kbcurate.findings import Finding
from tests.support.signoff import RISK, propose


def test_listing_genes_and_cancers_takes_no_more_steps_as_risks_pile_up(sqlite_kb):
    sqlite_kb.approve([propose(sqlite_kb)], by="ann")

    def steps_after_adding(estimates):
        steps = []
        with sqlite_kb.database.write() as transaction:
            review, study = transaction.first("SELECT review_id, study_id FROM kb_entry")
            findings = (Finding(replace(RISK, estimate=value), 0.9, ()) for value in estimates)
            entries = [NewEntry(finding, review, study) for finding in findings]
            add_entries(transaction, entries, origin="model", author="starter")
            transaction.connection.connection.set_progress_handler(lambda: steps.append(1), 1)
            assert risk_genes(transaction, "", 10) == ["BRCA2"]
            assert risk_cancers(transaction, "BRCA2") == ["breast"]
        return len(steps)

    few = steps_after_adding(range(RISKS_PROBED))
    assert steps_after_adding(range(RISKS_PROBED, 10 * RISKS_PROBED)) < 1.5 * few
