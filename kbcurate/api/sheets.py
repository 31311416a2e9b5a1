"""Forms, checks and export."""

from kbcurate.api.base import Connected


class Sheets(Connected):
    pass
