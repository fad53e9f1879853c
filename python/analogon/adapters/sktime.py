"""`analogon.Forecaster` as a sktime forecaster. It needs the `sktime` extra."""

from typing import Any, ClassVar, Self

import numpy as np

from analogon._arguments import Experts, HolidaySource, Limits, Names, Numbers
from analogon._data.errors import InputError
from analogon._data.inputs import Integers
from analogon._data.timeline import Timeline
from analogon._data.timestamps import INTEGERS, read_timestamps
from analogon._extras import require
from analogon._forecaster.model import Forecaster
from analogon.rules import Rule

__all__ = ["AnalogonForecaster"]

_Base: Any = require("sktime.forecasting.base", "sktime").BaseForecaster
pd = require("pandas", "sktime")
_EPOCH = pd.Timestamp("1970")


def _covering(X: Any, index: Any) -> Any:
    if len(lacking := index[~index.isin(X.index)]):
        raise InputError("X", f"has no row for {lacking[0]}; give one, with NaN where unknown")
    return X


def _dated(data: Any) -> Any:
    """The model takes no durations, so they become the dates that long after 1970 began."""
    if data is None or not isinstance(data.index, pd.TimedeltaIndex):
        return data
    return data.set_axis(_EPOCH + data.index)


class AnalogonForecaster(_Base):  # type: ignore[misc]
    """Forecasts a series from its past and from exogenous data, with nothing to tune.

    The arguments are those of `analogon.Forecaster`. A model learns for one horizon and one set of
    quantiles: the `fh` of `fit`, and `quantiles`. Any others are answered too, at the cost of a
    fit. In-sample predictions are one step ahead, each from the rows before it alone. `update`
    always learns its rows, whatever `update_params` says.

    Attributes:
        model_: The fitted `analogon.Forecaster`.

    Examples
    --------
    >>> from sktime.datasets import load_airline
    >>> from analogon.adapters.sktime import AnalogonForecaster
    >>> AnalogonForecaster().fit(load_airline(), fh=[1, 2, 3]).predict().shape
    (3,)
    """

    _tags: ClassVar[dict[str, Any]] = {
        "authors": "analogon",
        "maintainers": "analogon",
        "requires-fh-in-fit": False,
        "capability:missing_values": True,
        "capability:pred_int": True,
        "capability:update": True,
        "capability:categorical_in_X": False,
        "X-y-must-have-same-index": False,
    }

    def __init__(
        self,
        experts: Experts = "auto",
        rule: Rule | None = None,
        season: Numbers = None,
        quantiles: Numbers = (0.05, 0.95),
        past_only: Names = None,
        max_history: int | None = None,
        holidays: HolidaySource = None,
        bounds: Limits = None,
    ) -> None:
        self.experts = experts
        self.rule = rule
        self.season = season
        self.quantiles = quantiles
        self.past_only = past_only
        self.max_history = max_history
        self.holidays = holidays
        self.bounds = bounds
        super().__init__()

    def _new_model(self, horizon: int, quantiles: Numbers) -> Forecaster:
        names = ("season", "past_only", "max_history", "holidays", "bounds")
        options = {name: getattr(self, name) for name in names}
        return Forecaster(self.experts, self.rule, horizon=horizon, quantiles=quantiles, **options)

    def _rows(self, y: Any, X: Any) -> dict[str, Any]:
        """The arguments of `fit` and `run` for the rows of y."""
        inputs = None if X is None else _covering(X, y.index[y.notna()]).reindex(y.index)
        return {"y": y, "X": inputs, "time": y.index}

    @property
    def _in_durations(self) -> bool:
        return isinstance(self.cutoff, pd.TimedeltaIndex)

    @property
    def _end(self) -> Any:
        """The cutoff, as the model knows it."""
        return pd.Index([_EPOCH + self.cutoff[0]]) if self._in_durations else self.cutoff

    def _dated_horizon(self, fh: Any, y: Any) -> Any:
        """sktime cannot add steps to a duration. A step is the shortest gap between two rows."""
        if not self._in_durations:
            return fh
        step = pd.Series(y.index).diff().min() if len(y) > 1 else self.cutoff.freq
        if step is None:
            raise InputError("y", "has one row, and its index has no freq; give one, or more rows")
        offsets = fh.to_pandas()
        if not isinstance(offsets, pd.TimedeltaIndex):
            offsets = offsets * pd.Timedelta(step)
        freq = pd.tseries.frequencies.to_offset(step)
        return type(fh)(self._end[0] + offsets, is_relative=False, freq=freq)

    def _until_cutoff(self, y: Any) -> Any:
        """sktime may set the cutoff back, and what follows it must not be seen."""
        return y.reindex(y.index[y.index < self._end[0]].append(self._end))

    def _steps(self, fh: Any, y: Any) -> tuple[Integers, Any]:
        """The model's step for each of fh, and the index of its periods up to the last of them.

        sktime counts steps of the index's frequency. The model's calendar may be another, as where
        daily periods leave out the weekends, or years go up in fives.
        """
        steps = np.array(fh.to_relative(self._end).to_numpy())
        ahead, count = steps > 0, max(1, int(steps.max()))
        past = read_timestamps(self._until_cutoff(y).index)
        coming = Timeline.following(past, 7 * min(count, 10_000)) if ahead.any() else None
        if coming is not None:
            wanted = read_timestamps(fh.to_absolute_index(self._end)[ahead]).instants
            if wanted.max() <= coming[-1] and (past.clock == INTEGERS or {*wanted} <= {*coming}):
                steps[ahead] = np.searchsorted(coming, wanted) + 1
                return steps, past.clock.in_kind(coming[: steps.max()], pd)
        periods = type(fh)(np.arange(1, count + 1), is_relative=True, freq=fh.freq)
        return steps, periods.to_absolute_index(self._end)

    def _fit(self, y: Any, X: Any, fh: Any) -> Self:
        if self._in_durations and self.holidays:
            raise InputError("holidays", "needs dates, and the index of y holds durations")
        y, X = _dated(y), _dated(X)
        horizon = 1 if fh is None else len(self._steps(self._dated_horizon(fh, y), y)[1])
        self.model_ = self._new_model(horizon, self.quantiles).fit(**self._rows(y, X))
        self._outcomes, self._inputs = y.copy(), None if X is None else X.copy()
        self._learnt_until = y.index[-1]
        return self

    def _update(self, y: Any, X: Any = None, update_params: bool = True) -> Self:
        outcomes, inputs = _dated(y).combine_first(self._outcomes), self._inputs
        if X is not None and inputs is not None:
            # A past_only that is given by position refers to the columns in the order of fit.
            inputs = _dated(X).combine_first(inputs)[inputs.columns.union(X.columns, sort=False)]
        known = self._until_cutoff(outcomes)
        before = self._outcomes.loc[: self._learnt_until]
        old, new = self._rows(before, self._inputs), self._rows(known[: len(before)], inputs)
        if all(old[part] is None or old[part].equals(new[part]) for part in ("y", "X")):
            self.model_.run(**self._rows(known.iloc[len(before) :], inputs))
        else:  # the past was revised
            self.model_.fit(**self._rows(known, inputs))
        self._outcomes, self._inputs, self._learnt_until = outcomes, inputs, known.index[-1]
        return self

    def _forecast(self, fh: Any, X: Any, levels: tuple[float, ...] | None) -> Any:
        """A frame with a row for each step of fh: the mean, then the quantiles."""
        fh, X = self._dated_horizon(fh, self._outcomes), _dated(X)
        steps, periods = self._steps(fh, self._outcomes)
        index = fh.to_absolute_index(self._end)
        model, ahead = self.model_, steps > 0
        horizon = len(periods)
        table = np.full((len(steps), 1 + len(levels or ())), np.nan)
        current = self._learnt_until == self._end[0] and levels in (None, model.quantiles)
        if not (current and ahead.all() and horizon <= model.horizon):
            model = self._new_model(horizon, levels)
            rows = self._rows(self._until_cutoff(self._outcomes), self._inputs)
            if ahead.all():
                model.fit(**rows)
            else:  # the first row has nothing before it
                run = model.run(**rows)
                past = pd.concat([run.predictions, run.quantiles()], axis=1).iloc[1:]
                table[~ahead] = past.reindex(index[~ahead])
        if ahead.any():
            coming = None
            if X is not None and self._inputs is not None:
                coming = _covering(X, index[ahead]).reindex(periods).reset_index(drop=True)
            forecast = model.forecast(coming, horizon=horizon)
            found = np.column_stack([forecast.mean, forecast.quantiles])
            table[ahead] = found[steps[ahead] - 1, : table.shape[1]]
        return pd.DataFrame(table, index - _EPOCH if self._in_durations else index)

    def _predict(self, fh: Any, X: Any) -> Any:
        return self._forecast(fh, X, None)[0].rename(self._outcomes.name)

    def _predict_quantiles(self, fh: Any, X: Any, alpha: list[float]) -> Any:
        levels = tuple(round(level, 12) for level in alpha)  # 0.5 - 0.9 / 2 is not quite 0.05
        columns = self._get_columns(method="predict_quantiles", alpha=alpha)
        return self._forecast(fh, X, levels).iloc[:, 1:].set_axis(columns, axis=1)

    @classmethod
    def get_test_params(cls, parameter_set: str = "default") -> list[dict[str, Any]]:
        """The settings with which sktime's own checks make instances."""
        return [{}, {"experts": "fast", "season": 4, "quantiles": None}]
