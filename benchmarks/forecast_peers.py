"""The errors of the peers on the business series, kept in business_peers.csv.

Each is the mean squared error on the second half. AutoARIMA and AutoETS are fitted on the first
half (seasonal up to 12 and 24 rows), and compete one step ahead only; ridge and boosting are
refitted four times. Running this file computes the rows that the table lacks, which takes some
minutes for all of them.
"""

import warnings
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import RegressorMixin
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from statsforecast.models import AutoARIMA, AutoETS

from business_series import business_series

TABLE = Path(__file__).with_name("business_peers.csv")
Floats = NDArray[np.float64]


def _cycles_back(season: int, step: int) -> int:
    return -(-step // season) * season


def _on_lags(model: RegressorMixin, y: Floats, season: int, step: int) -> Floats:
    """Forecasts of the second half: the change, from the last value and the lags relative to it."""
    half = len(y) // 2
    back = _cycles_back(season, step)
    lags = {*range(step + 1, step + min(24, half // 6)), back - 1, back, back + 1, back + season}
    lags = sorted(lag for lag in lags if step < lag <= half // 2)
    rows = np.arange(lags[-1], len(y))
    last = y[rows - step]
    features = np.column_stack([last, *(y[rows - lag] - last for lag in lags)])
    forecasts = np.empty(len(y))
    for block in np.array_split(np.arange(half, len(y)), 4):
        seen = rows <= block[0] - step
        model.fit(features[seen], (y[rows] - last)[seen])
        forecasts[block] = y[block - step] + model.predict(features[block - lags[-1]])
    return forecasts[half:]


def _forecasts(y: Floats, season: int, step: int) -> Iterator[tuple[str, Floats]]:
    half = len(y) // 2
    ridge = make_pipeline(StandardScaler(), RidgeCV(np.logspace(-3, 3, 13)))
    yield "ridge", _on_lags(ridge, y, season, step)
    boosting = HistGradientBoostingRegressor(min_samples_leaf=min(20, half // 10), random_state=0)
    yield "boosting", _on_lags(boosting, y, season, step)
    yield "naive", np.roll(y, step)[half:]
    yield "seasonal_naive", np.roll(y, _cycles_back(season, step))[half:]
    if step > 1:
        return
    for name, peer, longest in (("auto_arima", AutoARIMA, 12), ("auto_ets", AutoETS, 24)):
        model = peer(season_length=season if season <= longest else 1).fit(y[:half])
        yield name, model.forward(y, h=1, fitted=True)["fitted"][half:]


def main() -> None:
    warnings.simplefilter("ignore")  # the peers report every candidate that fails to converge
    table = pd.read_csv(TABLE).to_dict("records") if TABLE.exists() else []
    for step, series in list(product((1, 12), business_series()))[len(table) :]:
        outcomes = series.values[len(series.values) // 2 :]
        errors = {
            name: np.mean((forecasts - outcomes) ** 2)
            for name, forecasts in _forecasts(series.values, series.season, step)
        }
        best = np.nanmin(list(errors.values()))
        table.append({"series": series.name, "step": step, "best": best, **errors})
        pd.DataFrame(table).to_csv(TABLE, index=False, float_format="%.6g")


if __name__ == "__main__":
    main()
