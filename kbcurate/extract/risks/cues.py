"""Kinds of wording that tell a paper's own genetic risks from the other figures it prints."""

import re
from functools import lru_cache

# The starts of words. An underscore stands for a space, and "$" for the end of a word. Where two
# kinds match at one place, the earlier wins.
_STEMS = {
    "background": "non.?carrier general_pop population_risks?_of wild.?type mutation.negative",
    "conditional": r"stratified_by_(?:\S+_){0,2}genotype",
    "stratum": r"stratif subgroup (?:in|among|for)_(?:[\w-]+_)?(?:smoke|drinke|young|old)\w* "
    r"(?:those|carriers|women|men)_with_(?:\w+_){0,4}(?:family_history|[\w-]+_relatives)",
    "trait": r"likely_(?:than_(?:[\w-]+_){1,3})?to_(?:have(?!_(?:been|devel|had))|"
    "be(?!_diag|_aff)|report|present|show|undergo|receive)$ "
    "(?:er|pr|her2|receptor|positive|negative|nodal|node)_status "
    "associated_with_(?:a_)?(?:positive_)?family_history "
    "case.(?:only|case)$ (?:often|frequently|commonly)_(?:ha[dv]|of$|show|presented|bilateral)",
    "genetic": "carrier carry carried mutat allel genotyp variant polymorph snp haplotyp homozyg "
    "heterozyg germ.?line dominant recessive additive truncat missense deletion pathogenic locus "
    "loci biallel monoallel genes?$ hereditary",
    "syndrome": "syndrome lynch hnpcc polyposis neurofibromatosis ataxia.tel",
    "outcome": "survival(?!_anal|_meth|_model) mortality death died prognos recurrence relapse "
    "progression (?<!damage_)(?<!dose.)(?<!immune_)response remission toxicit [dpre]fs$ "
    r"remain\w*_(?:\w+.)?free dying (?:distant|risk_of)_metastas[ie]s distress anxiety adher",
    "os": "os$",  # Overall survival, or else osteosarcoma.
    "intervention": "oophorect salpingo mastect rrso$ rrm$ surgery tamoxifen chemother radiother "
    "therapy treatment aspirin contracepti breast.?fe undergo underwent uptake risk.reducing",
    "covariate": "smok alcohol bmi$ body.mass obes parity parous menarche hormone(?!.rec) educat "
    "diet pack drink exposure intake (?<!high.)(?<!low.)grade$ nodal node$ size$ gender$ "
    "pylori red_hair freckl na?evi$ sunburn physical_act prs$ polygenic "
    r"sex$(?!.(?:spec|match|adj)) (?:older|younger|increasing)_age$ per_(?:\d+_)?year",
    "family": "relatives fdr sdr mother sister family_history",
    "carrying": "predict(?:or|ive|ing|s$|ed_(?:an?|the)$) likelihood_of_(?!devel) likely_to_have$ "
    "(?:positive|test)_result independent_factor "
    "(?:odds(?:_ratio)?|probability|chances?|detection|presence)_of_"
    r"(?:carrying|harbo|finding|detecting|(?:having_)?an?_(?:\S+_){0,2}(?:mutation|variant))",
    "factor": "risk_factors?$",
    "features": "histolog (?:clinico)?patholog(?:y|ic) mutation_status predomina characteristic "
    "feature",
    "somatic": "somatic expression methylat instabil immunohisto ihc$ staining tumou?rs_with",
    "quoted": "previous earlier prior$ (?<!self.)reported publish literature colleagues al$ recent "
    "known others$ another$ suggested they$ authors",
    "hearsay": r"(?:has|have)_(?:\w+_)?been$ was_shown an?_(?:\w+_){0,2}(?:study|meta-analysis)$",
    "own": "we$ our$ present$ current$ here$",
    "power": "power(?:ed)?$ simulat to_detect sample_size to_(?:rule_out|exclude)_an?$",
    "planning": "assum hypothe threshold defined considered criteri would$ classified",
    "interaction": "interaction",
    "comparison": "heterogeneity difference trend$",
    "summary": "combined overall pooled meta(?!sta|bol) joint total$ all$",
    "stage": "replicat discovery stage phase follow validation gwas",
    "review": "review overview guideline perspective update$",
    "risk": "risk susceptib predispos penetrance inciden",
}
_KINDS = (f"(?P<{kind}>{'|'.join(stems.split())})" for kind, stems in _STEMS.items())
_CUE = re.compile(rf"\b(?=[a-z])(?:{'|'.join(_KINDS)})".replace("$", r"\b").replace("_", " "))
_COMPARISON = re.compile(
    r"(?:[Cc]ompar\w+ (?:with|to)|[Rr]elative to|\bthan|versus|\bvs\b|[Aa]djust\w+ for|"
    r"that (?:of|in) the general)[^,;(]{0,50}"
)


@lru_cache(maxsize=1024)  # Every cell of a table asks about the same caption and headers.
def cues_in(where: str, text: str) -> frozenset[str]:
    """Such as "title:outcome", for a title that speaks of survival."""
    return frozenset(f"{where}:{match.lastgroup}" for match in _CUE.finditer(text.lower()))


def without_comparisons(text: str) -> str:
    """What an estimate is compared with, or adjusted for, is not what it is about."""
    return _COMPARISON.sub("", text)
