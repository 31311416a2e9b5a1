"""Kinds of wording that tell a paper's own genetic risks from the other figures it prints."""

import re
from functools import lru_cache

# The starts of words. An underscore stands for a space, and "$" for the end of a word.
_STEMS = {
    "background": "non.?carrier general_pop wild.?type mutation.negative",
    "genetic": "carrier carry carried mutat allel genotyp variant polymorph snp haplotyp homozyg "
    "heterozyg germ.?line dominant recessive additive truncat missense deletion pathogenic locus "
    "loci biallel monoallel genes?$ hereditary",
    "outcome": "surviv mortal death died prognos recurren relapse progression response remission "
    "toxicit metasta pfs$ dfs$ rfs$ efs$",
    "os": "os$",  # Overall survival, or else osteosarcoma.
    "syndrome": "syndrome lynch hnpcc polyposis neurofibromatosis ataxia.tel",
    "intervention": "oophorect salpingo mastect rrso$ rrm$ surgery tamoxifen chemother radiother "
    "therapy treatment aspirin contracepti breast.?fe undergo underwent uptake risk.reduc",
    "covariate": "smok alcohol bmi$ obes parity parous menarche hormone educat diet pack drink "
    "exposure intake grade$ nodal node$ size$ sex$ gender older$ younger$ per_year screening",
    "family": "relatives fdr sdr mother sister family_history",
    "carrying": r"predict histolog patholog likelihood_of likely_to_(?:have|carry|harbo|be$) "
    "(?:positive|test)_result mutation_status predomina characteristic feature independent_factor",
    "somatic": "somatic expression methylat instabil immunohisto ihc$ staining tumou?rs_with",
    "quoted": "previous earlier prior$ reported publish literature colleagues al$ recent known "
    "others$ another$ suggested they$ authors",
    "hearsay": r"(?:has|have)_(?:\w+_)?been$ was_shown an?_(?:\w+_){0,2}(?:study|meta-analysis)$",
    "own": "we$ our$ present$ current$ here$",
    "power": r"power(?:ed)?$ simulat to_detect sample_size",
    "planning": "assum hypothe threshold defined considered criteri would$ classified",
    "comparison": "interaction heterogeneity difference trend$",
    "summary": "combined overall pooled meta joint total$ all$",
    "stage": "replicat discovery stage phase follow validation gwas",
    "review": "review overview guideline perspective update$",
    "risk": "risk susceptib predispos penetrance",
}
_CUE = re.compile(
    r"\b(?:{})".format(
        "|".join(
            f"(?P<{kind}>{'|'.join(stems.split())})".replace("$", r"\b").replace("_", " ")
            for kind, stems in _STEMS.items()
        )
    )
)


@lru_cache(maxsize=1024)  # Every cell of a table asks about the same caption and headers.
def cues_in(where: str, text: str) -> frozenset[str]:
    """Such as "title:outcome", for a title that speaks of survival."""
    return frozenset(f"{where}:{match.lastgroup}" for match in _CUE.finditer(text.lower()))
