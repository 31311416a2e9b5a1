"""Kinds of wording that tell a paper's own genetic risks from the other ratios it prints."""

import re
from functools import lru_cache

_STEMS = {
    "genetic": "carrier carry carried mutat allel genotyp variant polymorph snp haplotyp homozyg "
    "heterozyg germline dominant recessive additive truncat missense deletion pathogenic locus "
    "loci biallel monoallel syndrome",
    "outcome": "surviv mortal death died prognos recurren relapse progression response remission "
    "toxicit metasta os$ pfs$ dfs$ rfs$ efs$",
    "covariate": "smok alcohol bmi$ obes parity parous menarche breastfe contracepti hormone "
    "oophorect salpingo mastect rrso$ rrm$ surgery surgical tamoxifen chemother radiother therapy "
    "treatment aspirin educat diet pack drink exposure grade$ nodal node$ size$ sex$ gender "
    "screening surveillance undergo underwent uptake",
    "quoted": "previous earlier prior$ reported publish literature colleagues al$ recent known "
    "others$ another$ suggested estimates$",
    "own": "we$ our$ present$ current$ here$",
    "planning": "power assum simulat hypothe detect$ threshold defined considered criteri "
    "sample$ expected$ would$ classified",
    "comparison": "interaction heterogeneity ratio$ difference trend$",
    "family": "relative$ relatives fdr sdr mother sister famil",
    "background": "noncarrier non$ general$ population$ wild negative$",
    "summary": "combined overall pooled meta joint total$ all$",
    "stage": "replicat discovery stage phase follow validation gwas",
    "somatic": "somatic expression methylat instabil immunohisto ihc$ staining predict",
    "review": "review overview guideline perspective update$",
    "risk": "risk susceptib predispos penetrance",
}
_CUE = re.compile(
    r"\b(?:"
    + "|".join(
        f"(?P<{kind}>{'|'.join(stems.split())})".replace("$", r"\b")
        for kind, stems in _STEMS.items()
    )
    + ")"
)


@lru_cache(maxsize=1024)  # Every cell of a table asks about the same caption and headers.
def cues_in(where: str, text: str) -> frozenset[str]:
    """Such as "title:outcome", for a title that speaks of survival."""
    return frozenset(f"{where}:{match.lastgroup}" for match in _CUE.finditer(text.lower()))
