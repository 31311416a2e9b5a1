"""Extractors by name. Each is imported only when it is chosen."""

from pkgutil import resolve_name

from kbcurate.errors import NotFoundError
from kbcurate.extract.extractor import Extractor, Task

DEFAULT = "default"

METHODS = {
    "risk": {DEFAULT: "kbcurate.extract.risks:RiskExtractor"},
    "accuracy": {DEFAULT: "kbcurate.extract.accuracy:AccuracyExtractor"},
    "field": {DEFAULT: "kbcurate.extract.fields:FieldExtractor"},
}


def extractor_class(task: Task, method: str = DEFAULT) -> type[Extractor]:
    methods = METHODS[task.kind]
    if method not in methods:
        raise NotFoundError(
            f"There is no method {method!r} for {task.name}. Choose one of: {', '.join(methods)}."
        )
    found: type[Extractor] = resolve_name(methods[method])
    return found
