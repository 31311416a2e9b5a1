"""How much of the knowledge base was found in its papers."""

from dataclasses import dataclass

from kbcurate.db.transaction import Transaction
from kbcurate.findings import NOT_REPORTED

# A field's values are matched together, so they are found or missed together.
ROWS = """
    WITH accepted AS (
        SELECT min(e.id) AS entry_id, e.study_id, v.field AS task
        FROM kb_entry e JOIN kb_field_value v ON v.entry_id = e.id
        WHERE e.status = 'accepted' AND v.value <> :not_reported GROUP BY e.study_id, v.field
        UNION ALL
        SELECT id, study_id, kind FROM kb_entry WHERE status = 'accepted' AND kind <> 'field'
    )
    SELECT a.task, a.entry_id, CASE
        WHEN NOT EXISTS (SELECT 1 FROM kb_document d WHERE d.study_id = a.study_id)
            THEN 'without paper'
        WHEN EXISTS (
            SELECT 1 FROM kb_document d JOIN kb_distant_label l ON l.document_id = d.id
            WHERE d.study_id = a.study_id AND l.task = a.task
                AND (l.entry_id = a.entry_id OR a.task NOT IN ('risk', 'accuracy'))
        ) THEN 'found' ELSE 'missed' END
    FROM accepted a ORDER BY a.task, a.entry_id
"""


@dataclass
class Coverage:
    task: str
    labels: int
    missed: list[int]  # Entries whose paper is stored but does not show them.
    found: int = 0
    without_paper: int = 0


def coverage(transaction: Transaction) -> list[Coverage]:
    counts = transaction.rows("SELECT task, count(*) AS labels FROM kb_distant_label GROUP BY task")
    labels = {row.task: row.labels for row in counts}
    tasks: dict[str, Coverage] = {}
    for task, entry_id, outcome in transaction.stream(ROWS, not_reported=NOT_REPORTED):
        if task not in tasks:
            tasks[task] = Coverage(task, labels.get(task, 0), [])
        tasks[task].found += outcome == "found"
        tasks[task].without_paper += outcome == "without paper"
        if outcome == "missed":
            tasks[task].missed.append(entry_id)
    return list(tasks.values())
