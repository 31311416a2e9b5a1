"""Any number of invented full texts, each of which gives about 25 entries."""

import random
from pathlib import Path

from tests.support.papers import GENES, jats

FIRST_PMID = 97_000_000
SITES = ("breast", "ovarian", "prostate")
VOCABULARY = """
    samples were stored and analysed in the central laboratory with standard methods of sequencing
    after review by two readers who recorded age stage grade treatment and outcome for each visit
"""


def full_text(number: int) -> str:
    rng, words = random.Random(number), VOCABULARY.split()

    def prose(sentences: int) -> str:
        return " ".join(f"The {' '.join(rng.choices(words, k=22))}." for _ in range(sentences))

    def estimate() -> str:
        ratio = rng.uniform(1.1, 9)
        return f"{ratio:.2f} ({ratio * 0.7:.2f}-{ratio * 1.4:.2f})"

    return jats(
        f"Germline variants and cancer risk in invented cohort number {number}",
        pmid=FIRST_PMID + number,
        abstract=f"We sequenced susceptibility genes in carriers and controls. {prose(8)}",
        methods=f"We recruited {900 + number} patients from the regional registry. {prose(45)}",
        results=f"Pathogenic variants raised the risk (Table 1). {prose(45)}",
        table=[
            ("Gene", *(f"{site} cancer, OR (95% CI)" for site in SITES)),
            *((gene, *(estimate() for _ in SITES)) for gene in GENES),
        ],
    )


def write_full_texts(folder: Path, count: int) -> Path:
    folder.mkdir()
    for number in range(count):
        (folder / f"paper{number:06}.xml").write_text(full_text(number), encoding="utf-8")
    return folder
