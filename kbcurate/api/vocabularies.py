"""Imported vocabularies."""

from kbcurate.api.base import Connected


class Vocabularies(Connected):
    pass
