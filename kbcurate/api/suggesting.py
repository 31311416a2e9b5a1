"""Suggestions and sentence rankings."""

from kbcurate.api.base import Connected


class Suggesting(Connected):
    pass
