"""What the neighbours, kernel and partition estimators share: learning, predicting and pickling."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin, RegressorMixin, is_classifier

from analogon._core import local
from analogon._data.inputs import Columns, Floats
from analogon._machine import thread_count
from analogon._progress import Progress, reporting
from analogon.estimators._base import Estimator, check_size, read_targets
from analogon.estimators._labels import Labels

FORMAT = 1
RETUNE_AT = 1.1  # times the rows at the last tuning; all tunings then cost 11 times the last

# Held only to swap one reference. A fork waits for it, so that the child never inherits it locked.
_SWAP = threading.Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_SWAP.acquire, after_in_parent=_SWAP.release, after_in_child=_SWAP.release
    )


class Fitted(NamedTuple):
    """All that was learnt. It is replaced whole, so no thread or failure sees half of it."""

    core: local.Estimator
    columns: Columns
    labels: Labels
    tuned_rows: int  # 0 if k or h was given

    def rule(self) -> tuple[str, float | None]:
        return self.core.method, None if self.tuned_rows else self.core.size


class Averaging(Estimator[Fitted]):
    n_jobs: int | None

    def _rule(self) -> tuple[str, float | None]:
        """The core's method and the k or h that was asked for, checked."""
        raise NotImplementedError

    @property
    def n_samples_fit_(self) -> int:
        """The rows learnt so far."""
        return self._learnt().core.rows

    @property
    def scale_(self) -> Floats:
        """What each column is multiplied by before distances are taken.

        1 if k or h was given. Otherwise 1 over its standard deviation, or down to a sixteenth of
        that for a column that says little of y, and 0 for a constant one. It applies after `bend_`.
        """
        fitted = self._learnt()
        return fitted.core.scale if fitted.tuned_rows else np.ones(fitted.columns.count)

    @property
    def bend_(self) -> Floats:
        """An origin a and a knee w for each column, which is measured as w * asinh((x - a) / w).

        That draws in a long tail. A knee of 0 means that the column is left straight.
        """
        fitted = self._learnt()
        return (
            fitted.core.centre[:, 1:] if fitted.tuned_rows else np.zeros((fitted.columns.count, 2))
        )

    def fit(self, X: Any, y: Any, *, progress: Progress = None) -> Self:
        """Forgets everything, and learns the rows of X with the targets y."""
        self._fitted = self._after(None, X, y, None, progress)
        return self

    def _learn_more(self, X: Any, y: Any, classes: Any) -> Self:
        while True:
            before = self._fitted
            after = self._after(before, X, y, classes, None)
            with _SWAP:
                if self._fitted is before:  # else another thread learnt meanwhile: add to that
                    self._fitted = after
                    return self

    def _after(
        self, before: Fitted | None, X: Any, y: Any, classes: Any, progress: Progress
    ) -> Fitted:
        method, size = self._rule()
        threads = thread_count(self.n_jobs)
        features, columns = self._read(X, before.columns if before else None)
        labels = before.labels if before else Labels.none()
        labelled = is_classifier(self) if before is None else before.core.labelled
        if labelled:
            targets, labels = labels.encode(y, len(features), classes)
        else:
            targets = read_targets(y, len(features))
        rows = len(features) + (before.core.rows if before else 0)
        check_size("The training data", rows, columns.count, "fit on a sample, or fewer columns")

        if before and before.rule() == (method, size):
            core, tuned_rows = before.core, before.tuned_rows
        else:
            if before:  # the parameters were changed between two calls of partial_fit
                parts = [*before.core.parts(), (features, targets)]
                features, targets = map(np.concatenate, zip(*parts, strict=True))
            unscaled = np.empty(0)
            core = local.Estimator(method, labelled, size or 1, columns.count, unscaled, unscaled)
            tuned_rows = 0

        learn = core.extended
        if size is None and rows >= RETUNE_AT * tuned_rows:
            learn, tuned_rows = core.tuned, rows
        with reporting(progress, local.TUNING_STEPS + 1) as watcher:
            core = learn(features, targets, threads, watcher)
        return Fitted(core, columns, labels, tuned_rows)

    def _ask(
        self, query: Callable[..., Any], features: Floats, progress: Progress, *args: Any
    ) -> Any:
        threads = thread_count(self.n_jobs) if len(features) > 1 else 1
        if progress is None:  # the context manager would take as long as one query
            return query(features, *args, threads, None)
        with reporting(progress, len(features)) as watcher:
            return query(features, *args, threads, watcher)

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        if fitted := state.get("_fitted"):
            core = fitted.core
            state["_fitted"] = {
                "format": FORMAT,
                "method": core.method,
                "size": core.size,
                "centre": core.centre,
                "scale": core.scale,
                "parts": core.parts(),
                "names": fitted.columns.names,
                "labels": fitted.labels.in_order_seen(),
                "tuned_rows": fitted.tuned_rows,
            }
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        if saved := state.get("_fitted"):
            threads = thread_count(None)
            state = {**state, "_fitted": _restore(saved, is_classifier(self), threads)}
        super().__setstate__(state)


