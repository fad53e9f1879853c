"""What the river and sktime adapters add to the Forecaster's own time."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import analogon as an
from analogon.adapters import river
from analogon.adapters.sktime import AnalogonForecaster
from harness import Row, main, seconds

ROWS = 3000


def rows(data: Path) -> Iterator[Row]:
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(ROWS, 5)), pd.date_range("2000", periods=ROWS), list("abcde"))
    y = np.sin(np.arange(ROWS)) + X["a"]
    stream = list(zip(X.to_dict("records"), y.tolist(), strict=True))

    def each_row(make: Callable, step: Callable) -> float:
        def work() -> None:
            model = make("fast")
            for x, outcome in stream:
                step(model, x, outcome)

        return seconds(work, 3) / ROWS

    yield Row(
        'river forecaster, `"fast"`: forecast(1) and learn_one',
        each_row(river.Forecaster, lambda m, x, y: (m.forecast(1), m.learn_one(y))),
        "Forecaster",
        each_row(an.Forecaster, lambda m, x, y: (m.predict(), m.update(y))),
    )
    yield Row(
        'river regressor, `"fast"`, 5 features: predict_one and learn_one',
        each_row(river.Regressor, lambda m, x, y: (m.predict_one(x), m.learn_one(x, y))),
        "Forecaster",
        each_row(an.Forecaster, lambda m, x, y: (m.predict(x), m.update(y, x))),
    )
    plain = an.Forecaster(horizon=12, quantiles=AnalogonForecaster().quantiles)
    for past in y[:300], y:
        yield Row(
            f"sktime: fit {len(past):,} rows and predict 12",
            seconds(lambda past=past: AnalogonForecaster().fit(past, fh=range(1, 13)).predict(), 2),
            "Forecaster",
            seconds(lambda past=past: plain.fit(past).forecast(), 2),
        )


if __name__ == "__main__":
    main(rows)
