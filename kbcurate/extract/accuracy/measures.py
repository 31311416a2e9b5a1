"""The names of sensitivity, specificity and the statistics that are listed with them."""

import re

from kbcurate.vocab.mentions import Mention

SENSITIVITY = "sensitivity"
SPECIFICITY = "specificity"
OTHER = "other"
RATES = (SENSITIVITY, SPECIFICITY)

_SIGN = r"(?:positive|negative)"
_NOT_A_RATE = (
    r"(?:relative|analytic(?:al)?|insulin|contrast|drug|1 ?[-–−]|100 ?[-–−]) ?(?:sensitivit|specificit)\w{1,3}"
    r"|sensitivity (?:analys|test)\w{1,3}"
)
_OTHER = (
    # In "positive and negative predictive values" the first word is a measure of its own.
    rf"{_SIGN}(?:[- ](?:predictive|likelihood))?(?: \([A-Z+-]{{2,4}}\))?"
    rf"(?=[,-]? ?(?:and |/ ?|& )?(?:the |a )?{_SIGN}[- ](?:\([A-Z+-]{{2,4}}\) )?(?:predict|likel|post))"
    rf"|(?:{_SIGN}[- ])?(?:\([A-Z+-]{{2,4}}\) )?(?:predict(?:ive|ion|ed|ing)[- ](?:value|rate|power|accurac)"
    rf"|predictivit|likelihood[- ]ratio|post-?test probabilit)\w{{0,3}}"
    rf"(?: (?:of|for) (?:an? )?{_SIGN}(?: test)?(?: results?)?)?"
    rf"|{_SIGN} (?:predictive|LRs?|PVs?)|false[- ]{_SIGN}(?: (?:rate|fraction)s?|s)?"
    r"|accurac(?:y|ies)(?: rates?)?|efficienc(?:y|ies)|efficacy|precision|agreement|concordance|kappa"
    r"|prevalence|youden(?:.?s)?(?: index)?|odds ratios?|correct(?:ly)? classifi\w{2,6}(?: rates?)?"
    r"|areas? under (?:[\w()-]{1,20} ){0,5}?curves?"
    r"|(?-i:[PN]P[VA]s?|PV[PN]|A?U?ROCs?|AUCs?|[PN]LRs?|[+-]?LRs?[+-]?|DOR|F[PN]R|κ)"
)
_MEASURE = re.compile(
    rf"(?<![^\W\d_])(?:(?P<{OTHER}>{_NOT_A_RATE}|{_OTHER})"
    rf"|(?P<{SENSITIVITY}>sensi(?:ti?v|bil)it(?:y|ies)|true[- ]positive (?:rate|fraction)s?"
    r"|(?<=% )sensitive|sens|(?-i:S[en]|S[EN]N?|Sen|TPR))"
    rf"|(?P<{SPECIFICITY}>specifi?cit(?:y|ies)|true[- ]negative (?:rate|fraction)s?"
    r"|(?<=% )specific|spec|(?-i:S[pP]|Spe|SPE|TNR)))"
    # A definition in brackets belongs to the name.
    r"(?![^\W\d_])(?:\.?\s?[(\[][^()\[\]\d]{1,30}[)\]])?",
    re.IGNORECASE,
)
_ASSAY_NAME = re.compile(
    r"(?:high|ultra)[- ]sensitivity (?:c-|crp|card|tropo|assay)", re.IGNORECASE
)


def find_measures(text: str) -> list[Mention]:
    assays = {match.start() for match in _ASSAY_NAME.finditer(text)}
    return [
        Mention(str(match.lastgroup), *match.span())
        for match in _MEASURE.finditer(text)
        if not assays & {match.start() - len("high "), match.start() - len("ultra ")}
    ]
