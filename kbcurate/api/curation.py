"""The queue and sign-off."""

from kbcurate.api.base import Connected


class Curation(Connected):
    pass
