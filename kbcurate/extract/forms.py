"""Which built-in form suits an article that belongs to no review."""

import re

from kbcurate.article import Article

OPENING_SENTENCES = 60
CUES = {
    "penetrance": re.compile(
        r"mutation|carrier|germline|penetrance|allele|polymorphism|genotyp|variants?\b|genes?\b"
        r"|hereditary|susceptib|odds ratio|\bsnps?\b|\bloc(?:us|i)\b"
    ),
    "dta": re.compile(
        r"sensitivit|specificit|diagnostic|accuracy|predictive value|(?:gold|reference) standard"
        r"|cut-?off|screening test|false.(?:posi|nega)tive|likelihood ratio|\broc\b"
    ),
}


def fitting_form(*articles: Article) -> str:
    text = " ".join(
        sentence.text for article in articles for sentence in article.sentences[:OPENING_SENTENCES]
    ).lower()
    counts = {form: len(cue.findall(text)) for form, cue in CUES.items()}
    return "penetrance" if counts["penetrance"] > counts["dta"] else "dta"
