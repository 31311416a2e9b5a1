"""Values and passages for the fields of a form, built-in or a team's own."""

from kbcurate.extract.fields.extractor import FieldExtractor
from kbcurate.extract.fields.weights import has_starter

__all__ = ["FieldExtractor", "has_starter"]
