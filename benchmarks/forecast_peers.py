"""The one-step errors of the peers on the business series, kept in business_peers.csv.

Each is the mean squared error on the second half. AutoARIMA and AutoETS are fitted on the first
half (seasonal up to 12 and 24 rows); ridge and boosting are refitted four times. Running this file
computes the rows that the table lacks, which takes some minutes for all of them.
"""

import warnings
from collections.abc import Iterator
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


def _on_lags(model: RegressorMixin, y: Floats, season: int) -> Floats:
    """Forecasts of the second half: the change, from the last value and the lags relative to it."""
    half = len(y) // 2
    lags = {*range(2, min(24, half // 6) + 1), season - 1, season, season + 1, 2 * season}
    lags = sorted(lag for lag in lags if 1 < lag <= half // 2)
    rows = np.arange(lags[-1], len(y))
    last = y[rows - 1]
    features = np.column_stack([last, *(y[rows - lag] - last for lag in lags)])
    forecasts = np.empty(len(y))
    for block in np.array_split(np.arange(half, len(y)), 4):
        seen = rows < block[0]
        model.fit(features[seen], (y[rows] - last)[seen])
        forecasts[block] = y[block - 1] + model.predict(features[block - lags[-1]])
    return forecasts[half:]


def _forecasts(y: Floats, season: int) -> Iterator[tuple[str, Floats]]:
    half = len(y) // 2
    ridge = make_pipeline(StandardScaler(), RidgeCV(np.logspace(-3, 3, 13)))
    yield "ridge", _on_lags(ridge, y, season)
    boosting = HistGradientBoostingRegressor(min_samples_leaf=min(20, half // 10), random_state=0)
    yield "boosting", _on_lags(boosting, y, season)
    yield "naive", y[half - 1 : -1]
    yield "seasonal_naive", y[half - season : -season]
    for name, peer, longest in (("auto_arima", AutoARIMA, 12), ("auto_ets", AutoETS, 24)):
        model = peer(season_length=season if season <= longest else 1).fit(y[:half])
        yield name, model.forward(y, h=1, fitted=True)["fitted"][half:]


def main() -> None:
    warnings.simplefilter("ignore")  # the peers report every candidate that fails to converge
    table = pd.read_csv(TABLE).to_dict("records") if TABLE.exists() else []
    for series in business_series()[len(table) :]:
        outcomes = series.values[len(series.values) // 2 :]
        errors = {
            name: np.mean((forecasts - outcomes) ** 2)
            for name, forecasts in _forecasts(series.values, series.season)
        }
        table.append({"series": series.name, "best": np.nanmin(list(errors.values())), **errors})
        pd.DataFrame(table).to_csv(TABLE, index=False, float_format="%.6g")


if __name__ == "__main__":
    main()
