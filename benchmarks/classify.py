"""The Classifier's accuracy on five real streams, and its step from Python, beside its peers."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyppmd
from river import forest, linear_model, preprocessing, tree

import analogon as an
from analogon.adapters.river import Classifier as RiverClassifier
from harness import Row, main, seconds

PRESETS = ("auto", "fast")


def scaled_logistic() -> Any:
    return preprocessing.StandardScaler() | linear_model.LogisticRegression()


PEERS = {
    "logistic regression": scaled_logistic,
    "adaptive Hoeffding tree": lambda: tree.HoeffdingAdaptiveTreeClassifier(seed=0),
    "adaptive random forest": lambda: forest.ARFClassifier(seed=0),
}


def with_last_labels(y: pd.Series, X: pd.DataFrame | None) -> list[dict[Any, float]]:
    """A peer's rows: the inputs and the last three labels."""
    lags = pd.DataFrame({f"label {lag}": y.shift(lag, fill_value=0) for lag in (1, 2, 3)})
    return pd.concat([X, lags], axis=1).astype(float).to_dict("records")


def river_error(model: Any, rows: list[Any], labels: list[Any]) -> float:
    wrong = 0
    for x, y in zip(rows, labels, strict=True):
        wrong += model.predict_one(x) != y
        model.learn_one(x, y)
    return wrong / len(labels)


def errors(data: Path) -> Iterator[Row]:
    for name, target, inputs in [
        ("elec2", "class", True),
        ("nebraska_rain", "target", True),
        ("england_rain", "wet", False),
    ]:
        frame = pd.read_csv(data / f"{name}.csv")
        y, X = frame[target], frame.drop(columns=target) if inputs else None
        given, labels = with_last_labels(y, X), y.astype(bool).tolist()
        best, peer = min((river_error(make(), given, labels), n) for n, make in PEERS.items())
        for experts in PRESETS:
            error = an.Classifier(experts=experts).run(y, X).error_rate
            yield Row(f"{name}, {experts}, error rate", error, f"river {peer}", best, unit="")


def code_lengths(data: Path) -> Iterator[Row]:
    for name in ("alice_letters", "dna_ebv"):
        y = pd.read_csv(data / f"{name}.csv").iloc[:, 0]
        text = "".join(y).encode()
        size, order = min((len(pyppmd.compress(text, max_order=k)), k) for k in range(2, 17))
        for experts in PRESETS:
            bits = an.Classifier(set(y), experts=experts).run(y).log_loss / np.log(2)
            peer = f"PPMd, order {order}"
            yield Row(f"{name}, {experts}", bits, peer, 8 * size / len(y), unit="bits")


def steps(data: Path) -> Iterator[Row]:
    frame = pd.read_csv(data / "elec2.csv")
    y, X = frame["class"], frame.drop(columns="class")
    labels, dicts, lagged = y.astype(bool).tolist(), X.to_dict("records"), with_last_labels(y, X)

    def ours(experts: str, rows: list[Any]) -> float:
        def loop() -> None:
            model = an.Classifier(experts=experts)
            for x, label in zip(rows, labels, strict=True):
                model.predict(x)
                model.update(label, x)

        return seconds(loop, 3) / len(y)

    def rivers(make: Callable[[], Any], rows: list[Any], repeats: int = 3) -> float:
        return seconds(lambda: river_error(make(), rows, labels[: len(rows)]), repeats) / len(rows)

    job, peer = "Classifier, fast, predict and update", "river scaler and logistic regression"
    theirs, fast = rivers(scaled_logistic, lagged), ours("fast", dicts)
    yield Row(f"{job}, dicts", fast, peer, theirs)
    yield Row(f"{job}, arrays", ours("fast", list(X.to_numpy().copy())), peer, theirs)
    adapted = rivers(lambda: RiverClassifier(experts="fast"), dicts)
    yield Row(f"{job}, river adapter", adapted, peer, theirs)
    bare = rivers(linear_model.LogisticRegression, lagged)
    yield Row(f"{job}, dicts", fast, "river logistic regression, no scaler", bare)
    theirs = rivers(PEERS["adaptive random forest"], lagged[:3000], 1)
    job, peer = "Classifier, auto, predict and update, dicts", "river adaptive random forest"
    yield Row(job, ours("auto", dicts), peer, theirs)


def rows(data: Path) -> Iterator[Row]:
    yield from steps(data)
    yield from code_lengths(data)
    yield from errors(data)


if __name__ == "__main__":
    main(rows)
