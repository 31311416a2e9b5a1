import random

import pytest

from tests.support.papers import GENES, jats, write
from tests.support.sql import query

STAGES = ("Discovery", "Replication", "Combined")


@pytest.fixture
def team_that_keeps_replications(kb, tmp_path):
    """Sixty papers with three estimates each, of which the team always records the same one."""
    rng, rows = random.Random(0), ["pmid,gene,measure,estimate"]
    for number in range(61):
        pmid, gene = 99000001 + number, rng.choice(GENES)
        ratios = dict(zip(STAGES, (x / 100 for x in rng.sample(range(120, 400), 3)), strict=True))
        table = [
            ("Gene", *(f"{stage} OR (95% CI)" for stage in STAGES)),
            (gene, *(f"{x:.2f} ({x * 0.8:.2f}-{x * 1.25:.2f})" for x in ratios.values())),
        ]
        write(
            tmp_path,
            f"in/{pmid}.xml",
            jats(f"Invented gene study {number}", pmid=pmid, table=table),
        )
        if number < 60:
            rows.append(f"{pmid},{gene},OR,{ratios['Replication']}")
    write(tmp_path, "in/risks.csv", "\n".join(rows))
    kb.ingest(tmp_path / "in")
    return ratios["Replication"]


def test_a_model_that_wins_is_used_until_it_is_reset(kb, team_that_keeps_replications):
    (training,) = kb.train("risk")
    best = next(e for e in kb.suggest(pmid=99000061, form="penetrance") if e.kind == "risk")

    assert training.active
    assert training.held_back_score > training.previous_score
    assert best.values.estimate == team_that_keeps_replications
    assert best.author == f"model {training.model_id} (default)"

    assert kb.train("risk")[0].outcome == "nothing new"
    assert query(kb, "SELECT count(*) FROM kb_model") == [(1,)]

    kb.reset_models()
    assert kb.status().models["risk"] == "starter"


def test_a_small_knowledge_base_leaves_the_starters_in_place(kb, fixtures):
    kb.ingest(fixtures / "demo")

    assert not any(training.active for training in kb.train())
    assert set(kb.status().models.values()) == {"starter"}
