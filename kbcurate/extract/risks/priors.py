"""What each clue means before any paper is seen, in log-odds. Training starts from these."""

from kbcurate.models.linear import LinearScorer

_NEARBY = {
    "respectively": 7, "in_order": 5, "in_previous_order": 4,
    "head": 3.5, "head_touching": 2, "head_opening": -0.5, "tail": 2.5, "tail_introduced": 2,
    "tail_touching": 1, "earlier": 2.5, "later": 1.5, "aside": 1,
    "row": 7, "row_later": 4, "header": 6, "group": 6, "outer_group": 4.5, "above": 3,
    "caption": 3, "footnote": 0.5, "also_caption": 0.5,
}  # fmt: skip
_INHERITED = {
    "previous": 2, "paragraph": 1.2, "previous_among": 0.5, "paragraph_among": 0.3,
    "previous_last": 0.5, "heading": 2, "heading_among": 0.5,
    "title": 1.5, "title_among": 0.5, "title_pool": 0.5, "title_generic": 2.5,
    "topic>0.4": 0.5, "topic>0.6": 0.7, "topic>0.85": 1,
}  # fmt: skip
_PLACES = ("head", "tail", "earlier", "later", "aside")
_LINKS = {
    **_NEARBY,
    **_INHERITED,
    **{f"also_{clue}": weight / 5 for clue, weight in _INHERITED.items()},
    **{f"far_{place}": _NEARBY[place] / 4 for place in _PLACES},
    **{f"listed_{clue}": weight / 3 for clue, weight in _NEARBY.items()},
    **{f"unsure_{clue}": weight / 4 for clue, weight in _NEARBY.items()},
    **{f"cancer:unsure_{place}": _NEARBY[place] / 3 for place in _PLACES},
    "pool": -0.5, "comparator": -1, "gene:has_the_variant": 6, "gene:has_inherited_variant": 2.5, "gene:modified": -3, "gene:variant_without_gene": 2.5,
    "variant:of_the_gene": 0.3, "variant:of_another_gene": -2,
    "gene:none": 1, "variant:none": 2.5, "cancer:none": 0.5, "age:none": 1,
    "sex:none": 2.5, "race:none": 2.5, "subgroup:none": 2.5, "carriers:none": 3.5,
}  # fmt: skip
_JUDGEMENTS = {
    "interval": 1, "no_interval": -0.5, "table": 1.5,
    "read:named": 1, "read:fold": -0.5, "read:governed": -0.7, "read:usual": -1,
    "read:by_age": -0.5, "read:cumulative_nearby": -1.5, "read:footnote": -1, "ageless": -1,
    "inexact": -1.5, "whole_number": -1, "share": -3,
    "part:abstract": 1, "part:results": 1, "part:introduction": -3, "part:methods": -2.5,
    "part:discussion": -1, "part:back": -2, "opening": -2,
    "cites": -2, "table&cites": -3, "repeated": 1, "follows_citation": -0.5, "names_display": 0.7,
    "sentence:own": 0.7, "sentence:quoted": -1, "sentence:planning": -1.5,
    "sentence:outcome": -2, "near:outcome": -1.5, "header:outcome": -3.5, "caption:outcome": -3,
    "title:outcome": -1, "title:review": -1, "title:covariate": -0.7, "title:risk": 0.3,
    "near:covariate": -0.7, "near:covariate&nothing_genetic": -2.5, "header:covariate": -0.5,
    "nothing_genetic_near": -0.7, "table&nothing_genetic": -0.5, "no_subject": -1.5,
    "near:comparison": -0.3, "near:background": -0.7, "near:family": -0.3, "near:somatic": -1.5,
    "sentence:somatic": -0.5, "variant:near": 0.7, "gene:near": 0.5, "cancer:none": -0.3,
}  # fmt: skip

LINKER = LinearScorer(_LINKS, inverse_penalty=0.3)
JUDGE = LinearScorer(_JUDGEMENTS, inverse_penalty=0.3)
PREFERENCE = LinearScorer(inverse_penalty=0.1)
