"""Finds the labels of a structured abstract that was flattened into one paragraph."""

import re
from collections.abc import Iterator

_TOPICS = (
    "aims?|background|conclusions?|context|design|discussion|findings|funding|importance"
    "|interpretation|interventions?|introduction|limitations|materials?|measurements?|measures?"
    "|methodology|methods?|objectives?|outcomes?|participants|patients|purpose|rationale"
    "|relevance|results?|settings?|significance|subjects|summary|exposures?|impact|registration"
)
_QUALIFIERS = "main|study|principal|primary|key|simple|trial|research|experimental|clinical"
_TERM = rf"(?:(?:{_QUALIFIERS}) )?(?:{_TOPICS})"
_NAME = rf"(?=[A-Z])(?i:{_TERM}(?:(?:,? and | & |, |/| ){_TERM}){{0,3}})"
# A label ends in a colon, is in capitals, or has lost its markup and touches the next capital.
_LABEL_END = r"(?: ?: ?|(?<=[A-Z]{3}) (?=[A-Z\d])|(?<=[a-z])(?=[A-Z]))"
_LABEL = re.compile(rf"(?:^|(?<=[.?!)\]]) ?)(?:Abstract(?=[A-Z])|({_NAME}){_LABEL_END})")
_LAST_LABEL = re.compile(r"Conclusion|CONCLUSION|Result|RESULT|Finding|FINDING")


def split_abstract(text: str) -> Iterator[tuple[str, str]]:
    """Each passage with its label, which is empty for text before the first one."""
    label, start = "", 0
    if _LABEL.match(text) or _LAST_LABEL.search(text):
        for match in _LABEL.finditer(text):
            yield label, text[start : match.start()]
            label, start = (match[1] or "").capitalize(), match.end()
    yield label, text[start:]
