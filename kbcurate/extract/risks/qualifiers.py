"""Whom an estimate is for: age, sex, race, subgroup and the number of carriers."""

import re

from kbcurate.extract.risks.candidates import preceded_by
from kbcurate.vocab.mentions import Mention

_YEARS = r"(?:[- ]?(?:years?|yrs?|y)\b)"
_AGE = r"(?:[1-9]\d|100)(?![\d%]|[.,·]\d| %)"
_AGES = rf"{_AGE}(?:{_YEARS}?(?:, (?:and |or )?| and | or ){_AGE}){{0,8}}"
_AGE_PHRASE = re.compile(
    rf"\b(?:ages?d?(?: of)? (?:\d\d?{_YEARS}?(?: to |[-–])(?:age )?)?(?P<a>{_AGES})"
    rf"|(?:by|to|at|until|before|through) (?P<b>{_AGES})(?={_YEARS}(?! (?:after|from|since|of f)))"
    rf"|(?P<c>{_AGE})(?={_YEARS} (?:of age|old|among|in|for))"
    rf"|by (?P<d>{_AGE})(?=[,;.)]| (?:and|in|for)\b))",
    re.IGNORECASE,
)
_OF_EARLIER_DIAGNOSIS = re.compile(
    r"(?<!be )(?<!been )(?<!being )(?<!were )(?<!was )diagnosed (?:\w{2,6} )?(?:the )?$"
)
_SINCE_AN_EVENT = re.compile(r"\b(?:after|contralateral|second|subsequent|metachronous|follow)")
_LONGEST_FOLLOW_UP = 30  # Years.
# A risk over some years is not one by an age.
DURATION = re.compile(
    r"\byears? (?:after|from|since|following|of follow)|"
    r"(?:\d|five|ten)[- ]y(?:ea)?r? (?!old|of|and)(?:\w{1,15} ){0,3}?(?:risk|incidence)",
    re.IGNORECASE,
)
_SEX = re.compile(
    r"\b(?:(?P<both>both sexes|(?:men and women|women and men|males and females) combined)|"
    r"(?P<female>wom[ae]n|females?)|(?P<male>m[ae]n|males?))\b(?! ?\d)",
    re.IGNORECASE,
)
_RACE = re.compile(
    r"\b(?:non-)?(?:African[- ]American|African|Ashkenazi(?: Jew(?:ish)?)?|Jewish|Black|Caucasian|"
    r"Chinese|(?:East |South )?Asian|European(?:[- ]American)?|Hispanic(?: [Ww]hite)?|Japanese|"
    r"Korean|Latin[ao]|[Ww]hite)(?=s?\b)"
)
_SUBGROUP = re.compile(
    r"\b(?:(?:hetero|homo)zyg\w{3,5}|(?:mono|bi)-?allelic|per[- ]allele|truncating|missense|"
    r"(?:co-?dominant|dominant|recessive|additive)(?: model)?|(?:pre|post)-?menopausal|"
    r"(?:ER|PR|HER2|triple)[-– ](?:positive|negative)|(?:high-grade )?serous|lobular|familial|"
    r"colon|rect(?:um|al)|duoden(?:um|al)|gall ?bladder|glioblastoma|TNBC|"  # Narrower than a site.
    r"[BT]-cell|follicular|mantle cell|lymphocytic|"
    r"sporadic|(?:early|young|late)[- ]onset|(?:never|ever|non|heavy|current)[- ]?smokers|"
    r"with(?:out)? (?:a )?(?:positive )?family history)\b",
    re.IGNORECASE,
)
_CARRIERS = re.compile(
    r"(?<![\w.,/])(\d{1,3}(?:,?\d{3})?) (?:(?!non)[A-Z]\w{1,9} )?(?:mutation |variant )?carriers"
)


def find_ages(text: str) -> list[Mention]:
    """Ages as in "by age 70" or "to ages 70 and 80 years"; of a range, its end."""
    return [
        Mention(age[0], phrase.start(group) + age.start(), phrase.start(group) + age.end())
        for phrase in _AGE_PHRASE.finditer(text)
        if _is_age_at_risk(text, phrase)
        for group in "abcd"
        for age in re.finditer(r"\d+", phrase[group] or "")
    ]


def _is_age_at_risk(text: str, phrase: re.Match[str]) -> bool:
    """Not so in "relatives diagnosed by age 50", or "a second cancer at 20 years"."""
    if preceded_by(_OF_EARLIER_DIAGNOSIS, text, phrase.start()):
        return False
    brief = phrase["b"] and int(phrase["b"][:2]) <= _LONGEST_FOLLOW_UP
    of_age = text.startswith(" years of age", phrase.end())
    return of_age or not (brief and _SINCE_AN_EVENT.search(text))


def find_sexes(text: str) -> list[Mention]:
    return [Mention(str(match.lastgroup), *match.span()) for match in _SEX.finditer(text)]


def find_races(text: str) -> list[Mention]:
    return [Mention(match[0], *match.span()) for match in _RACE.finditer(text)]


def find_subgroups(text: str) -> list[Mention]:
    return [Mention(match[0], *match.span()) for match in _SUBGROUP.finditer(text)]


def find_carriers(text: str) -> list[Mention]:
    return [Mention(match[1].replace(",", ""), *match.span()) for match in _CARRIERS.finditer(text)]
