"""Sieves: the best fit within a class of functions that grows with the number of rows."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import nullcontext
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.base import ClassifierMixin, RegressorMixin, clone
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.pipeline import Pipeline
from sklearn.utils import check_random_state

from analogon._blas import one_thread
from analogon._core import local
from analogon._data.errors import InputError
from analogon._data.inputs import Columns, Floats
from analogon._machine import thread_count
from analogon._progress import Progress, Watcher, reporting
from analogon.estimators._base import (
    Estimator,
    check_choice,
    check_count,
    check_size,
    read_targets,
)
from analogon.estimators._families import FAMILIES, Candidate, Family, Problem
from analogon.estimators._labels import read_labels

FOLDS = 5
ENOUGH_HELD_OUT = 1000  # rows; further folds are skipped
PATIENCE = 3  # sizes in a row that bring no gain
MOST_TERMS = 10_000  # of a wide family
MOST_DESIGN = 200_000_000  # rows times terms
CHUNK = 4_000_000  # values that a prediction holds at a time
THREADED_DESIGN = 1_000_000  # rows times terms; below it, the threads of BLAS only slow a fit
STEPS = 30  # that `progress` counts; a longer search waits at the last


# The inner models get arrays that were checked already, whatever the user has configured.
_plainly = partial(
    config_context, transform_output="default", assume_finite=True, skip_parameter_validation=True
)


class Scaling(NamedTuple):
    """Clips outliers, and standardises each column."""

    centre: Floats
    scale: Floats
    low: Floats
    high: Floats

    @classmethod
    def of(cls, values: Floats) -> Scaling:
        return cls(*local.spreads(values.reshape(len(values), -1)))

    def apply(self, values: Floats) -> Floats:
        return (np.clip(values, self.low, self.high) - self.centre) * self.scale

    def winsorised(self, features: Floats) -> Floats:
        """With each outlier moved to the edge of the others, where it has no special pull."""
        usual = (features >= self.low) & (features <= self.high)
        least = features.min(axis=0, where=usual, initial=np.inf)
        return np.clip(features, least, features.max(axis=0, where=usual, initial=-np.inf))

    def varying(self, features: Floats) -> Floats:
        return self.apply(features)[:, self.scale > 0] if self.scale.any() else features[:, :1]


def _asinh_transforms(features: Floats, targets: Any, labelled: bool) -> Floats:
    """Each column's origin and knee, as tuned for nearest neighbours: far faster than a search."""
    empty = local.Estimator("neighbors", labelled, 1, features.shape[1], np.empty(0), np.empty(0))
    return empty.tuned(features, targets, thread_count(None), None).centre[:, 1:]


class Fitted(NamedTuple):
    columns: Columns
    transforms: Floats
    scaling: Scaling
    chosen: Candidate
    outputs: Any  # the targets' Scaling, or the classes


Result = TypeVar("Result")


