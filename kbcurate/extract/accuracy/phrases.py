"""The noun phrases of a sentence or label, and which of them can name the test under study."""

import re
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from kbcurate.article import Article
from kbcurate.extract.accuracy.figures import scan
from kbcurate.extract.accuracy.measures import find_measures
from kbcurate.extract.extractor import Hints, Task
from kbcurate.extract.fields.lexicon import word_class
from kbcurate.extract.fields.words import TOKEN, is_break, stem
from kbcurate.vocab.abbreviations import find_abbreviations

INDEX_TEST = Task("field", "index_test")

TEST = "test"
COINED = "coined"  # An acronym or a trade name: more often a test than not.
UNKNOWN = "unknown"
VAGUE = "vague"
NOT_A_TEST = "not a test"

# Words that fit any test, and so name none.
_GENERAL_WORDS = """
    algorithm analysis approach assay best clinical combination combined corresponding criteria
    cut-off cutoff diagnostic differentiation discrimination examination excellent finding good high
    higher highest index kit level low lower marker measurement method model negative new
    noninvasive optimal overall parameter positive procedure ratio reliable respective scale score
    screening sign study system technique test testing tool
"""
_GENERAL = frozenset(_GENERAL_WORDS.split())
_TEST_CLASSES = {"test", "specimen", "invasive", "analyte"}
_NO_TEST_ENDS_IN = {"disease", "people", "source", "design", "detect", "standard", "statistic"}
_NO_TEST_HAS = {"detection", "diagnosis", "statu", "status", "group", "cohort", "set", "sample"}
# Everyday words that end as "lipase", "creatinine" and "cortisol" do.
_NO_ANALYTE = re.compile(
    r"\w*(?:line|base|crease|phase|case)|urine|spine|medicine|protocol|alcohol|diameter"
)
_UNIT = re.compile(r"kPa|mmHg|\w{1,4}/[a-zμµ]?[lLsg]")
_NOT_STUDIED_BEFORE = re.compile(
    r"(?:(?:compar\w{2,5}|relative|respect) (?:with|to)|against|than|standard(?: of| was)?"
    r"|underwent|(?:patients|children|women) with|\bper|(?:combin\w{2,5}|together) with"
    r"|(?:confirmed|proven|verified) by|(?:detect|diagnos|predict|identif|exclud)\w{1,7}(?: of)?)"
    r"(?: the| an?)? $",
    re.IGNORECASE,
)
_STANDARD_AFTER = re.compile(
    r" (?:(?:results? |was used )?as (?:the |a )?\W?(?:gold|ref|standard)|confirmed|verified)"
)
_DEFINITION = re.compile(r"[®™]?(?: ?\([^()\s]{1,15}\))?")
_NUMBERED = ("CA ", "antigen ")  # As in "CA 19-9".
_COUNT = re.compile(r"[\d/]+|two|three|four")
_LOOSE_END = re.compile(
    r"[a-z]{3,}ed|positive|negative|alone|drawn|greater|less|higher|lower|overall"
)
_COMBINED = re.compile(r":| ?\+ ?| (?:plus|(?:combined|in combination|together) with) (?:the )?")
# Papers seldom spell these out.
_CONDITION = re.compile(r"H[IBC]V|TB|CIN\d?\+?|[HL]SIL|CAD|AD|MCI|ICU")
_SEVERAL_TESTS = re.compile(r"(?:test|marker|method|score|assay|model|technique)s$", re.IGNORECASE)
_STRATA = re.compile(r"(?<!ed) (?:by|according to) |stratified ")


def split_strata(caption: str) -> tuple[str, str]:
    """What a table is of, and what its rows are divided by, as in "LAM by CD4 count"."""
    subject, *strata = _STRATA.split(caption, maxsplit=1)
    return subject, "".join(strata)


class Phrase(NamedTuple):
    text: str
    start: int
    end: int  # After any abbreviation that follows in brackets.
    kind: str

    @property
    def is_test(self) -> bool:
        return self.kind in (TEST, COINED)

    @property
    def may_be_test(self) -> bool:
        """A capital inside a sentence can mark a trade name."""
        return self.is_test or (self.kind == UNKNOWN and self.start > 0 and self.text[0].isupper())


