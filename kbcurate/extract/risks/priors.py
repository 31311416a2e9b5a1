"""What each clue means before any paper is seen, in log-odds. Training starts from these."""

from kbcurate.models.linear import LinearScorer

_IN_SENTENCE = {"head": 4, "tail": 3, "earlier": 3, "later": 1.5, "aside": 1}
_IN_TABLE = {
    "row": 8, "row_later": 4.5, "header": 7, "group": 7, "block": 6.5, "outer_group": 5.5,
    "above": 3, "caption": 4, "footnote": 0.5,
}  # fmt: skip
_INHERITED = {
    "previous": 2, "paragraph": 1.5, "previous_among": 0.5, "paragraph_among": 0.3,
    "previous_last": 0.5, "heading": 2.5, "heading_among": 0.5,
    "title": 1.5, "title_among": 0.5, "title_pool": 1.5, "title_generic": 2.5,
    "topic>0.4": 0.5, "topic>0.6": 0.7, "topic>0.85": 1,
}  # fmt: skip
_PLACES = _IN_SENTENCE | _IN_TABLE
_LINKS = {
    **_PLACES,
    **_INHERITED,
    **{f"also_{clue}": weight / 5 for clue, weight in _INHERITED.items()},
    **{f"far_{place}": weight / 4 for place, weight in _IN_SENTENCE.items()},
    **{f"listed_{place}": weight / 3 for place, weight in _PLACES.items()},
    **{f"unsure_{place}": weight / 4 for place, weight in _PLACES.items()},
    "respectively": 8, "in_order": 6, "in_previous_order": 5, "pool_of_respective": -4,
    "head_touching": 2, "head_opening": -0.5, "tail_introduced": 2.5, "tail_touching": 1,
    "comparator": -1, "cancer:at_risk": 1, "cancer:other_disease": 3,
    "gene:mere_capitals": -2,
    "gene:pool": 1, "gene:title_pool": 2, "gene:previous_pool": 2.5, "gene:modified": -5,
    "gene:has_the_variant": 6.5, "gene:has_inherited_variant": 2.5,
    "gene:variant_without_gene": 2, "gene:locus_without_gene": 4,
    "named_in_other_rows": 1, "variant:named_in_other_rows": 2,
    "variant:head": 1.5, "variant:tail": 1, "variant:earlier": 0.5,
    "variant:of_the_gene": 0.5, "variant:of_another_gene": -2, "variant:only_snp_of_the_gene": 3.5,
    "gene:none": 1, "variant:none": 2.5, "cancer:none": 0.5, "age:none": 1,
    "sex:none": 3, "race:none": 3.5, "subgroup:none": 3.5, "carriers:none": 5,
}  # fmt: skip

# A name with "&" holds where all of its cues do.
_JUDGEMENTS = {
    # How it is printed.
    "interval": 1, "no_interval": -0.5, "table": 1.5, "repeated": 1, "ageless": -1,
    "read:named": 0.5, "read:fold": -0.5, "read:governed": -0.7, "read:usual": -1,
    "read:by_age": -0.5, "read:cumulative_nearby": -1.5, "read:footnote": -1,
    "inexact": -1.5, "whole_number": -1.5, "table&whole_number": -2,
    "share": -4, "compared": -2, "unity": -2,
    # Whose finding it is.
    "part:abstract": 1, "part:results": 1, "part:introduction": -3.5, "part:methods": -3,
    "part:discussion": -1.5, "part:back": -2.5, "review": -2, "title:review": -1,
    "opening": -1, "opening&no_interval": -2,
    "cites": -2.5, "table&cites": -4, "follows_citation": -0.5, "names_display": 0.7,
    "sentence:own": 0.7, "sentence:quoted": -1, "sentence:hearsay": -1.5,
    "sentence:planning": -1, "sentence:power": -1, "sentence:power&no_interval": -7,
    # Whether the outcome is a disease.
    "sentence:outcome": -3, "near:outcome": -3, "title:outcome": -1.5, "title:risk": 0.3,
    "header:outcome": -9, "header:os": -9, "caption:outcome": -9, "caption:outcome&caption:risk": 6,
    "hazard&survival_paper": -2, "hazard&sentence:os": -4, "cancer:none": -0.3,
    "sentence:carrying": -2.5, "near:carrying": -4, "caption:carrying": -4,
    "caption:carrying&nothing_genetic": -3,
    "sentence:features": -1, "near:features": -1, "caption:features": -2,
    "sentence:trait&carriers_as_subject": -6, "near:trait": -2, "caption:trait": -1,
    "among_patients&nothing_genetic&cancer:far": -5,
    # Whether the cause is inherited.
    "variant:near": 0.7, "gene:near": 0.3, "nothing_genetic&cancer:far": -1,
    "no_subject": -1, "no_subject&title:syndrome": 1.5, "not_a_genetics_paper": -5,
    "no_subject&other_disease": -6,
    "lists:gene&nothing_genetic&variant:none": -5,
    "title:covariate": -1, "near:covariate&nothing_genetic": -6.5,
    "near:covariate&nothing_genetic&sentence:stratum": 5,
    "near:covariate&nothing_genetic&caption:stratum": 6,
    "header:interaction": -5,
    "caption:conditional&caption:covariate": -6, "gene_of_the_carriers&variant:none": -4,
    "sentence_not_genetic&sentence:factor": -3,
    "near:family": -0.5, "near:family&nothing_genetic": -2.5,
    "title:intervention": -1.2, "sentence:intervention": -1, "header:intervention": -1,
    "near:intervention": -1, "near:intervention&variant:none": -4,
    "near:intervention&variant:far": -3,
    "near:background": -2, "near:background&variant:none": -4,
    "header:background": -2, "header:background&aged": -5,
    "near:somatic": -2, "sentence:somatic": -0.5,
}  # fmt: skip

LINKER = LinearScorer(_LINKS, inverse_penalty=0.6)
JUDGE = LinearScorer(_JUDGEMENTS, intercept=1.0, inverse_penalty=0.3)
PREFERENCE = LinearScorer(intercept=-3.0, inverse_penalty=0.1)
