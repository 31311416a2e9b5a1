"""The test and the threshold that a sentence's figures are for. In doubt, they stay empty."""

import re
from functools import cached_property
from itertools import groupby

from kbcurate.article import Article
from kbcurate.extract.accuracy.figures import Figure, scan
from kbcurate.extract.accuracy.measures import find_measures
from kbcurate.extract.extractor import Hints
from kbcurate.extract.fields.lexicon import word_class
from kbcurate.extract.fields.words import TOKEN, is_break, stem
from kbcurate.findings import Evidence
from kbcurate.vocab.abbreviations import find_abbreviations
from kbcurate.vocab.mentions import Mention

LONGEST_QUALIFIER = 60

_AMOUNT = (
    r"[-−–]?\d{0,6}[.·,:]?\d{1,6}\+?(?![\d.]\d)"
    r"(?:\s?(?:%|[a-zA-Zµμ]{1,5}/[a-zA-Zµμ]{1,3}\d?|kPa|[mc]m|mmHg)(?!\w))?"
)
COMPARISON = rf"(?:[<>≥≤⩾⩽](?:\s?or\s?)?=?|(?:greater|less|more|higher|lower) than)\s?{_AMOUNT}"
_THRESHOLD = re.compile(
    r"(?i:cut[- ]?(?:off|point)|threshold)(?:[- ](?:value|point|level|score))?"
    rf"(?: (?:of|for) [^\d\s]\S{{0,20}}(?: [^\d\s]\S{{0,20}}){{0,4}}?)?(?: (?:of|was|is|at|=|set at))?"
    rf"[ (]{{1,2}}(?P<named>(?:{COMPARISON}|{_AMOUNT})(?: or (?:more|less|greater|higher))?)"
)
_COMPARISON = re.compile(rf"(?: (?:of|values?|levels?))* ?\(?({COMPARISON})")
_STANDARD_BEFORE = re.compile(
    r"(?:(?:compar\w{2,5}|relative|respect) (?:with|to)|against|than|standard(?: of| was)?|"
    r"(?:confirmed|proven|verified) by|(?:detect|diagnos|predict|identif|exclud)\w{1,7}(?: of)?)"
    r"(?: the| an?)? $",
    re.IGNORECASE,
)
_STANDARD_AFTER = re.compile(r"\)? (?:results? )?as (?:the |a )?\W?(?:gold|ref|standard)")
_GOVERNS = re.compile(r"[\s,()\[\];]*(?:respectively,? )?(?:for|with|by|using|on|in|at) (?:the )?")
_QUALIFIER = re.compile(
    rf"[\s,()\[\];]*(?:respectively,? )?((?:for|in|among) [^,;:()\[\]]{{2,{LONGEST_QUALIFIER}}}?)"
    r"\s*(?:[,;:(\[]|\.?$| (?:and|while|whereas|but|with|compared) )"
)
_VAGUE = {"test", "assay", "method", "technique", "model", "detection", "level", "ratio", "score"}
_VAGUE |= {"testing", "tool", "examination", "system", "screening", "scale", "index", "finding"}
_FILLER = {"overall", "diagnostic", "respective", "corresponding", "high", "higher", "low", "good"}
_FILLER |= {"cut-off", "cutoff", "optimal", "best", "positive", "negative", "clinical", "new"}


