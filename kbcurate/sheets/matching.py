"""Recognising the rows of an earlier import by their content, since people sort their sheets."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from kbcurate.sheets.cells import Cells, comparable, is_no_answer
from kbcurate.sheets.headers import ACCURACY, IDENTITY, RISK, SUBJECT
from kbcurate.sheets.layout import Layout

MOST_RIVALS = 200  # More edited rows than this about one subject are not compared pair by pair.
SUBJECTS = ("gene", "variant", "cancer", "test", "threshold", "field")
FIGURES = {*RISK, *ACCURACY} - {*SUBJECT, *SUBJECTS, "measure", "age"}

Content = dict[str, str]


@dataclass
class Matches:
    """Positions in the two lists of rows that were compared."""

    earlier: dict[int, int] = field(default_factory=dict)  # New row to old row.
    identical: int = 0
    ambiguous: dict[int, list[int]] = field(default_factory=dict)  # New row to its rivals.

    def covers(self, new: int) -> bool:
        return new in self.earlier or new in self.ambiguous


def content(cells: Cells) -> Content:
    return {key: text for key, cell in cells.items() if (text := comparable(cell))}


def match_rows(old: Sequence[Cells], new: Sequence[Cells], was: Layout, layout: Layout) -> Matches:
    shared = was.headers.keys() & layout.headers.keys()
    before, after = (
        {n: content({k: row[k] for k in row.keys() & shared}) for n, row in enumerate(rows)}
        for rows in (old, new)
    )
    matches = Matches()
    waiting: dict[Hashable, deque[int]] = defaultdict(deque)
    for position, cells in before.items():
        waiting[frozenset(cells.items())].append(position)
    for position, cells in list(after.items()):
        if twins := waiting[frozenset(cells.items())]:
            matches.earlier[position] = twins.popleft()
            del after[position], before[matches.earlier[position]]
    matches.identical = len(matches.earlier)
    _match_edited(before, after, layout, matches)
    return matches


def _match_edited(
    before: Mapping[int, Content], after: Mapping[int, Content], layout: Layout, matches: Matches
) -> None:
    """Pair rows that resemble each other more than either resembles any other."""
    anchored = defaultdict(list)
    for old, cells in before.items():
        for anchor in _anchors(cells, layout):
            anchored[anchor].append(old)
    by_distance = defaultdict(list)
    for new, cells in after.items():
        groups = [anchored.get(anchor, []) for anchor in _anchors(cells, layout)]
        if crowded := next((group for group in groups if len(group) > MOST_RIVALS), None):
            matches.ambiguous[new] = crowded
            continue
        for old in {old for group in groups for old in group}:
            differing = {key for key, _ in cells.items() ^ before[old].items()}
            by_distance[len(differing)].append((new, old))

    taken: set[int] = set()
    in_doubt: set[int] = set()
    for _, pairs in sorted(by_distance.items()):
        olds, news = defaultdict(list), defaultdict(list)
        for new, old in pairs:
            if old not in taken and not matches.covers(new):
                olds[new].append(old)
                news[old].append(new)
        for new, rivals in olds.items():
            if len(rivals) == 1 and news[rivals[0]] == [new] and rivals[0] not in in_doubt:
                matches.earlier[new] = rivals[0]
                taken.add(rivals[0])
            else:
                matches.ambiguous[new] = sorted(rivals)
                in_doubt.update(rivals)


def _anchors(cells: Content, layout: Layout) -> Iterator[Hashable]:
    """What an edit leaves standing: a row keeps two of its study, its subject and its figures."""
    subjects = (*SUBJECTS, "index_test") if "accuracy" in layout.results else SUBJECTS
    parts: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for key, text in sorted(cells.items()):
        target = layout.mapping.get(key, "")
        is_figure = target in FIGURES and not target.endswith("_reported")
        if target == "review":
            parts["review"].append((key, text))
        elif target in IDENTITY:
            parts["study"].append((key, text))
        elif target in subjects:
            parts["subject"].append((key, text))
        else:
            parts["figures" if is_figure and not is_no_answer(text) else "rest"].append((key, text))
    review, study, subject, figures, rest = (
        tuple(parts[name]) for name in ("review", "study", "subject", "figures", "rest")
    )
    yield "subject", review, study, subject
    yield "figures", review, study, figures or rest
    # Rows of different studies often agree in all but figures, so one identifier has to remain.
    for identifier in [None] if figures else study:
        yield "study", review, identifier, subject, figures, rest
