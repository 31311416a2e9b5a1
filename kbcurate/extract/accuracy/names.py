"""The test and the threshold that a sentence's figures are for. In doubt, they stay empty."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kbcurate.extract.accuracy.figures import scan
from kbcurate.extract.accuracy.measures import find_measures
from kbcurate.extract.accuracy.phrases import NOT_A_TEST, TEST, UNKNOWN, VAGUE, Phrase, Phrases
from kbcurate.extract.accuracy.thresholds import named_thresholds, threshold_after
from kbcurate.extract.fields.words import content_words

_ARTICLE = r"(?:(?:the|an?|our|this) )?"
_OWNER = re.compile(
    rf"(?:[\s,]|(?:and|values?|rates?)\b|[a-z]{{1,12}}(?=  ))*+"
    rf"(of|for|with|on|using|by) {_ARTICLE}"
)
_VERB = re.compile(
    r"[^,;]{0,22}?\b(?:ha[ds]|have|show\w{0,2}|gave|was|were|achieved|yielded|demonstrated|revealed"
    r"|provided|detected|identified|diagnosed|could|exhibited|reached)\b"
)
_HAS = re.compile(r"(?: \([^()]{0,50}\)| [^,;]{0,22}\d\S{0,6}(?: \S{1,6})?)? ha[ds] (?:an? )?")
_PREPOSITION = re.compile(rf"\b(?:of|for|in|with|on|at|to|from|by|and|or) {_ARTICLE}$")
_TRAILING = re.compile(
    r"(?:[\s,()\[\]]|;(?! [a-z])|respectively)*+"
    rf"(?P<words>(?P<link>for|with|by|using|on|in|among|at) (?!compar|contrast ){_ARTICLE}"
    r"(?P<name>)[^,;:()\[\]]{2,70}?)\s*+"
    r"(?:[,;:(\[]|\.?$|\b(?:and|while|whereas|but|with|vs|when|compared)\b)"
)
_IN_BRACKETS = re.compile(r"\s*+[(\[](?:(?:for|with|by) )?")
_THAN = re.compile(rf"\bthan (?:(?:that|those) of )?{_ARTICLE}$")
_OPENING = re.compile(rf"(?:(?:For|With|On|Using|By(?: using)?) {_ARTICLE}|The |An? )?")
_CONTRAST = re.compile(r"\b(?:vs|versus|compared|against|than)\b")
# A way to single out a test that is not the paper's main one.
_ONE_OF_SEVERAL = re.compile(
    r"\b(?:conventional|routine|traditional|standard (?!dev|err)|alone|combin|latter|former|other|"
    r"add(?:ing|ition of)|either|both|each)"
)
_COMBINING = re.compile(r"^Combin|\bcombined with")
_SETTINGS = ("in", "among", "at")
_LEADING = re.compile(
    r"(?:For|In|Among) (?!our|this|contrast|addition|conclusion|comparison|summary)"
    r"[^,;:()%]{2,50}(?=,)"
)
_COORDINATION = re.compile(rf",? (?:(?:and|or|versus|vs\.?) )?(?:(?:of|for) )?{_ARTICLE}")


class Place(NamedTuple):
    """Where one result stands in its sentence."""

    measure: int  # The start of its first measure's name.
    start: int  # Of its first figure.
    first_end: int
    own_end: int  # Of its last figure in this sentence.
    end: int  # Of the last figure that is listed with it.
    rank: int  # Its position among the `total` results that the same mention of a measure gives.
    total: int


_Choice = tuple[Phrase | None, str]  # A test and its qualifier.


class Name(NamedTuple):
    test: str | None  # None if in doubt, and empty if the sentence names no test at all.
    qualifier: str
    threshold: str | None


class SentenceNames:
    def __init__(self, text: str, phrases: Phrases) -> None:
        self.all = phrases.of(text)
        self.tests = [phrase for phrase in self.all if phrase.is_test]
        self.text = text
        self._firsts: dict[int, Place] = {}  # By the mention of a measure that they follow.
        plain = scan(text)[1]
        for measure in find_measures(plain):
            blank = " " * (measure.end - measure.start)
            plain = plain[: measure.start] + blank + plain[measure.end :]
        self.plain = plain

    def name(self, places: Sequence[Place]) -> Iterator[Name]:
        """For all the sentence's results, in order."""
        ends = {place.first_end for place in places}  # "At this cut-off was 75%" names none.
        thresholds = [value for end, value in named_thresholds(self.text) if end not in ends]
        parallel = self._trailing(places[0]) is not None
        labels = self._labels(places)
        closes_with_names = places[-1].total > 1 and not parallel and self._label(places[-1])
        for number, place in enumerate(places):
            previous = places[number - 1] if number else None
            repeats = previous if previous and previous.measure == place.measure else None
            test, qualifier = (
                (labels[number], "") if labels else self._test(place, repeats, parallel)
            )
            if not test and not repeats:
                test = self._only_test(place)
            if test and content_words(qualifier) & content_words(test.text):
                qualifier = ""
            threshold = threshold_after(self.text, test.end) if test else None
            if not threshold and len(thresholds) == len(places):
                threshold = thresholds[number]
            in_doubt = self.tests or _ONE_OF_SEVERAL.search(self.text) or closes_with_names
            unnamed = None if in_doubt else ""
            yield Name(test.text if test else unnamed, qualifier, threshold)

    def _labels(self, places: Sequence[Place]) -> list[Phrase]:
        """As in "... for A and ... for B", where one being a test shows that the other is too."""
        labels = [label for place in places if (label := self._label(place))]
        distinct = len({label.text for label in labels}) == len(places) > 1
        fitting = all(label.kind not in (NOT_A_TEST, VAGUE) for label in labels)
        if not (distinct and fitting and any(label.is_test for label in labels)):
            return []
        owner = self._owner(places[0]) or self._subject(places[0])
        return [] if owner and owner.is_test and owner not in labels else labels

    def _label(self, place: Place) -> Phrase | None:
        """The phrase that follows a result's figures, in brackets or after "for" or "with"."""
        trailing = self._trailing(place)
        if trailing and trailing["link"] not in _SETTINGS:
            return self._phrase_at(trailing.start("name"))
        bracket = _IN_BRACKETS.match(self.plain, place.own_end if place.total > 1 else place.end)
        phrase = self._phrase_at(bracket.end()) if bracket else None
        return phrase if phrase and self.text.startswith((")", "]"), phrase.end) else None

    def _test(self, place: Place, previous: Place | None, parallel: bool) -> _Choice:
        """`previous` is the result before, if the same mention of a measure gives both."""
        first = self._firsts.setdefault(place.measure, place)
        owner = self._owner(first) or self._before_bracket(first) or self._subject(first)
        trailing = self._trailing(place)
        follower = self._test_at(trailing.start("name")) if trailing else None
        # Words after the last figure alone may be for the whole run, as in "for CT and MRI".
        has_own = parallel or (follower and self._list_at(follower) == [follower])
        if place.total > 1 and not (trailing and has_own):
            return self._from_list(owner, place)
        qualifier = self._qualifier(trailing, follower, first=previous is None)
        if previous and place.total == 1:
            # "..., and those of CT were 80% and 90%".
            passed = self._trailing(previous)
            since = passed.end("words") if passed else previous.end
            since = max(since, self.text.rfind(";", 0, place.start))
            if between := [test for test in self.tests if since <= test.start < place.start]:
                return between[-1], qualifier
            if not (parallel and trailing):
                return follower, ""
        listed = self._list_at(owner) if owner else []
        if trailing and follower:
            if trailing["link"] in _SETTINGS:
                return (owner, qualifier) if len(listed) == 1 else (None, "")
            if len(listed) != 1 or not listed[0].may_be_test or (place.rank and not parallel):
                return follower, ""
        if place.total > 1 and len(listed) > 1:
            return None, ""
        return (self._whole_list(owner) if owner else None), qualifier

    def _qualifier(self, trailing: re.Match[str] | None, test: Phrase | None, first: bool) -> str:
        """Such as "for full tears", after the figures or at the start of the sentence."""
        if trailing and (test or trailing["link"] in ("for", *_SETTINGS)):
            words = self.text[slice(*trailing.span("words"))].strip()
            return words if words == trailing["words"].strip() else ""
        leading = _LEADING.match(self.text) if first else None
        if not leading or any(test.start < leading.end() for test in self.tests):
            return ""
        return leading[0][0].lower() + leading[0][1:]

    def _from_list(self, owner: Phrase | None, place: Place) -> _Choice:
        """The result's own item of a list such as "CT, MRI and PET"."""
        if owner and len(own := self._list_at(owner)) > 1:
            # In "... of A and B were 90%, and of C 80%" the second figure is not that of B.
            first = self._firsts[place.measure]
            interrupted = any(first.first_end <= test.start < place.start for test in self.tests)
            return (own[place.rank] if len(own) == place.total and not interrupted else None), ""
        closing = _TRAILING.match(self.plain, place.end)
        rival = self._test_at(closing.start("name")) if closing else None
        if owner and rival and place.total == 2 and closing and closing["link"] not in _SETTINGS:
            # "... of CT were 90% and 80%, against 70% and 60% for MRI".
            return (owner, rival)[place.rank] if self._list_at(rival) == [rival] else None, ""
        if place.total == 2 and (compared := self._compared(owner, place)):
            return compared[place.rank], ""
        lists = {tuple(self._list_at(phrase)) for phrase in self.all}
        fitting = [items for items in lists if len(items) == place.total and items[0].kind != VAGUE]
        if len(fitting) != 1:
            may_be_another = len(self.tests) > 1 or (place.rank and _CONTRAST.search(self.text))
            return (None if may_be_another else owner), ""
        item = fitting[0][place.rank]
        if owner:
            return owner, item.text
        return (item if all(phrase.is_test for phrase in fitting[0]) else None), ""

    def _compared(self, owner: Phrase | None, place: Place) -> tuple[Phrase, Phrase] | None:
        """As in "CT was more sensitive than MRI (90% vs 80%)"."""
        rivals = [
            phrase
            for phrase in self.all
            if phrase.end <= place.start
            and _THAN.search(self.text, max(phrase.start - 30, 0), phrase.start)
        ]
        if not (owner and len(rivals) == 1 and owner.end < rivals[0].start):
            return None
        is_one_of_several = self.text.startswith((" or ", " and "), rivals[0].end)
        return None if is_one_of_several else (owner, rivals[0])

    def _owner(self, place: Place) -> Phrase | None:
        """As in "the sensitivity of CT" and "CT sensitivity"."""
        link = _OWNER.match(self.plain, place.measure)
        if link and link.end() <= place.start:
            phrase = self._phrase_at(link.end())
            if phrase and (phrase.is_test or (link[1] in ("of", "by") and phrase.kind == UNKNOWN)):
                return phrase
        adjoining = (phrase for phrase in self.all if phrase.end + 1 == place.measure)
        return next((p for p in adjoining if p.may_be_test), None)

    def _before_bracket(self, place: Place) -> Phrase | None:
        """As in "A outperformed B (AUC 0.7; sensitivity 75%", where A has figures of its own."""
        bracket = self.text.rfind("(", 0, place.measure)
        if len(self._firsts) == 1 or ")" in self.text[bracket : place.measure]:
            return None
        return next((test for test in self.tests if test.end + 1 == bracket), None)

    def _subject(self, place: Place) -> Phrase | None:
        """As in "CT had" and "For CT, "."""
        before = [test for test in self.tests if test.end <= place.start]
        acting = [
            phrase
            for phrase in self.all
            if phrase.end <= place.start
            and (
                (phrase.is_test and _VERB.match(self.plain, phrase.end))
                or (phrase.kind == UNKNOWN and self._has_the_rates(phrase, place))
            )
        ]
        if acting:
            # In "the sensitivity of CT for reflux on VCUG was", the verb is not that of VCUG.
            governed = _PREPOSITION.search(self.text, 0, acting[-1].start)
            is_standard = governed and governed[0].startswith(("on", "at")) and len(before) > 1
            return None if is_standard else acting[-1]
        return before[0] if before and _OPENING.fullmatch(self.text, 0, before[0].start) else None

    def _has_the_rates(self, phrase: Phrase, place: Place) -> bool:
        """As in "dry skin had a sensitivity", but not "CT of the chest had a sensitivity"."""
        governed = _PREPOSITION.search(self.text, max(phrase.start - 12, 0), phrase.start)
        has = _HAS.fullmatch(self.plain, phrase.end, min(place.measure, place.start))
        return bool(has) and not governed

    def _only_test(self, place: Place) -> Phrase | None:
        """A test in no telling position counts if it is surely one, and has no rival."""
        if len({test.text for test in self.tests}) != 1 or self.tests[0].kind != TEST:
            return None
        before = self.text[: self.tests[0].start]
        in_main_clause = before.count("(") == before.count(")")
        stands_alone = in_main_clause and not _COMBINING.search(before)
        return self.tests[0] if stands_alone and len(before) < place.start else None

    def _trailing(self, place: Place) -> re.Match[str] | None:
        return _TRAILING.match(self.plain, place.first_end if place.total > 1 else place.end)

    def _phrase_at(self, start: int) -> Phrase | None:
        return next((phrase for phrase in self.all if phrase.start == start), None)

    def _test_at(self, start: int) -> Phrase | None:
        phrase = self._phrase_at(start)
        return phrase if phrase and phrase.is_test else None

    def _list_at(self, phrase: Phrase) -> list[Phrase]:
        """The phrases that are joined to one by commas and a closing "and"."""
        first = last = self.all.index(phrase)
        while first > 0 and self._joins(first - 1) == ", ":
            first -= 1
        if "and" in self._joins(last - 1) or "v" in self._joins(last - 1):
            return self._list_at(self.all[last - 1])
        while self._joins(last) == ", ":
            last += 1
        return self.all[first : last + 2] if self._joins(last) else [phrase]

    def _joins(self, index: int) -> str:
        """What joins a phrase to the next: ", ", a conjunction, or "" if they are no list."""
        if not 0 <= index < len(self.all) - 1:
            return ""
        left, right = self.all[index : index + 2]
        link = _COORDINATION.fullmatch(self.text, left.end, right.start)
        if not link or (left.kind == NOT_A_TEST) != (right.kind == NOT_A_TEST):
            return ""
        return "and" if re.search(r"and|or\b(?<!for)|v", link[0]) else ", " * ("," in link[0])

    def _whole_list(self, phrase: Phrase) -> Phrase:
        """One result for "CT and MRI" is for the two together."""
        items = self._list_at(phrase)
        return (
            phrase._replace(text=self.text[items[0].start : items[-1].end]) if items[1:] else phrase
        )
