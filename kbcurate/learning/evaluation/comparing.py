"""Running every chosen method on every chosen task."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

from kbcurate.db.database import Database
from kbcurate.db.reviews import all_tasks, get_task
from kbcurate.errors import InputError, NotFoundError
from kbcurate.extract.extractor import Task
from kbcurate.extract.fields import has_starter
from kbcurate.extract.methods import DEFAULT, extractor_class, method_names
from kbcurate.learning.direct import CURATORS, KNOWLEDGE_BASE, direct_labellers
from kbcurate.learning.evaluation.datasets import DIRECT, SUPERVISIONS, Dataset, load_dataset
from kbcurate.learning.evaluation.labellers import agreements, other_labellers
from kbcurate.learning.evaluation.marking import can_mark
from kbcurate.learning.evaluation.results import Comparison, Result
from kbcurate.learning.evaluation.splits import Case, Fold, split
from kbcurate.learning.evaluation.trials import Entrant, cross_validate
from kbcurate.learning.labelling import label
from kbcurate.learning.training import MOST_PAPERS

logger = logging.getLogger(__name__)

BY_REVIEW, BY_PAPER = SPLITS = ("review", "paper")
FOLDS = 5


@dataclass(frozen=True)
class Design:
    """See `KnowledgeBase.evaluate`."""

    fields: Sequence[str]
    methods: Sequence[str]
    encoder: str | None
    supervisions: Sequence[str]
    truth: str | None
    split: str | None
    folds: int | None
    papers: int | None
    tables: bool
    perturb: bool
    seed: int

    def __post_init__(self) -> None:
        for option, chosen, choices in (
            ("supervision", self.supervisions, SUPERVISIONS),
            ("split", [self.split] if self.split else [], SPLITS),
        ):
            if wrong := [name for name in chosen if name not in choices]:
                raise InputError(
                    f"There is no {option} {wrong[0]!r}. Choose one of: {', '.join(choices)}."
                )
        for option, least in (("folds", 1), ("papers", 1), ("seed", 0)):
            if (number := getattr(self, option)) is not None and number < least:
                raise InputError(f"{option} cannot be {number}. Give {least} or more.")


def compare(database: Database, design: Design) -> Comparison:
    with database.read() as transaction:
        named = [get_task(transaction, name) for name in design.fields]
        tasks = named or list(all_tasks(transaction).values())
        labellers = [name for task in tasks for name in direct_labellers(transaction, task)]
    truths = list(dict.fromkeys([KNOWLEDGE_BASE, CURATORS, *labellers]))
    if design.truth and design.truth not in truths:
        raise NotFoundError(
            f"There are no labels by {design.truth!r}. Choose one of: {', '.join(truths)}."
        )
    _check_methods(tasks, design.methods)
    with database.write() as transaction:
        label(transaction)

    comparison = Comparison()
    for task in tasks:
        methods = [method for method in design.methods if _name(method) in method_names(task)]
        if methods:
            _compare_on(database, task, methods, design, comparison)
    if not (comparison.results or comparison.failures):
        raise InputError(
            "No stored paper has labels to evaluate on. Ingest papers and a sheet of their rows, "
            "approve suggestions, or import marked sentences with `kbcurate label --from FILE`."
        )
    return comparison


def _compare_on(
    database: Database, task: Task, methods: Sequence[str], design: Design, comparison: Comparison
) -> None:
    most = design.papers or MOST_PAPERS
    concepts = any(_settings(method).get("text") == "concepts" for method in methods)
    with database.read() as transaction:
        dataset = load_dataset(
            transaction, task, most=most, concepts=concepts, tables=design.tables
        )
    if not (dataset.knowledge_base or dataset.marked):
        return
    if design.papers is None and len(dataset.knowledge_base) == most:
        logger.info("%s: using a sample of %d papers. --papers takes more.", task.name, most)

    # All are started first, so that a wrong setting or encoder stops the run before it is long.
    entrants = [_entrant(task, method, design.encoder) for method in methods]
    for truth in [design.truth] if design.truth else list(dataset.marked) or [KNOWLEDGE_BASE]:
        test = [case for case in dataset.truth(truth) if can_mark(task, case.lesson)]
        for entrant, supervision in product(entrants, design.supervisions) if test else ():
            logger.info("%s: evaluating %s.", task.name, entrant.name)
            try:
                comparison.results += _run(dataset, entrant, supervision, truth, test, design)
            except InputError as error:
                comparison.failures.append(f"{task.name}, {entrant.name}, {supervision}: {error}")
        comparison.results += other_labellers(dataset, truth, design.seed)
    comparison.agreements += agreements(dataset)


def _run(
    dataset: Dataset,
    entrant: Entrant,
    supervision: str,
    truth: str,
    test: Sequence[Case],
    design: Design,
) -> Iterator[Result]:
    count = design.folds or (None if supervision == DIRECT else FOLDS)
    kept_apart, folds = _folds(dataset.training(supervision, truth), test, count, design)
    if not (entrant.has_starter or all(fold.training for fold in folds)):
        raise InputError(
            "Once the test papers and their reviews are left out, no paper has such labels to "
            "learn from. Add papers, or choose another --supervision, --split or --folds."
        )
    for result in cross_validate(
        dataset.task,
        entrant,
        dataset.describe(truth),
        folds,
        perturb=design.perturb,
        seed=design.seed,
    ):
        yield replace(result, supervision=supervision, split=kept_apart)


def _folds(
    training: Sequence[Case], test: Sequence[Case], count: int | None, design: Design
) -> tuple[str, list[Fold]]:
    """By review, unless told otherwise or unless the papers are all in one."""
    cases = (*training, *test)
    in_one_review = bool(frozenset.intersection(*(case.reviews for case in cases)))
    if design.split == BY_REVIEW and in_one_review:
        raise InputError("All papers are in one review, so none can be held out. Split by paper.")
    if design.split == BY_PAPER or in_one_review or not any(case.reviews for case in cases):
        training, test = ([Case(case.lesson) for case in side] for side in (training, test))
        return BY_PAPER, split(training, test, count, design.seed)
    return BY_REVIEW, split(training, test, count, design.seed)


def _check_methods(tasks: Sequence[Task], methods: Sequence[str]) -> None:
    known = dict.fromkeys(name for task in tasks for name in method_names(task))
    for method in methods:
        if _name(method) not in known:
            raise NotFoundError(
                f"There is no method {_name(method)!r} for {', '.join(t.name for t in tasks)}. "
                f"Choose one of: {', '.join(known)}."
            )


def _entrant(task: Task, method: str, encoder: str | None) -> Entrant:
    kind, settings = extractor_class(task, _name(method)), _settings(method)
    if encoder and "encoder" in getattr(kind, "DEFAULTS", ()):
        settings = {"encoder": encoder, **settings}
    starter = (
        _name(method) == DEFAULT
        and settings.get("starter") != "no"
        and (task.kind != "field" or has_starter(task))
    )
    return Entrant(method, kind.start(task, **settings), starter)


def _name(method: str) -> str:
    return method.partition(":")[0].strip()


def _settings(method: str) -> Mapping[str, str]:
    """Those of "ngram:loss=pointwise,text=concepts"."""
    items = [item.partition("=") for item in method.partition(":")[2].split(",") if item.strip()]
    if not all(equals for _, equals, _ in items):
        raise InputError(f"{method} has a setting without a value. Write it as in ngram:seed=1.")
    return {key.strip(): value.strip() for key, _, value in items}
