import json

import pytest

from kbcurate.article import Article, Sentence
from kbcurate.db.documents import store_document
from kbcurate.db.entries import add_entry
from kbcurate.db.own_terms import refresh_own_terms
from kbcurate.db.reviews import get_review
from kbcurate.db.studies import Identity, ensure_report
from kbcurate.db.vocabularies import load_vocabulary
from kbcurate.errors import InputError
from kbcurate.findings import Finding, Risk
from kbcurate.vocab.vocabulary import Vocabulary


@pytest.fixture
def samples(fixtures):
    return fixtures / "vocabularies"


def loaded(kb, **options):
    with kb.database.read() as transaction:
        return load_vocabulary(transaction, **options)


def curate(transaction, pmid, text, *risks, verdict="accept"):
    article = Article(sentences=(Sentence(text),), pmid=pmid)
    report_id, study_id = ensure_report(transaction, Identity.of(article))
    store_document(transaction, article, "invented", report_id, study_id)
    place = {"review_id": get_review(transaction, "penetrance").id, "study_id": study_id}
    for risk in risks:
        entry_id = add_entry(transaction, Finding(risk), **place, origin="model", author="test")
        transaction.insert("kb_decision", entry_id=entry_id, verdict=verdict, curator="ann")


def test_imports_merge_in_a_fixed_order_and_can_be_repeated_or_removed(kb, samples):
    assert loaded(kb) == Vocabulary()
    for name in ("doid.obo", "mesh.xml", "hgnc.txt", "mesh.xml"):
        kb.import_vocabularies(samples / name)

    assert [stored.name for stored in kb.vocabularies()] == ["HGNC", "Disease Ontology", "MeSH"]
    assert (loaded(kb).genes["OLDZ1"], loaded(kb).cancers["zorboma"]) == ("ZORB1", "zorboma")
    assert not loaded(kb).concepts
    assert loaded(kb, concepts=True).concepts["glimography"] == "Diagnostic Procedure"

    kb.remove_vocabulary("disease ontology")
    assert loaded(kb).cancers["zorboma"] == "zorb neoplasms"


def test_one_bad_file_stops_the_whole_import(kb, samples):
    with pytest.raises(InputError, match="absent"):
        kb.import_vocabularies(samples / "hgnc.txt", samples / "absent")

    assert kb.vocabularies() == []


def test_only_validated_values_of_the_kb_extend_the_vocabulary(kb, samples):
    placeholders = [Risk(gene, cancer="Other") for gene in ("NR", "intergenic", "UNKNOWN")]
    with kb.database.write() as transaction:
        text = "BRCA1, ZORB7 and intergenic changes in flaxoma (NR); also other ZORB88 cancers."
        curate(transaction, "99000001", text, Risk("ZORB7, ZORB8", cancer="Flaxoma"))
        curate(transaction, "99000002", text, Risk("BTCA1", cancer="Flaxxoma"), Risk("BRCA1"))
        curate(transaction, "99000003", text, Risk("ZORB88"), verdict="reject")
        for pmid in ("99000004", "99000005", "99000006"):
            curate(transaction, pmid, text, Risk("GLIM2"), *placeholders)
        refresh_own_terms(transaction)

    assert loaded(kb) == Vocabulary({"GLIM2": "GLIM2", "ZORB7": "ZORB7"}, {"flaxoma": "flaxoma"})

    kb.import_vocabularies(samples / "hgnc.txt")
    with kb.database.write() as transaction:
        refresh_own_terms(transaction)
    assert "ZORB7" not in loaded(kb).genes


def test_the_commands_import_and_list(cli, samples):
    assert "hgnc.txt" in cli("vocab", "--db", "other.db", "import", samples / "hgnc.txt").stdout
    assert json.loads(cli("vocab", "--db", "other.db", "--json").stdout)["genes"] == 4
    assert "not imported" in cli("vocab", "remove", "MeSH", "--db", "other.db", exit_code=1).stderr
