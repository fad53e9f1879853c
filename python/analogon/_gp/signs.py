"""A second opinion on a difference that does not assume even noise.

If the groups share a curve, a row's residual from one curve through all the rows says nothing of
its group. So windows of neighbouring rows are scanned for a gap between the groups' residuals, and
the clearest is ranked among those that random signs give. Each row keeps its own size of error.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from analogon._data.inputs import Columns, Floats
from analogon._gp.priors import Prior
from analogon._gp.training import SOLVERS, Group, Recipe, Trained, Watcher, scaled, train
from analogon.kernels import Kernel

_MOST_DENSE = 1000  # rows that the common curve is fitted to, unless the cost is linear
_LEAST_ROWS = 20  # of each group; a region with fewer borrows the nearest
_LEAST_WINDOW = 8
_MOST_HALVINGS = 10
_MOST_PAIRED = 8  # inputs whose products are scanned
_BATCH = 1 << 17  # signs that are drawn at once


def _near(x: Floats, sides: Floats, widths: Floats) -> NDArray[np.bool_]:
    outside = np.abs((x - np.clip(x, sides[:, 0], sides[:, 1])) / widths).max(axis=1)
    last = min(_LEAST_ROWS, len(x)) - 1
    return np.asarray(outside <= np.partition(outside, last)[last])


def _cells(x: Floats) -> Floats:
    """Numbers the cells that come of halving each input in turn, so that neighbours stay close."""
    cells = np.zeros(len(x))
    for depth in range(min(_MOST_HALVINGS, int(np.log2(len(x))))):
        values, halves = x[:, depth % x.shape[1]], 2 * cells
        for cell in np.unique(cells):
            inside = cells == cell
            halves[inside] += values[inside] > np.median(values[inside])
        cells = halves
    return cells


def _keys(x: Floats) -> list[Floats]:
    """What to sort the rows by. A gap that depends on two inputs may cancel along each alone."""
    if x.shape[1] == 1:
        return [x[:, 0]]
    centred = (x - np.median(x, axis=0)).T if x.shape[1] <= _MOST_PAIRED else ()
    return [*x.T, _cells(x), *(a * b for a, b in combinations(centred, 2))]


class _Scan:
    """Overlapping windows along one key: all the rows, halves, quarters and so on."""

    def __init__(self, key: Floats, first: NDArray[np.bool_], residuals: Floats) -> None:
        rows = len(key)
        self.order = np.argsort(key, kind="stable")
        key, first = key[self.order], first[self.order]
        halvings = min(int(np.log2(max(rows / _LEAST_WINDOW, 1))), _MOST_HALVINGS)
        spans = []
        for parts in 2 ** np.arange(halvings + 1):
            marks = np.arange(4 * parts + 1) * rows // (4 * parts)
            spans.append([marks[:-4], marks[4:] - 1])
        lows, highs = key[np.hstack(spans)]
        # Rows with equal keys stay together.
        self.starts, self.ends = np.searchsorted(key, lows), np.searchsorted(key, highs, "right")
        sizes = self.ends - self.starts
        share = self._sums(first.astype(np.float64)) / sizes
        self.parts = residuals[self.order] * [first, ~first]
        weights = np.array([1 - share, -share])
        spread = np.sqrt((weights**2 * self._sums(self.parts**2)).sum(axis=0))
        self.weights = weights / np.where(spread > 0, spread, np.inf)
        # Small windows are many, so each must show more.
        self.handicaps = np.sqrt(2 * np.log(rows / sizes))

    def _sums(self, values: Floats) -> Floats:
        totals = np.zeros((*values.shape[:-1], values.shape[-1] + 1))
        np.cumsum(values, axis=-1, out=totals[..., 1:])
        return np.asarray(totals[..., self.ends] - totals[..., self.starts])

    def clearest(self, signs: Floats) -> Floats:
        """For each row of signs, the largest gap in standard errors, less its handicap."""
        gaps = (self.weights * self._sums(signs[:, None, self.order] * self.parts)).sum(axis=1)
        return np.asarray((np.abs(gaps) - self.handicaps).max(axis=1))


def _beats_chance(scans: Sequence[_Scan], rows: int, alpha: float, watcher: Watcher) -> bool:
    def clearest(signs: Floats) -> Floats:
        return np.asarray(np.max([scan.clearest(signs) for scan in scans], axis=0))

    seen = clearest(np.ones((1, rows)))[0] - 1e-9
    # Hoeffding's bound settles a clear case without draws, and at any level.
    needed = np.maximum(seen + np.concatenate([scan.handicaps for scan in scans]), 0)
    if 2 * np.exp(-(needed**2) / 2).sum() <= alpha:
        return True
    draws = int(np.clip(50 / alpha, 1000, 20_000))
    random, batch, as_clear = np.random.default_rng(0), _BATCH // rows + 1, 1
    for done in range(1, draws, batch):
        signs = 2.0 * random.integers(2, size=(min(batch, draws - done), rows)) - 1
        as_clear += int((clearest(signs) >= seen).sum())
        if as_clear > alpha * draws:
            return False
        if watcher:
            watcher(100 * done // draws)
    return True


def residuals_differ(
    trained: Trained,
    kernel: Kernel,
    groups: Sequence[Group],
    sides: Floats,
    alpha: float,
    columns: Columns,
    threads: int,
    watcher: Watcher,
) -> bool:
    """Whether the groups lie on either side of their common curve, somewhere in the region."""
    x, y = np.vstack([g.x for g in groups]), np.concatenate([g.y for g in groups])
    widths = np.where(np.ptp(x, axis=0) > 0, np.ptp(x, axis=0), 1.0)
    near = np.concatenate([_near(g.x, sides, widths) for g in groups])
    order = np.lexsort((y, *x.T))  # so that the order of the rows and the groups does not matter
    x, y, near, first = x[order], y[order], near[order], order < len(groups[0].y)

    some = np.arange(len(y))
    if len(y) > _MOST_DENSE and {SOLVERS[s] for s in trained.models[0].solvers()} != {
        "state_space"
    }:
        some = np.random.default_rng(0).choice(some, _MOST_DENSE, replace=False)
    recipe, prior = Recipe(kernel, True, "data", "auto", None), Prior("constant")
    pooled = train(
        recipe, [Group(x[some], y[some], None)], prior, columns, threads, scaled(watcher, 0, 50)
    )
    x, y, first = x[near], y[near], first[near]
    curve = pooled.models[0].posterior(x, prior.basis(x), False, threads, scaled(watcher, 50, 60))
    residuals = y - curve.mean().mean(axis=0)
    scans = [_Scan(key, first, residuals) for key in _keys(x)]
    return _beats_chance(scans, len(y), alpha, scaled(watcher, 60, 100))
