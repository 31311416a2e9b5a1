"""Training a task's model on the team's data, and deciding whether to use it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from kbcurate import __version__
from kbcurate.db.database import Database
from kbcurate.db.models import activate_model, active_model
from kbcurate.db.reviews import all_tasks, get_task
from kbcurate.db.transaction import Transaction
from kbcurate.extract.extractor import Extractor, Lesson, Task
from kbcurate.extract.fields import has_starter
from kbcurate.extract.methods import DEFAULT, extractor_class, method_names
from kbcurate.learning.direct import load_direct_lessons
from kbcurate.learning.lessons import digest, load_lessons
from kbcurate.learning.trial import Trial, compare, split

MOST_PAPERS = 1200  # For the default method, which gains nothing from more.
NO_TRIAL = Trial((), ())


@dataclass(frozen=True)
class Recipe:
    method: str | None = None  # A method chosen by name is used without a trial.
    settings: Mapping[str, str] = field(default_factory=dict)
    direct_labeller: str | None = None  # Learn from this person's imported labels instead.


@dataclass(frozen=True)
class Training:
    task: str
    papers: int
    active: bool
    outcome: str
    model_id: int | None = None
    held_back_papers: int = 0
    held_back_score: float | None = None
    previous_score: float | None = None


def tasks_for(transaction: Transaction, names: Sequence[str], method: str | None) -> list[Task]:
    """The tasks named, or else all that the method can do."""
    if names:
        return [get_task(transaction, name) for name in names]
    tasks = list(all_tasks(transaction).values())
    # An unknown method is left for `extractor_class` to explain.
    return [task for task in tasks if (method or DEFAULT) in method_names(task)] or tasks


def train(database: Database, task: Task, recipe: Recipe) -> Training:
    method = recipe.method or DEFAULT
    untrained = extractor_class(task, method).start(task, **recipe.settings)
    with database.read() as transaction:
        lessons = _lessons(transaction, task, recipe, untrained)
        current = active_model(transaction, task)
        data_hash = digest(lessons, recipe, __version__)
        earlier = transaction.first(
            "SELECT id, active FROM kb_model WHERE task = :task AND data_hash = :hash "
            "ORDER BY id DESC",
            task=task.name,
            hash=data_hash,
        )
    if not lessons:
        return Training(task.name, 0, False, "no stored paper has decided entries yet")
    if earlier and (earlier.active or recipe.method is None):
        return Training(task.name, len(lessons), bool(earlier.active), "nothing new", earlier.id)

    new: Extractor | None
    if recipe.method:
        new, trial = untrained.fit(lessons), NO_TRIAL
        use, outcome = True, "in use, as you chose it; `kbcurate evaluate` measures it"
    else:
        new, trial, use, outcome = _fit_and_try(task, untrained, current.load(), lessons)
    if new is None:
        return Training(task.name, len(lessons), False, outcome)

    scores = (fmean(trial.new), fmean(trial.current)) if trial.papers else (None, None)
    with database.write() as transaction:
        transaction.lock("models")
        model_id = transaction.insert(
            "kb_model",
            task=task.name,
            method=method,
            data_hash=data_hash,
            papers=len(lessons),
            held_back_papers=trial.papers,
            held_back_score=scores[0],
            previous_score=scores[1],
            active=False,
            weights=new.save(),
        )
        if use:
            activate_model(transaction, task, model_id)
    return Training(task.name, len(lessons), use, outcome, model_id, trial.papers, *scores)


def _lessons(
    transaction: Transaction, task: Task, recipe: Recipe, extractor: Extractor
) -> list[Lesson]:
    concepts = getattr(extractor, "needs_concepts", False)
    if recipe.direct_labeller:
        return load_direct_lessons(transaction, task, recipe.direct_labeller, concepts=concepts)
    most = MOST_PAPERS if recipe.method in (None, DEFAULT) else None
    return load_lessons(transaction, task, most=most, concepts=concepts)


def _fit_and_try(
    task: Task, untrained: Extractor, current: Extractor, lessons: Sequence[Lesson]
) -> tuple[Extractor | None, Trial, bool, str]:
    learned, held_back = split(lessons)
    new = untrained.fit(learned) if learned else untrained
    trial = compare(current, new, held_back)
    if trial.is_clear_gain:
        return new, trial, True, "in use: it beat the current model"
    if trial.is_large_enough:
        return new, trial, False, "not used: no clear gain over the current model"
    if task.kind == "field" and not has_starter(task):
        return untrained.fit(lessons), NO_TRIAL, True, "in use untested: there is no starter"
    return None, NO_TRIAL, False, "not used: too few papers to test it on"