class Search:
    """Chooses a candidate by its loss on rows that it was not fitted to."""

    def __init__(self, family: Family, problem: Problem, features: Floats, targets: Any) -> None:
        self.family, self.problem = family, problem
        self.features, self.targets = features, targets
        folds = np.array_split(np.random.default_rng(problem.seed).permutation(problem.rows), FOLDS)
        self.folds = folds[: -(-ENOUGH_HELD_OUT // len(folds[0]))]
        self.most_terms = min(MOST_TERMS, MOST_DESIGN // problem.rows) if family.wide else np.inf

    def constant(self) -> Candidate:
        return Candidate(0, 1, DummyClassifier() if self.problem.classes else DummyRegressor())

    def fit(self, model: Any, features: Floats, targets: Any) -> Any:
        model = clone(model) if np.ptp(targets) > 0 else self.constant().model
        return model.fit(features, targets)

    def fitted(self, candidate: Candidate) -> Candidate:
        return candidate._replace(model=self.fit(candidate.model, self.features, self.targets))

    def aside(self, work: Callable[[Candidate], Result], candidate: Candidate) -> Result:
        """Works on a thread of its own, because compiled code would hold up Ctrl-C on this one."""
        small = self.problem.rows * candidate.terms < THREADED_DESIGN

        def task() -> Result:
            with _plainly(), one_thread if small else nullcontext():
                return work(candidate)

        pool = ThreadPoolExecutor(1)
        future = pool.submit(task)
        pool.shutdown(wait=False)
        while wait([future], timeout=0.1).not_done:
            pass
        return future.result()

    def loss(self, candidate: Candidate) -> float:
        model, features = candidate.model, self.features
        if isinstance(model, Pipeline) and len(self.folds) > 1:  # they can share the basis
            model, features = model[-1], model[:-1].fit_transform(features)
        total = 0.0
        for held_out in self.folds:
            kept = np.delete(np.arange(self.problem.rows), held_out)
            found = self.fit(model, features[kept], self.targets[kept]).predict(features[held_out])
            errors = np.clip(found, self.targets.min(), self.targets.max()) - self.targets[held_out]
            total += np.count_nonzero(errors) if self.problem.classes else errors @ errors
        return total

    def choose(self, watcher: Watcher) -> Candidate:
        problem = self.problem
        if problem.columns == 0 or np.ptp(self.targets) == 0:
            return self.constant()
        best = next(next(self.family.ladders(problem)))
        if best.terms > self.most_terms:
            raise InputError(
                "size",
                f"{best.size} has {best.terms:,} terms on {problem.columns:,} columns, and "
                f"the limit on {problem.rows:,} rows is {self.most_terms:,}; give a smaller size, "
                "fewer rows or columns, or another family",
            )
        if problem.rows < FOLDS:
            return best

        most = min(self.most_terms, max(best.terms, self.family.most_terms(problem.rows)))
        # Up to this many terms the search never gives up, so it reaches every size as rows grow.
        thorough = min(problem.rows**0.5, most / 4)
        least_loss, tried, gained = np.inf, 0, True
        for ladder in self.family.ladders(problem):
            first = next(ladder)
            if first.terms > most or (first.terms > thorough and not gained):
                break
            gained, ladder_loss, stale = False, np.inf, 0
            for candidate in chain([first], ladder):
                if candidate.terms > most or (stale >= PATIENCE and candidate.terms > thorough):
                    break
                loss = self.aside(self.loss, candidate)
                stale = 0 if loss < 0.999 * ladder_loss else stale + 1
                ladder_loss = min(ladder_loss, loss)
                if loss < 0.999 * least_loss:
                    best, least_loss, gained = candidate, loss, True
                if least_loss < 1e-14 * problem.rows:
                    return best
                tried += 1
                if watcher:
                    watcher(min(tried, STEPS - 1))
        return best


class Sieve(Estimator[Fitted]):
    family: str
    size: int | None
    random_state: int | np.random.RandomState | None
    _families: tuple[str, ...]

    @property
    def size_(self) -> int:
        """The size in use, as given or chosen; 0 if X or y was constant."""
        return self._learnt().chosen.size

    @property
    def estimator_(self) -> Any:
        """The fitted scikit-learn model, which works on transformed columns and targets."""
        return self._learnt().chosen.model

    def _fit(
        self, features: Floats, columns: Columns, targets: Any, outputs: Any, progress: Progress
    ) -> Self:
        family = FAMILIES[check_choice("family", self.family, self._families)]
        size = check_count("size", self.size, *family.sizes)
        seed = int(check_random_state(self.random_state).randint(2**31 - 1))
        classes = 0 if isinstance(outputs, Scaling) else len(outputs)
        transforms = (
            np.zeros((columns.count, 2))
            if size
            else _asinh_transforms(features, targets, classes > 0)
        )
        features = local.asinh_transformed(features, transforms)
        scaling = Scaling.of(features)
        varying = int(np.count_nonzero(scaling.scale))
        problem = Problem(len(features), varying, classes, seed, size)
        originals = local.originals(features, targets)
        features = scaling.varying(scaling.winsorised(features))
        search = trial = Search(family, problem, features, targets)
        if len(originals):  # a copy would give away the row that is held out
            fewer = problem._replace(rows=len(originals))
            trial = Search(family, fewer, features[originals], targets[originals])
            trial.most_terms = search.most_terms
        with warnings.catch_warnings(), reporting(progress, STEPS) as watcher:
            # A fit that stops early is judged by validation like any other.
            warnings.simplefilter("ignore", ConvergenceWarning)
            chosen = search.aside(search.fitted, trial.choose(watcher))
        self._fitted = Fitted(columns, transforms, scaling, chosen, outputs)
        return self

    def _ask(self, fitted: Fitted, X: Any, method: str, width: int = 1) -> NDArray[Any]:
        features = self._read(X, fitted.columns)[0]
        if method == "predict_proba":
            check_size("The result", len(features), width, "ask for fewer rows at a time")
        step = max(1, CHUNK // max(fitted.chosen.terms, fitted.columns.count, width))
        ask = getattr(fitted.chosen.model, method)
        chunks = (
            local.asinh_transformed(features[i : i + step], fitted.transforms)
            for i in range(0, len(features), step)
        )
        with _plainly():
            return np.concatenate([ask(fitted.scaling.varying(chunk)) for chunk in chunks])


class SieveRegressor(RegressorMixin, Sieve):  # type: ignore[misc]
    """Least squares over a growing class of functions, whose size is chosen by validation.

    Args:
        family: "spline", "polynomial", "rbf" (radial basis functions) or "network".
        size: The splines for each column, the degree, the centres or the hidden units. None
            chooses it by validated squared error; see `size_`.
        random_state: Seeds the folds, the centres and a network's first weights.
    """

    _families = ("spline", "polynomial", "rbf", "network")

    def __init__(
        self,
        family: str = "spline",
        *,
        size: int | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.family = family
        self.size = size
        self.random_state = random_state

    def fit(self, X: Any, y: Any, *, progress: Progress = None) -> Self:
        """Forgets everything, and learns the rows of X with the targets y."""
        features, columns = self._read(X, None)
        targets = read_targets(y, len(features))
        outputs = Scaling.of(targets)
        return self._fit(features, columns, outputs.apply(targets), outputs, progress)

    def predict(self, X: Any) -> Floats:
        """The fitted function at each row of X, kept within reach of the targets seen."""
        fitted = self._learnt()
        centre, scale, low, high = fitted.outputs
        scaled = self._ask(fitted, X, "predict")
        return np.clip(centre + scaled / (scale[0] or 1), low, high)  # type: ignore[no-any-return]


class SieveClassifier(ClassifierMixin, Sieve):  # type: ignore[misc]
    """A convex loss fitted over a growing class, whose size is chosen by validated zero-one error.

    Args:
        family: "rbf" (radial basis functions), "polynomial", "tree" or "network".
        size: The centres, the degree, the leaves or the hidden units. None chooses it; see `size_`.
        random_state: Seeds the folds, the centres, a tree's ties and a network's first weights.
    """

    _families = ("rbf", "polynomial", "tree", "network")

    def __init__(
        self,
        family: str = "rbf",
        *,
        size: int | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.family = family
        self.size = size
        self.random_state = random_state

    @property
    def classes_(self) -> NDArray[Any]:
        """The labels, sorted."""
        return self._learnt().outputs  # type: ignore[no-any-return]

    def fit(self, X: Any, y: Any, *, progress: Progress = None) -> Self:
        """Forgets everything, and learns the rows of X with the labels y."""
        features, columns = self._read(X, None)
        classes, numbers = np.unique(read_labels(y, len(features)), return_inverse=True)
        check_size("The table of classes", len(numbers), len(classes), "use NeighborsClassifier")
        return self._fit(features, columns, numbers, classes, progress)

    def predict(self, X: Any) -> NDArray[Any]:
        """The likeliest label for each row of X."""
        fitted = self._learnt()
        numbers = self._ask(fitted, X, "predict", len(fitted.outputs))
        return fitted.outputs[numbers]  # type: ignore[no-any-return]

    def predict_proba(self, X: Any) -> Floats:
        """Each class's probability for each row of X, in the order of `classes_`."""
        fitted = self._learnt()
        return self._ask(fitted, X, "predict_proba", len(fitted.outputs))