def _restore(saved: dict[str, Any], labelled: bool, threads: int) -> Fitted:
    """Builds the trees again from the saved rows."""
    if saved.get("format") != FORMAT:
        raise ValueError(
            f"this estimator was saved in format {saved.get('format')!r}, and this release reads "
            f"format {FORMAT}; upgrade analogon"
        )
    try:
        columns = Columns(saved["parts"][0][0].shape[1], saved["names"])
        names = columns.names
        if names is not None and not (type(names) is tuple and len(set(names)) == columns.count):
            raise ValueError("its columns do not fit their names")
        labels = Labels.of(saved["labels"])
        core = local.Estimator(
            saved["method"], labelled, saved["size"], columns.count, saved["centre"], saved["scale"]
        )
        for features, targets in saved["parts"]:
            if labelled and targets.max() >= len(labels.classes):
                raise ValueError("a row has a label that is not among the classes")
            core = core.extended(features, targets, threads, None)
        return Fitted(core, columns, labels, int(saved["tuned_rows"]))
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError) as error:
        raise ValueError(f"the saved estimator was altered: {error}") from error


class AveragingRegressor(RegressorMixin, Averaging):  # type: ignore[misc]
    def partial_fit(self, X: Any, y: Any) -> Self:
        """Learns more rows. A k or h that was not given is chosen again as they grow by a tenth."""
        return self._learn_more(X, y, None)

    def predict(self, X: Any, *, progress: Progress = None) -> Floats:
        """The weighted mean of the targets around each row of X."""
        fitted = self._learnt()
        means: Floats = self._ask(fitted.core.means, self._read(X, fitted.columns)[0], progress)
        return means


class AveragingClassifier(ClassifierMixin, Averaging):  # type: ignore[misc]
    @property
    def classes_(self) -> NDArray[Any]:
        """The labels, sorted."""
        return self._learnt().labels.classes

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Learns more rows. A k or h that was not given is chosen again as they grow by a tenth.

        New labels may come at any time. `classes` names them ahead, and must cover this call's y.
        """
        return self._learn_more(X, y, classes)

    def predict(self, X: Any, *, progress: Progress = None) -> NDArray[Any]:
        """The label with the most weight around each row of X; of several, the first class."""
        core, columns, labels, _ = self._learnt()
        winners = self._ask(core.winners, self._read(X, columns)[0], progress, labels.positions)
        return labels.classes[winners]  # type: ignore[no-any-return]

    def predict_proba(self, X: Any, *, progress: Progress = None) -> Floats:
        """Each class's share of the weight around each row of X, in the order of `classes_`."""
        core, columns, labels, _ = self._learnt()
        features = self._read(X, columns)[0]
        check_size("The result", len(features), len(labels.classes), "ask for fewer rows at a time")
        shares: Floats = self._ask(core.shares, features, progress, labels.positions)
        return shares
