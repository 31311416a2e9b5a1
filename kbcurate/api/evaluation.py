"""Comparing methods."""

from kbcurate.api.base import Connected


class Evaluation(Connected):
    pass
