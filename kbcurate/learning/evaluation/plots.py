"""Precision-recall and calibration plots of a comparison."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.calibration import calibration_curve
from sklearn.metrics import precision_recall_curve

from kbcurate.errors import InputError, needs_extra
from kbcurate.learning.evaluation.results import Comparison, Result

with needs_extra("plots"):
    from matplotlib import rc_context
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FORMATS = (".png", ".svg", ".pdf")
CALIBRATION_BINS = 10


def check_destination(path: Path) -> None:
    """Before the evaluation, which may take hours."""
    if path.suffix.lower() not in FORMATS:
        raise InputError(
            f"{path.name} is no picture's name. End it in one of: {', '.join(FORMATS)}."
        )
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}. Create it, or name another.")


def plot(comparison: Comparison, path: Path) -> None:
    """One row for each table of the comparison."""
    tables = comparison.tables()
    with rc_context({"text.parse_math": False}):  # Names are users' text.
        figure = Figure(figsize=(11, 4.5 * len(tables)), layout="constrained")
        rows = figure.subplots(len(tables), 2, squeeze=False)
        for ((task, truth), results), (left, right) in zip(tables.items(), rows, strict=True):
            _draw(results, left, right)
            left.set(title=f"{task}\nagainst {truth}", xlabel="Recall", ylabel="Precision")
            right.set(title="Calibration", xlabel="Score", ylabel="Share that is right")
        try:
            figure.savefig(path)
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}. Name another file.") from error


def _draw(results: Sequence[Result], curves: Axes, calibration: Axes) -> None:
    calibration.plot([0, 1], [0, 1], linestyle=":", color="grey")
    for result in results:
        scores = np.array([score for score, _ in result.scored])
        right = np.array([is_right for _, is_right in result.scored], dtype=bool)
        precision = recall = share = mean_score = np.zeros(0)
        if right.any():
            precision, recall, _ = precision_recall_curve(right, scores)
            recall = recall * right.sum() / result.relevant  # Some rows were never suggested.
            share, mean_score = calibration_curve(right, scores.clip(0, 1), n_bins=CALIBRATION_BINS)
        curves.plot(recall, precision, drawstyle="steps-post", label=result.name)
        calibration.plot(mean_score, share, marker="o")
    curves.legend(fontsize="small")
    for axes in (curves, calibration):
        axes.set(xlim=(0, 1), ylim=(0, 1.02))
