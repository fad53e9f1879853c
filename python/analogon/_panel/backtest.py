"""Forecasts from rolling origins, beside what happened."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from analogon._data.inputs import Floats, Integers, read_count
from analogon._data.outputs import printable
from analogon._data.timestamps import read_timestamps
from analogon._panel.failures import name_of
from analogon._panel.learnt import Learnt
from analogon._panel.settings import Settings, listed
from analogon._panel.totals import groups_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MODELS = ("analogon", "seasonal naive")
SCORES = ("rows", "mase", "wape", "bias", "pinball", "coverage")
_MOST_ORIGINS = 1000


def cutoffs(whole: Learnt, origins: Any, horizon: int, step: int) -> Integers:
    """The last instant that each origin knows."""
    if isinstance(origins, str) or np.ndim(origins) > 0:
        given = read_timestamps([origins] if isinstance(origins, str) else origins, "origins")
        whole.timeline(int(whole.survey[:, 0].max())).check(given.clock)
        return np.unique(given.instants)
    count = read_count(origins, "origins", 1, _MOST_ORIGINS)
    # The periods are those of the longest of the series that end at the commonest time.
    firsts, _, lasts = whole.survey[whole.survey[:, 0] >= 0].T
    times, counts = np.unique(lasts, return_counts=True)
    usual = times[counts == counts.max()][-1]
    timelines = map(whole.core.calendar, np.unique(firsts[lasts == usual]).tolist())
    longest = max(timelines, key=lambda timeline: timeline.end())
    instants, _, rows = longest.latest(longest.end())
    wanted = rows[-1] - horizon - step * np.arange(count)[::-1]
    if wanted[0] < 0:
        raise ValueError(
            f"{count} origins {step} apart and a horizon of {horizon} need more than "
            f"{rows[-1] - wanted[0]} periods, and the series have {rows[-1] + 1}; give fewer "
            "origins"
        )
    return np.unique(instants[np.searchsorted(rows, wanted, "right") - 1])


@dataclass(frozen=True)
class Trials:
    """A row for each forecast whose outcome is known."""

    series: Integers  # as the whole frame numbers them
    origins: Integers
    instants: Integers
    steps: Integers
    outcomes: Floats
    values: Floats  # the mean, and then the quantiles
    naive: Floats  # its forecast, and the standard deviation of its error
    units: Floats  # of MASE

    @staticmethod
    def joined(parts: Sequence[Trials]) -> Trials:
        """The rows of all the parts, in order."""
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        return Trials(*map(np.concatenate, columns))

    def __getitem__(self, rows: NDArray[Any]) -> Trials:
        return Trials(*(column[rows] for column in vars(self).values()))


class PanelBacktest:
    """The forecasts that a Panel would have made at each origin, and their scores."""

    def __init__(self, settings: Settings, whole: Learnt, trials: Trials) -> None:
        ranks = np.zeros(len(whole.keys), np.int64)
        ranks[whole.live] = np.arange(len(whole.live))
        self._settings, self._whole = settings, whole
        self._trials = trials[np.argsort(ranks[trials.series], kind="stable")]

    @cached_property
    def forecasts(self) -> Any:
        """A row for each series, origin and step with a known outcome.

        The columns are the ids, `origin`, the time, `ahead`, the target, `mean`, the quantiles and
        `naive`.
        """
        settings, whole, trials = self._settings, self._whole, self._trials
        tables = whole.tables
        return tables.frame(
            {
                **whole.id_columns(settings, trials.series),
                "origin": tables.times(settings.time, trials.origins, whole.clock),
                settings.time: tables.times(settings.time, trials.instants, whole.clock),
                "ahead": trials.steps,
                settings.target: trials.outcomes,
                **dict(zip(settings.value_names, trials.values.T, strict=True)),
                "naive": trials.naive[:, 0],
            }
        )

    def _scores(self, groups: Integers) -> Floats:
        """The scores, in an array by group, model and kind of score."""
        trials, levels = self._trials, np.array(self._settings.levels)
        scores = np.array([NormalDist().inv_cdf(level) for level in levels])
        naive = trials.naive[:, :1] + trials.naive[:, 1:] * np.append(0, scores)

        def ratio(above: Floats, below: Floats) -> Floats:
            known = ~np.isnan(above)
            top, bottom = (np.bincount(groups, np.where(known, x, 0)) for x in (above, below))
            return top / np.where(bottom > 0, bottom, np.nan)

        ones, sizes, found = np.ones(len(groups)), np.abs(trials.outcomes), []
        for values in trials.values, naive:
            errors = values - trials.outcomes[:, np.newaxis]
            point, quantiles = errors[:, 0], errors[:, 1:]
            inside = (quantiles.min(axis=1) <= 0) & (quantiles.max(axis=1) >= 0)
            found.append(
                [
                    np.bincount(groups),
                    ratio(np.abs(point) / trials.units, ones),
                    ratio(np.abs(point), sizes),
                    ratio(point, sizes),
                    ratio(2 * (quantiles * ((quantiles > 0) - levels)).mean(axis=1), sizes),
                    ratio(inside * (1 if len(levels) > 1 else np.nan), ones),
                ]
            )
        return np.array(found).transpose(2, 0, 1)

    def scores(self, by: Any = None) -> Any:
        """A frame with a row for us and one for seasonal naive, in all or in each group.

        `by` is "series", "step", "origin", an id column or a trait, or a list of those. `mase` and
        `wape` are of the mean's absolute error, `bias` is the summed error over the summed size,
        `pinball` is twice the quantiles' loss over that size, and `coverage` is the share of rows
        between the outermost quantiles.
        """
        settings, whole, trials = self._settings, self._whole, self._trials
        asked = listed(by)
        own = (*settings.ids, *whole.traits)
        by_rows = {"step": trials.steps, "origin": trials.origins}
        timed = [name for name in by_rows if name in asked and name not in own]
        names: list[Any] = []
        for name in asked:
            names += settings.ids if name == "series" and name not in own else [name]
        names = [name for name in dict.fromkeys(names) if name not in timed]
        settings.check_free(["model", *SCORES], names)
        groups = groups_of(settings, whole, range(len(whole.keys)), names)
        numbers = np.zeros(len(whole.keys), np.int64)
        for number, places in enumerate(groups.values()):
            numbers[places] = number
        codes = numbers[trials.series]
        for name in timed:
            values, ranks = np.unique(by_rows[name], return_inverse=True)
            codes = codes * len(values) + ranks
        _, firsts, codes = np.unique(codes, return_index=True, return_inverse=True)

        tables, rows, keys = whole.tables, np.repeat(firsts, len(MODELS)), list(groups)
        columns: dict[Any, Any] = {
            name: tables.labels(name, [key[at] for key in keys], numbers[trials.series[rows]])
            for at, name in enumerate(names)
        }
        if "origin" in timed:
            columns["origin"] = tables.times(settings.time, trials.origins[rows], whole.clock)
        if "step" in timed:
            columns["ahead"] = trials.steps[rows]
        columns["model"] = tables.labels("", MODELS, np.arange(len(rows)) % len(MODELS))
        columns |= zip(SCORES, self._scores(codes).reshape(len(rows), -1).T, strict=True)
        return tables.frame(columns | {"rows": columns["rows"].astype(np.int64)})

    def plot(self, count: int = 3) -> Figure:
        """Draws the `count` series that beat seasonal naive most, beside those that do so least."""
        from analogon._plots.panel import Drawn, best_and_worst

        count, trials, whole = read_count(count, "count", 1, 20), self._trials, self._whole
        series, groups = np.unique(trials.series, return_inverse=True)
        ours, naive = (
            np.bincount(groups, np.abs(values[:, 0] - trials.outcomes))
            for values in (trials.values, trials.naive)
        )
        # Where seasonal naive makes no error, a hundredth of our own error serves as the scale.
        ratios = ours / np.maximum(naive, ours / 100 + np.finfo(float).tiny)
        order = np.argsort(ratios, kind="stable")

        def drawn(place: int) -> Drawn:
            own, timeline = trials[groups == place], whole.core.timeline(int(series[place]))
            instants, _, rows = timeline.latest(timeline.end())
            first, last = np.searchsorted(instants, [own.origins[0], own.instants.max()])
            shown = slice(max(first - max(last - first, 36), 0), last + 1)
            name = printable(name_of(whole.keys[series[place]]))
            return Drawn(
                f"{name}: {ratios[place]:.2f} of seasonal naive's error",
                (
                    whole.clock.array(instants[shown]),
                    whole.core.recall(int(series[place]), rows[shown])[:, 0],
                ),
                [
                    (whole.clock.array(own.instants[at]), own.values[at])
                    for at in (own.origins == origin for origin in np.unique(own.origins))
                ],
            )

        best = order[: min(count, (len(order) + 1) // 2)]
        worst = order[len(best) :][::-1][:count]
        return best_and_worst([*map(drawn, best)], [*map(drawn, worst)])

    def __repr__(self) -> str:
        trials = self._trials
        found = self._scores(np.zeros(len(trials.series), np.int64))[0]
        lines = [
            f"{len(trials.series):,} forecasts of {len(np.unique(trials.series)):,} series, from "
            f"{len(np.unique(trials.origins))} origins.",
            f"{'':14}" + "".join(f"{name:>10}" for name in SCORES[1:]),
        ]
        for model, scores in zip(MODELS, found, strict=True):
            lines.append(f"{model:14}" + "".join(f"{score:10.3f}" for score in scores[1:]))
        return "\n".join(lines)
