"""Adding papers and sheets."""

from kbcurate.api.base import Connected


class Papers(Connected):
    pass
