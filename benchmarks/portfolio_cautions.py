"""The default Portfolio's evidence and cautions, on none of the six standard markets."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.signal import lfilter
from skfolio.datasets import load_factors_dataset, load_sp500_dataset

import analogon as an
from harness import Row, main

CANDIDATES = ((1.0,), (0.5, 1.0), (1.0, 2.0), (0.5, 1.0, 2.0))
FEES = (0.001, 0.0025)
SHAPE = (2500, 20)


def simulated(seed: int) -> dict[str, np.ndarray]:
    """Relatives of six kinds of market, with a common factor and daily moves of about 2%."""
    random = np.random.default_rng(seed)
    noise, other = random.standard_t(5, (2, *SHAPE)) / np.sqrt(5 / 3)

    def lasting(keep: float) -> np.ndarray:
        return lfilter([np.sqrt(1 - keep**2)], [1, -keep], other, axis=0)

    def changes(levels: np.ndarray) -> np.ndarray:
        return np.diff(levels, axis=0, prepend=0)

    extras = {
        "noise": 0,
        "bid-ask bounce": 0.005 * changes(other),
        "slow reversal": 0.02 * changes(lasting(0.9)),
        "momentum": 0.002 * lasting(0.95),
        "fixed drifts": 0.0004 * other[0],
        "one asset leads": 0.002 * np.roll(noise[:, :1], 1, axis=0) * other[0],
    }
    common = 0.01 * random.normal(size=(SHAPE[0], 1)) + 0.016 * noise
    return {kind: np.exp(common + extra) for kind, extra in extras.items()}


def markets() -> dict[str, list[np.ndarray]]:
    draws = [simulated(seed) for seed in range(4)]
    found = {kind: [draw[kind] for draw in draws] for kind in draws[0]}
    stocks = load_sp500_dataset()
    real = {f"stocks from {y}": stocks[f"{y}" : f"{y + 10}"] for y in (1990, 2001, 2012)}
    for name, prices in (real | {"factor funds": load_factors_dataset()}).items():
        found[name] = [1 + prices.pct_change().to_numpy()[1:]]
    return found


def log_wealth(relatives: np.ndarray, fee: float, **changes: object) -> float:
    model = an.Portfolio(fee=fee)
    model._grids[1:] = [replace(grid, **changes) for grid in model._grids[1:]]
    return np.log(model.run(relatives=relatives).final_wealth)


def evidence(data: Path) -> Iterator[Row]:
    """Wealth over buy-and-hold's, beside that of the same experts with every view believed."""
    draws = [simulated(seed) for seed in range(4, 10)]
    for kind in draws[0]:
        tables = [draw[kind] for draw in draws]
        ours, theirs = (
            np.exp(
                np.mean(
                    [
                        log_wealth(x, FEES[0], **changes) - np.log(x.prod(axis=0).mean())
                        for x in tables
                    ]
                )
            )
            for changes in ({}, {"credence": 1.0})
        )
        yield Row(kind.capitalize(), round(ours, 2), "Without evidence", round(theirs, 2), unit="")


def rows(data: Path) -> Iterator[Row]:
    shortfalls = {}
    for kind, tables in markets().items():
        for fee in FEES:
            means = np.array(
                [np.mean([log_wealth(x, fee, cautions=c) for x in tables]) for c in CANDIDATES]
            )
            shortfalls[f"{kind}, {fee:.2%}"] = means.max() - means
    for place, cautions in enumerate(CANDIDATES):
        worst = max(shortfalls, key=lambda case: shortfalls[case][place])
        job = f"Cautions {', '.join(f'{c:g}' for c in cautions)}: {worst}"
        yield Row(job, round(shortfalls[worst][place], 2), unit="")


if __name__ == "__main__":
    main(rows)
