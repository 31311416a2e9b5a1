"""Comparing methods."""

import os
from collections.abc import Sequence
from pathlib import Path

from kbcurate.api.base import Connected
lazy from kbcurate.learning.evaluation import plots
lazy from kbcurate.learning.evaluation.comparing import Design, compare
lazy from kbcurate.learning.evaluation.results import Comparison


class Evaluation(Connected):
    def evaluate(
        self,
        *fields: str,
        methods: Sequence[str] = ("default",),
        encoder: str | None = None,
        supervisions: Sequence[str] = ("kb",),
        truth: str | None = None,
        split: str | None = None,
        folds: int | None = None,
        papers: int | None = None,
        tables: bool = True,
        perturb: bool = False,
        seed: int = 0,
        plot: str | os.PathLike[str] | None = None,
    ) -> Comparison:
        """Cross-validate methods on this database's papers. No entry or model is changed.

        A method may carry settings, as in "ngram:loss=pointwise". Each is trained under each of
        the `supervisions`: "distant" (imported rows), "direct" (the truth's own labeller), or
        "kb" (all that `train` uses). The `truth` is "kb", "curators" or a labeller's name; by
        default each labeller in turn, else "kb". The `split` is by "review" or by "paper", into
        five `folds`, or one a paper for direct supervision. At most `papers` papers with entries
        are used. `perturb` adds Wadhwa's three tests for risks, and `plot` names a picture to save.
        """
        design = Design(
            fields,
            methods,
            encoder,
            supervisions,
            truth,
            split,
            folds,
            papers,
            tables,
            perturb,
            seed,
        )
        if plot is None:
            return compare(self.database, design)

        plots.check_destination(Path(plot))
        comparison = compare(self.database, design)
        if comparison.results:
            plots.plot(comparison, Path(plot))
        return comparison
