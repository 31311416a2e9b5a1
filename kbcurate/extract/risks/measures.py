"""The names of the measures of risk, and of other statistics that have intervals too."""

import re

from kbcurate.vocab.mentions import Mention

RATIOS = ("OR", "HR", "RR", "SIR")
CUMULATIVE = "CR"
OTHER_STATISTIC = "other"

_ABBREVIATED = re.compile(
    r"(?=[AOSHGIRβ])(?<![A-Z])(?:"
    r"(?:(?P<OR>A?OR|O\.R\.)|(?P<HR>[AS]?HR)|(?P<RR>[AGI]?RR)|(?P<SIR>SIR|O ?/ ?E\b))"
    r"(?:[ACGT]{1,2}|[A-Z]?[a-z]{1,12}|\d(?![\d.·]))?(?![A-Za-z])"  # As in "ORs" and "ORhet".
    r"|(?P<other>SMRs?\b|AUC|β))"
)
_SPELLED_OUT = re.compile(
    r"\b(?=[ohrsclapbmkfy])(?:"
    r"(?P<OR>odds?[- ]?ratios?|relative odds|odds$)"
    r"|(?P<HR>hazards?[- ]?ratios?|relative hazards?)"
    r"|(?P<RR>relative[- ](?:\w{1,12} ){0,2}?risks?|(?:risk|rate)[- ]ratios?)"
    r"|(?P<SIR>standard(?:i[sz]ed)? incidence rat\w{1,4})"
    r"|(?P<CR>(?:cumulative|life[- ]?time|absolute) (?:[\w-]{1,15} ){0,4}?"
    r"(?:risks?|incidences?|probabilit\w{1,3})"
    r"|(?<=[\de]-)year (?:(?:\w{1,12} ){1,2}cancer )?risks?\b(?! ratio)"
    r"|(?<!high[- ])(?<!low[- ])(?<!ate[- ])penetrances?(?! gene))"
    r"|(?P<other>beta\b|mortality ratio|median|mean\b|sensitivity (?!anal)|specificity"
    r"|likelihood ratio|kappa|correlation|coefficient|prevalence|frequenc"
    r"|annual (?:\w{1,12} ){0,2}?(?:risk|incidence|rate)"
    r"|area under|c.statistic|attributable|heritability))"
)


def find_measures(text: str) -> list[Mention]:
    lowered = text.replace("İ", "I").lower()  # The one letter that grows when it is lowered.
    matches = (*_ABBREVIATED.finditer(text), *_SPELLED_OUT.finditer(lowered))
    found = [Mention(str(match.lastgroup), *match.span()) for match in matches]
    return sorted(found, key=lambda mention: mention.start)
