"""The default Portfolio on simulated markets in which nothing can be earned."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

import analogon as an
from harness import Row, main

SHAPE = (750, 20)


def over_buy_and_hold(results: list[an.Backtest]) -> float:
    return np.median([each.final_wealth / each.yardsticks["buy_and_hold"] for each in results])


def significant(results: list[an.Backtest]) -> float:
    return 100 * np.mean([each.p_value < 0.05 for each in results])


def rows(data: Path) -> Iterator[Row]:
    noise = [np.exp(np.random.default_rng(seed).normal(0.0002, 0.02, SHAPE)) for seed in range(300)]
    for name, fee in ("a fee of 0.05%", 0.0005), ("no fee", 0):
        results = [an.Portfolio(fee=fee).run(relatives=x) for x in noise]
        yield Row(f"Noise, {name}: wealth", round(over_buy_and_hold(results), 3), unit="")
        yield Row(f"Noise, {name}: p under 0.05", round(significant(results), 1), unit="%")
    random = np.random.default_rng(0)
    bounces = [x * np.exp(np.diff(random.normal(0, 0.01, (751, 20)), axis=0)) for x in noise[:60]]
    for delay in 0, 1:
        results = [an.Portfolio(delay=delay).run(relatives=x) for x in bounces]
        job = f"Bid-ask bounce, no fee, `delay={delay}`"
        yield Row(f"{job}: wealth", round(over_buy_and_hold(results), 3), unit="")
        yield Row(f"{job}: p under 0.05", round(significant(results), 1), unit="%")


if __name__ == "__main__":
    main(rows)
