"""Commands run as separate processes, so that they can be disturbed."""

import subprocess
import sys
import time

from kbcurate import KnowledgeBase
from tests.support.papers import risk_paper, write
from tests.support.sql import query

CONTENTS = {
    "papers": """
        SELECT s.pmid, d.content_hash,
            (SELECT count(*) FROM kb_sentence WHERE document_id = d.id),
            (SELECT count(*) FROM kb_cell WHERE document_id = d.id)
        FROM kb_study s LEFT JOIN kb_document d ON d.study_id = s.id""",
    "entries": """
        SELECT s.pmid, e.fingerprint, e.status, e.score,
            (SELECT count(*) FROM kb_evidence WHERE entry_id = e.id),
            (SELECT count(*) FROM kb_risk_object WHERE entry_id = e.id)
        FROM kb_entry e JOIN kb_study s ON s.id = e.study_id""",
    "labels": "SELECT task, method, count(*) FROM kb_distant_label GROUP BY task, method",
    "models": "SELECT task, data_hash, active, length(weights) FROM kb_model",
}


def contents(location):
    """What a database holds, whatever ids its rows were given."""
    with KnowledgeBase(location) as kb:
        return {name: sorted(query(kb, sql), key=repr) for name, sql in CONTENTS.items()}


def write_corpus(folder, count):
    """Papers, and a sheet with one row for every other one."""
    rows = ["pmid,gene,cancer,measure,estimate"]
    for number in range(count):
        write(folder, f"{number:04}.xml", risk_paper(number))
        if number % 2:
            rows.append(f"{99100000 + number},ATM,breast,OR,{1.5 + number * 7 % 300 / 100:.2f}")
    write(folder, "risks.csv", "\n".join(rows))
    return folder


def start(location, *arguments, **options):
    command = [sys.executable, "-m", "kbcurate", "--db", location, *map(str, arguments)]
    return subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, encoding="utf-8", **options
    )


def finish(process):
    errors = process.communicate(timeout=120)[1]
    assert "Traceback" not in errors, errors
    return process.returncode, errors


def run(location, *arguments):
    code, errors = finish(start(location, *arguments))
    assert code == 0, errors


def wait_for_rows(process, location, table, least=1):
    with KnowledgeBase(location) as kb:
        while query(kb, f"SELECT count(*) FROM {table}")[0][0] < least:
            assert process.poll() is None, finish(process)
            time.sleep(0.005)
