"""The names of sensitivity, specificity and the statistics that are listed with them."""

import re
from collections.abc import Sequence
from functools import lru_cache

from kbcurate.vocab.mentions import Mention

SENSITIVITY = "sensitivity"
SPECIFICITY = "specificity"
OTHER = "other"
RATES = (SENSITIVITY, SPECIFICITY)

# A quick test that spares most sentences and cells the full pattern.
MAY_NAME_RATE = re.compile(
    r"ensi[tb]|pecifi|ENSI|PECI|[Ss](?:ens?|pec)\b|\bS[enpENP]|rue.[Pp]|T[PN]R"
)

_SIGN = r"(?:positive|negative)"
_RATED = r"(?:(?<=% )|(?<=cent )|(?<=more )|(?<=less )|(?<=most ))"  # What precedes "sensitive".
_THEN_RATE = r"(?= \((?:0?\.\d|[\d.]{2,5}%))"
_SHORT = r"(?: \([A-Z+-]{2,4}\))?"
_NOT_A_RATE = (
    r"(?:relative|insulin|contrast|drug|1(?:00)? ?[-–−]) ?(?:sensitivit|specificit)\w{1,3}"
    r"|(?:difference|increase|decrease|gain|loss) (?:in|of) (?:the )?(?:sensitivity|specificity)"
    r"|sensitivity (?:analys|testing)\w{0,2}"
)
_OTHER = (
    # In "positive and negative predictive values" the first word is a measure of its own.
    rf"(?:false[- ])?{_SIGN}(?:[- ](?:predictive|likelihood))?{_SHORT}(?=[,-]? ?(?:and |/ ?|& )?"
    rf"(?:the |a |false[- ])?{_SIGN}{_SHORT}[- ](?:predic|likel|post|rates))"
    rf"|(?:{_SIGN}{_SHORT}[- ])?(?:predic\w{{1,6}}[- ](?:value|rate|power|accurac)|predictivit"
    r"|likelihood[- ]ratio|post-?test probabilit)\w{0,3}"
    rf"(?: (?:of|for) (?:an? )?{_SIGN}(?: test)?(?: results?)?)?"
    rf"|predictive {_SIGN}(?: values?)?|(?<=tive and ){_SIGN} values?"
    rf"|{_SIGN} (?:predictive|LRs?|PVs?)|false[- ]{_SIGN} (?:rate|fraction)s?"
    r"|accurac(?:y|ies)(?: rates?)?|efficienc(?:y|ies)|efficacy|precision|agreement|concordance"
    r"|kappa|prevalence|youden(?:.?s)?(?: index)?|odds ratios?"
    r"|correct(?:ly)? classifi\w{2,6}(?: rates?)?|areas? under (?:[\w()-]{1,20} ){0,5}?curves?"
    r"|(?-i:[PN]P[VA]s?|PV[PN]|A?U?ROCs?|AUCs?|[PN]LRs?|[+-]?LRs?[+-]?|D?OR|F[PN]R|κ)"
)
_MEASURE = re.compile(
    rf"(?<![^\W\d_])(?:(?P<{OTHER}>{_NOT_A_RATE}|{_OTHER})"
    rf"|(?P<{SENSITIVITY}>sensi(?:ti?v|bil)it(?:y|ies)(?! (?:c-reac|crp|cardiac|tropo))"
    rf"|true[- ]positive (?:rate|fraction)s?|{_RATED}sensitive|sensitive{_THEN_RATE}"
    r"|sens?|(?-i:S[en]|S[EN]N?|TPR))"
    rf"|(?P<{SPECIFICITY}>specifi?cit(?:y|ies)"
    rf"|true[- ]negative (?:rate|fraction)s?|{_RATED}specific|specific{_THEN_RATE}"
    r"|spec?|(?-i:S[pP]|TNR)))"
    # A definition in brackets belongs to the name.
    r"(?![^\W\d_])(?:\.?\s?[(\[][^()\[\]\d]{1,30}[)\]])?",
    re.IGNORECASE,
)


@lru_cache(maxsize=256)
def find_measures(text: str) -> Sequence[Mention]:
    return [Mention(str(match.lastgroup), *match.span()) for match in _MEASURE.finditer(text)]
