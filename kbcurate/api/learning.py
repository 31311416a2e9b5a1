"""Labelling and training."""

from kbcurate.api.base import Connected


class Learning(Connected):
    pass
