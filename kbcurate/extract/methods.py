"""Extractors by name. Each is imported only when it is chosen."""

from pkgutil import resolve_name
lazy from importlib.metadata import entry_points

from kbcurate.errors import NotFoundError
from kbcurate.extract.extractor import Extractor, Task

DEFAULT = "default"
PLUGINS = "kbcurate.methods"  # Entry points named KIND.METHOD, such as "field.crf".

METHODS = {
    "risk": {
        DEFAULT: "kbcurate.extract.risks:RiskExtractor",
        "joint": "kbcurate.extract.published.risks:Joint",
        "disjoint": "kbcurate.extract.published.risks:Disjoint",
        "svm": "kbcurate.extract.published.risks:EntitySvm",
    },
    "accuracy": {DEFAULT: "kbcurate.extract.accuracy:AccuracyExtractor"},
    "field": {
        DEFAULT: "kbcurate.extract.fields:FieldExtractor",
        "ngram": "kbcurate.extract.published.sentences:Ngram",
        "bert-ranker": "kbcurate.extract.published.encoded:BertRanker",
        "bert-classifier": "kbcurate.extract.published.encoded:BertClassifier",
        "svm": "kbcurate.extract.published.encoded:Svm",
        "logistic": "kbcurate.extract.published.encoded:Logistic",
    },
}


def extractor_class(task: Task, method: str = DEFAULT) -> type[Extractor]:
    path = METHODS[task.kind].get(method) or _plugins(task).get(method)
    if path is None:
        raise NotFoundError(
            f"There is no method {method!r} for {task.name}. "
            f"Choose one of: {', '.join(method_names(task))}."
        )
    found: type[Extractor] = resolve_name(path)
    return found


def method_names(task: Task) -> list[str]:
    return list(METHODS[task.kind] | _plugins(task))


def _plugins(task: Task) -> dict[str, str]:
    # Reading every package's metadata is slow, so a built-in method never comes here.
    prefix = f"{task.kind}."
    return {
        point.name.removeprefix(prefix): point.value
        for point in entry_points(group=PLUGINS)
        if point.name.startswith(prefix)
    }
