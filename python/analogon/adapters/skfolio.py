"""`analogon.Portfolio` as a skfolio optimizer. It needs the `skfolio` extra."""

import copy
import warnings
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.utils.validation import validate_data

from analogon._arguments import Grids, Weights
from analogon._data.errors import InputError
from analogon._data.inputs import Floats
from analogon._extras import require
from analogon._portfolio.arguments import checked_fee
from analogon._portfolio.model import Portfolio
from analogon.rules import Rule

__all__ = ["PortfolioOptimizer"]

_Base: Any = require("skfolio.optimization", "skfolio").BaseOptimization
pd: Any = require("pandas", "skfolio")
_SHARED = ("experts", "max_weight", "rule", "semi_log", "max_move", "max_history", "n_jobs")
_DUST = 1e-6  # how far below 0 other solvers leave a weight


class PortfolioOptimizer(_Base):  # type: ignore[misc]
    """The weights that `analogon.Portfolio` would hold in the period after the given returns.

    They are meant for that one period: use `online_predict`, or `WalkForward`, with `test_size=1`.

    `transaction_costs` is the fee, for all assets or for each. The trade is judged from
    `previous_weights` if there are any. `portfolio_params`, `fallback` and `raise_on_failure` are
    skfolio's; the other arguments are those of `analogon.Portfolio`.

    An asset that `active_mask` marks as inactive in the last row gets no weight. One that only
    lacks its last return keeps its previous weight, and gets no more.

    Attributes:
        weights_: (assets,)
        model_: The fitted `analogon.Portfolio`.
    """

    _settings: dict[str, Any]  # those of model_
    __metadata_request__fit: ClassVar[dict[str, bool]] = {"active_mask": True}
    __metadata_request__partial_fit: ClassVar[dict[str, bool]] = {"active_mask": True}

    def __init__(
        self,
        experts: Grids = "auto",
        *,
        transaction_costs: float | Sequence[float] | Mapping[str, float] = 0.0,
        max_weight: float | None = None,
        rule: Rule | None = None,
        semi_log: bool = False,
        max_move: float = 10.0,
        max_history: int | None = None,
        n_jobs: int | None = None,
        previous_weights: Weights = None,
        portfolio_params: dict[str, Any] | None = None,
        fallback: object = None,
        raise_on_failure: bool = True,
    ) -> None:
        super().__init__(
            portfolio_params=portfolio_params,
            fallback=fallback,
            previous_weights=previous_weights,
            raise_on_failure=raise_on_failure,
        )
        self.experts = experts
        self.transaction_costs = transaction_costs
        self.max_weight = max_weight
        self.rule = rule
        self.semi_log = semi_log
        self.max_move = max_move
        self.max_history = max_history
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: None = None, active_mask: Any = None) -> Self:
        """Learns simple returns, a row per period and a column per asset. NaN means no quote."""
        self.__dict__.pop("model_", None)
        self.weights_: Floats | None = self._weights(self._learn(X, active_mask))
        return self

    def partial_fit(self, X: Any, y: None = None, active_mask: Any = None) -> Self:
        """Learns later returns. If a parameter has changed, the earlier ones are learnt again.

        If it refuses them, a `fallback` estimator is fitted to the earlier returns and these.
        """
        if not hasattr(self, "model_"):
            return self.fit(X, y, active_mask=active_mask)
        self.error_: str | None = None
        self.fallback_ = self.fallback_chain_ = active = None
        try:
            active = self._learn(X, active_mask)
            self.weights_ = self._weights(active)
        except ValueError as error:
            self._fall_back(X if active is None else None, error)
        return self

    def _fall_back(self, unlearnt: Any, error: ValueError) -> None:
        """What skfolio does when `fit` fails."""
        try:
            if self.fallback is None:
                raise error
            seen = self._history() if unlearnt is None else self._with_history(unlearnt)
            self._run_fallback_chain(seen, None, primary_error=error)
        except Exception as last:
            self.error_ = str(last)
            if self.raise_on_failure:
                raise
            warnings.warn(f"partial_fit failed, so weights_ is None: {last}", stacklevel=3)
            self.weights_ = None

    def _learn(self, X: Any, active_mask: Any) -> Any:
        """Returns which assets are active in the last row."""
        first = not hasattr(self, "model_")
        returns = validate_data(self, X, reset=first, ensure_all_finite="allow-nan")
        active = np.ones(returns.shape, bool)
        if active_mask is not None:
            active = np.asarray(active_mask, bool)
            if active.shape != returns.shape:
                raise InputError("active_mask", f"has shape {active.shape}; give {returns.shape}")
            X = (
                X.where(active)
                if isinstance(X, pd.DataFrame)
                else np.where(active, returns, np.nan)
            )
        settings: dict[str, Any] = {name: getattr(self, name) for name in _SHARED}
        settings["fee"] = self._fee()
        if not first and settings == self._settings:
            model = self.model_
        else:
            model = Portfolio(**settings)
            if not first:
                model.run(returns=self._history())
        model.run(returns=X)
        self.model_: Portfolio = model
        self._settings = copy.deepcopy(settings)
        return active[-1]

    def _fee(self) -> float | list[float]:
        costs = self._clean_input(
            self.transaction_costs, self.n_features_in_, 0, "transaction_costs"
        )
        fees = [checked_fee(cost, "transaction_costs") for cost in np.ravel(costs).tolist()]
        return fees if np.ndim(costs) else fees[0]

    def _previous(self) -> Floats | None:
        if self.previous_weights is None:
            return None
        held: Floats = self._clean_previous_weights(self.n_features_in_)
        if not held.min() >= -_DUST:
            raise InputError("previous_weights", f"holds {held.min():g}; there are no shorts")
        return np.maximum(held, 0)

    def _weights(self, active: Any) -> Floats:
        """The model's own position in a halted asset is frozen, but the caller does not hold it."""
        model, held = self.model_, self._previous()
        trading = np.array([model._live.trading(place) for place in range(len(active))])
        if held is not None:
            held = held * active
        elif not trading.all():
            held = np.asarray(model.holdings).ravel() * trading
        return np.where(active, np.asarray(model.predict(held)).ravel(), 0.0)

    def _history(self) -> Any:
        """The returns that the model keeps, with their names and dates."""
        model = self.model_
        rows = np.arange(model._live.first_row, model.n_rows)
        times = model._timeline.times_of(rows) if model._timeline else [None]
        names = model._known.names
        if names is None:
            return model._recall(rows)
        dated = all(isinstance(time, datetime) for time in times)
        return pd.DataFrame(model._recall(rows), times if dated else None, list(names))

    def _with_history(self, X: Any) -> Any:
        history = self._history()
        if isinstance(history, pd.DataFrame) and isinstance(X, pd.DataFrame):
            return pd.concat([history, X])
        return np.vstack([history, X])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