class Namer:
    def __init__(self, article: Article, hints: Hints) -> None:
        self.article = article
        self.known = [value.lower() for value in hints.review_values.get("index_test", ())]
        self._read: dict[int, tuple[str, list[Mention]]] = {}

    def name(
        self, evidence: Evidence, figure: Figure, place: int, total: int
    ) -> tuple[str | None, str | None]:
        """For the result at `place` of `total` that one list gives; `figure` is its first."""
        position, end = evidence.sentence or 0, evidence.end or 0
        plain, tests = self._tests(position)
        test = self._test(plain, tests, (figure.end, end), place, total)
        threshold = _threshold(plain, test, figure) if total == 1 else None
        name = test.name if test else None if tests else self._inherited(position)
        qualifier = _QUALIFIER.match(plain, end if total == 1 else figure.end) or (
            _QUALIFIER.match(plain, end) if end - figure.end < 15 else None
        )
        if name and qualifier and name not in qualifier[1] and "  " not in qualifier[1]:
            name = f"{name}, {qualifier[1]}"
        return name, threshold

    def _test(
        self, plain: str, tests: list[Mention], ends: tuple[int, int], place: int, total: int
    ) -> Mention | None:
        by_start = {test.start: test for test in tests}
        for end in ends:
            if (link := _GOVERNS.match(plain, end)) and link.end() in by_start:
                return by_start[link.end()]
        distinct = list({test.name: test for test in tests}.values())
        before = [test for test in tests if test.start < ends[0]]
        if total > 1 and len(distinct) == total:
            return distinct[place]
        if len(distinct) == 1:
            return distinct[0]
        return before[-1] if before and total == 1 else None

    def _inherited(self, position: int) -> str | None:
        """The one test of the sentences just before, or else of the title."""
        paragraph = self.article.sentences[position].paragraph
        for earlier in (*range(position - 1, max(position - 3, 0), -1), 0):
            if earlier == 0 or self.article.sentences[earlier].paragraph == paragraph:
                names = {test.name for test in self._tests(earlier)[1]}
                if names:
                    return names.pop() if len(names) == 1 else None
        return None

    def _tests(self, position: int) -> tuple[str, list[Mention]]:
        if position not in self._read:
            text = self.article.sentences[position].text
            self._read[position] = scan(text)[1], self.find_tests(text)
        return self._read[position]

    def find_tests(self, text: str) -> list[Mention]:
        figures, plain = scan(text)
        taken = [
            *find_measures(plain),
            *(f for f in figures if f.percent or f.decimals or not f.exact),
        ]
        covered = {place for item in taken for place in range(item.start, item.end)}
        tests: list[Mention] = []
        for broken, group in groupby(
            TOKEN.finditer(plain),
            lambda t: t.start() in covered or is_break(t[0]) or stem(t[0]) in _FILLER,
        ):
            tokens = list(group)
            start, end = tokens[0].start(), tokens[-1].end()
            defines = tests and plain[tests[-1].end : start] == " (" and plain[end : end + 1] == ")"
            if not (broken or defines) and self._is_test([token[0] for token in tokens]):
                before = _STANDARD_BEFORE.search(plain, max(start - 30, 0), start)
                if not before and not _STANDARD_AFTER.match(plain, end):
                    tests.append(Mention(" ".join(plain[start:end].split()), start, end))
        return tests

    def _is_test(self, words: list[str]) -> bool:
        phrase = " ".join(words)
        if any(phrase.lower() == known for known in self.known):
            return True
        spelled = TOKEN.findall(self._abbreviations.get(words[-1], words[-1]))
        classes = [word_class(stem(word)) for word in (*words, *spelled)]
        if classes[-1] in ("disease", "people", "source", "design") or words[0].isdigit():
            return False
        if len(words) == 1 and stem(phrase) in _VAGUE:
            return False
        coined = any(sum(map(str.isupper, word[1:])) for word in words)
        return coined or bool({"test", "truth", "analyte"} & set(classes))

    @cached_property
    def _abbreviations(self) -> dict[str, str]:
        return find_abbreviations(self.article)


def _threshold(plain: str, test: Mention | None, figure: Figure) -> str | None:
    if test and (compared := _COMPARISON.match(plain, test.end)):
        return compared[1]
    named = list(_THRESHOLD.finditer(plain))
    before = [match for match in named if match.start() < figure.start]
    if len(named) == 1 or (before and named[0].start() < scan(plain)[0][0].end):
        return (before or named)[-1]["named"]
    return None
