"""A field that a user adds goes through the whole loop with no new code."""

from tests.support.papers import jats, write

SAMPLES = ("saliva", "serum", "urine", "nasal swab", "stool", "sputum")


def paper(number, sample):
    return jats(
        f"Accuracy of an invented rapid test in clinic number {number}",
        pmid=99200000 + number,
        abstract="We assessed a rapid test for marsh fever. It was compared with culture.",
        methods=(
            f"We enrolled {200 + number} adults with fever. "
            f"A specimen of {sample} was collected from each participant and stored on ice. "
            "Two readers interpreted the strips. The ethics board approved the study."
        ),
        results="Most participants were women. The test missed few infections.",
    )


def test_it_is_imported_labelled_trained_suggested_signed_off_and_exported(desk):
    kb, known = desk.kb, {number: SAMPLES[number % 6] for number in range(18)}
    for number, sample in (known | {99: "saliva"}).items():
        write(desk.folder, f"papers/{number}.xml", paper(number, sample))
    kb.add_field("dta", "sample type")

    desk.load("PMID,Sample Type\n" + "".join(f"{99200000 + n},{s}\n" for n, s in known.items()))
    kb.ingest(desk.folder / "papers", review="dta", workers=1)
    kb.label()
    kb.train()
    suggested = kb.suggest(pmid=[99200099])
    entry = next(e for e in suggested if getattr(e.values, "field", None) == "sample_type")
    kb.approve([entry.id], by="ann")

    assert entry.values.value == "saliva"
    assert "A specimen of saliva" in entry.evidence[0].text
    assert desk.exported()[-1]["approved_by"] == "ann"
    assert desk.exported(layout="source")[-1] == {"PMID": "99200099", "Sample Type": "saliva"}
