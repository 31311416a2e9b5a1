from kbcurate.vocab.concepts import concept_key, replace_concepts

TYPES = {"Glim": "Virus", "Glim-cell fever": "Disease or Syndrome", "ALL": "Neoplastic Process"}
CONCEPTS = {concept_key(term): semantic_type for term, semantic_type in TYPES.items()}


def test_the_longest_term_is_replaced_and_an_acronym_only_in_capitals():
    replaced = replace_concepts("Glim cell fever (glim) struck all with ALL.", CONCEPTS)

    assert replaced == "DISEASE_OR_SYNDROME (VIRUS) struck all with NEOPLASTIC_PROCESS."
