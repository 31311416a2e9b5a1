"""Labelling and training."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from kbcurate.api.base import Connected
from kbcurate.errors import InputError
lazy from kbcurate.db.models import activate_model
lazy from kbcurate.db.own_terms import refresh_own_terms
lazy from kbcurate.learning.direct import ImportedLabels, import_labels
lazy from kbcurate.learning.labelling import label, passage_labeller
lazy from kbcurate.learning.labelling.coverage import Coverage, coverage
lazy from kbcurate.learning.training import Recipe, Training, tasks_for, train
lazy from kbcurate.progress import track


class Learning(Connected):
    def label(
        self, *, full: bool = False, labeller: str | None = None, encoder: str | None = None
    ) -> list[Coverage]:
        """Match accepted entries to their papers, and say for each task how many were found.

        Only new or changed studies are labelled, unless `full` is set or a `labeller` is named.
        """
        passages = passage_labeller(labeller, encoder) if labeller else None
        with self.database.write() as transaction:
            label(transaction, full=full or bool(labeller), passage_labeller=passages)
            return coverage(transaction)

    def import_labels(
        self, path: str | os.PathLike[str], *, by: str | None = None
    ) -> ImportedLabels:
        """Store sentences that people marked as relevant, for direct supervision."""
        with self.database.write() as transaction:
            return import_labels(transaction, Path(path), by)

    def train(
        self,
        *fields: str,
        method: str | None = None,
        settings: Mapping[str, str] | None = None,
        labels_by: str | None = None,
    ) -> list[Training]:
        """Train a model for each field named, or for "risk" or "accuracy"; by default for all.

        A new model is used only if it wins on held-back papers, or if you named its `method`.
        """
        if settings and not method:
            raise InputError("Settings belong to a method. Name one with --method.")
        with self.database.write() as transaction:
            tasks = tasks_for(transaction, fields, method)
            refresh_own_terms(transaction)
            label(transaction)
        recipe = Recipe(method, settings or {}, labels_by)
        return [train(self.database, task, recipe) for task in track(tasks, "Training")]

    def reset_models(self, *fields: str) -> Sequence[str]:
        """Go back to the starter weights for the fields named, by default for all."""
        with self.database.write() as transaction:
            tasks = tasks_for(transaction, fields, None)
            for task in tasks:
                activate_model(transaction, task, None)
        return [task.name for task in tasks]
