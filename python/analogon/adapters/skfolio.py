"""`analogon.Portfolio` as a skfolio optimizer. It needs the `skfolio` extra."""

from typing import Any, Self

import numpy as np
from sklearn.utils.validation import validate_data

from analogon._extras import require
from analogon._portfolio.arguments import checked_fee
from analogon._portfolio.model import Portfolio

__all__ = ["PortfolioOptimizer"]

_Base: Any = require("skfolio.optimization", "skfolio").BaseOptimization


class PortfolioOptimizer(_Base):  # type: ignore[misc]
    """The weights that `analogon.Portfolio` would hold in the period after the given returns.

    They are meant for that one period: use `online_predict`, or `WalkForward`, with `test_size=1`.

    `transaction_costs` is the fee, one number for all assets. The trade is judged from
    `previous_weights` if there are any. `portfolio_params`, `fallback` and `raise_on_failure` are
    skfolio's; the other arguments are those of `analogon.Portfolio`.

    Attributes:
        weights_: (assets,)
        model_: The fitted `analogon.Portfolio`.
    """

    def __init__(
        self,
        experts: Any = "auto",
        *,
        transaction_costs: float = 0.0,
        max_weight: float | None = None,
        rule: Any = None,
        semi_log: bool = False,
        max_move: float = 10.0,
        max_history: int | None = None,
        n_jobs: int | None = None,
        previous_weights: Any = None,
        portfolio_params: dict[str, Any] | None = None,
        fallback: Any = None,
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

    def fit(self, X: Any, y: None = None) -> Self:
        """Learns simple returns, a row per period and a column per asset. NaN means no quote."""
        shared = ("max_weight", "rule", "semi_log", "max_move", "max_history", "n_jobs")
        settings = {name: getattr(self, name) for name in shared}
        fee = checked_fee(self.transaction_costs, "transaction_costs")
        return self._learn(Portfolio(self.experts, fee=fee, **settings), X)

    def partial_fit(self, X: Any, y: None = None) -> Self:
        """Learns later returns, and goes on from where it was."""
        return self._learn(self.model_, X) if hasattr(self, "model_") else self.fit(X)

    def _learn(self, model: Portfolio, X: Any) -> Self:
        validate_data(self, X, reset=not model.n_rows, ensure_all_finite="allow-nan")
        model.run(returns=X)
        held = None
        if self.previous_weights is not None:
            held = self._clean_previous_weights(self.n_features_in_)
            held = np.where(np.abs(held) < 1e-12, 0, held)  # other solvers leave such dust
        self.weights_ = np.asarray(model.predict(held)).ravel()
        self.model_: Portfolio = model
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