class Phrases:
    def __init__(self, article: Article, hints: Hints) -> None:
        self.article, self.hints = article, hints
        self._found: dict[str, list[Phrase]] = {}

    def of(self, text: str) -> list[Phrase]:
        if text not in self._found:
            self._found[text] = self._find(text)
        return self._found[text]

    def only_test_of(self, text: str) -> str:
        """The test that a text names, if it names just one."""
        names = {phrase.text for phrase in self.of(text[:1000]) if phrase.is_test}
        return names.pop() if len(names) == 1 else ""

    def test_of_caption(self, caption: str) -> str:
        """As in "Table 2. CT for ..." and "Accuracy of CT for ..."."""
        name = self.only_test_of(split_strata(caption)[0])
        if not name or _SEVERAL_TESTS.search(name):
            return ""
        before = caption.partition(name)[0]
        return name if before.endswith((". ", ": ", "of ", "the ", "The ")) or not before else ""

    def _find(self, text: str) -> list[Phrase]:
        figures, plain = scan(text)
        taken = [(measure.start, measure.end) for measure in find_measures(plain)]
        numbers = (f for f in figures if f.percent or f.decimals or not f.exact)
        taken += [(f.start, f.end) for f in numbers if not plain.endswith(_NUMBERED, 0, f.start)]
        covered = {place for span in taken for place in range(*span)}

        def breaks(token: re.Match[str]) -> bool:
            within_name = token[0] == "A" and token.start() > 0
            unnamed = is_break(token[0]) and not within_name
            return unnamed or token.start() in covered or bool(_UNIT.fullmatch(token[0]))

        phrases: list[Phrase] = []
        for broken, group in groupby(TOKEN.finditer(plain), breaks):
            tokens = [] if broken else list(group)
            while len(tokens) > 1 and _LOOSE_END.fullmatch(tokens[-1][0]):
                tokens.pop()
            if len(tokens) > 1 and tokens[0][0] in ("cut-off", "cutoff"):
                del tokens[0]
            if tokens and not (phrases and tokens[0].start() < phrases[-1].end):
                start, end = tokens[0].start(), tokens[-1].end()
                after = definition.end() if (definition := _DEFINITION.match(plain, end)) else end
                kind = self._kind([token[0] for token in tokens])
                before = _NOT_STUDIED_BEFORE.search(plain, max(start - 30, 0), start)
                if before or _STANDARD_AFTER.match(plain, after):
                    kind = NOT_A_TEST
                last = phrases[-1] if phrases else None
                if last and last.is_test and _COMBINED.fullmatch(plain, last.end, start):
                    start, kind = last.start, phrases.pop().kind  # Neither part is the test.
                phrases.append(Phrase(" ".join(text[start:end].split()), start, after, kind))
        return phrases

    def _kind(self, words: list[str]) -> str:
        if " ".join(words).lower() in self._review_tests:
            return TEST
        stems = [stem(word) for word in words]
        coined = any(sum(map(str.isupper, w)) > 1 and not _CONDITION.fullmatch(w) for w in words)
        if _GENERAL.issuperset(stems) and not coined:
            return VAGUE
        long_form = self._abbreviations.get(words[-1], "")
        stems += map(stem, TOKEN.findall(long_form))
        classes = ["" if _NO_ANALYTE.fullmatch(word) else word_class(word) for word in stems]
        if (
            classes[-1] in _NO_TEST_ENDS_IN
            or stems[-1] in _NO_TEST_HAS
            or _COUNT.fullmatch(words[0])
        ):
            return NOT_A_TEST
        return TEST if _TEST_CLASSES & set(classes) else COINED if coined else UNKNOWN

    @cached_property
    def _review_tests(self) -> set[str]:
        return {value.lower() for value in self.hints.review_values.get(INDEX_TEST.name, ())}

    @cached_property
    def _abbreviations(self) -> dict[str, str]:
        return find_abbreviations(self.article)
