"""What tells a genetic risk that the paper itself found from its other estimates."""

from kbcurate.extract.risks.candidates import SUBJECTS, Candidate
from kbcurate.extract.risks.measures import CUMULATIVE
from kbcurate.extract.risks.paper import Paper
from kbcurate.extract.risks.priors import JUDGE
from kbcurate.extract.risks.statements import Statement
from kbcurate.models.linear import Features, LinearScorer

_COMBINATIONS = {name: set(name.split("&")) for name in JUDGE.coefficients if "&" in name}


def judge_features(paper: Paper, statement: Statement, judge: LinearScorer) -> Features:
    """Those of the statement's most convincing place."""
    places = [_place_cues(paper, candidate) for candidate in statement.candidates]
    repeated = {"repeated"} if sum("cites" not in cues for cues in places) > 1 else set()
    return max((dict.fromkeys(sorted(cues | repeated), 1.0) for cues in places), key=judge.margin)


def _place_cues(paper: Paper, candidate: Candidate) -> set[str]:
    cues = candidate.cues | paper.cues
    cues.add("interval" if candidate.lower is not None else "no_interval")
    for slot in SUBJECTS:
        link = candidate.link(slot)
        cues.add(f"{slot}:{'near' if link.near else 'far' if link.name else 'none'}")
    if {"gene:none", "variant:none"} <= cues:
        cues.add("no_subject")
    if candidate.link("gene").name.partition(",")[0] in paper.modified_genes:
        cues.add("gene_of_the_carriers")
    if cues.isdisjoint(("gene:near", "variant:near", "near:genetic")):
        cues.add("nothing_genetic")
    if candidate.estimate == 1 and candidate.measure != CUMULATIVE and candidate.lower is None:
        cues.add("unity")
    if candidate.measure == CUMULATIVE:
        cues.add("aged" if candidate.link("age").name else "ageless")
    elif candidate.measure == "HR":
        cues.add("hazard")
    return cues | {name for name, parts in _COMBINATIONS.items() if parts <= cues}
