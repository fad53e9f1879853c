"""Late labels, words and stream regression, under river's own evaluation and beside its models."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from river import evaluate, forest, linear_model, metrics, naive_bayes, preprocessing
from river.datasets import synth

import analogon as an
from analogon.adapters.river import Classifier, Regressor
from harness import Row, main, seconds

Stream = list[tuple[dict[Any, Any], Any]]


def score(stream: Stream, model: Any, metric: Any, delay: int = 0) -> float:
    """river's delay counts the row itself."""
    late = {"delay": delay + 1} if delay else {}
    return evaluate.progressive_val_score(stream, model, metric, **late).get()


def late_labels(data: Path) -> Iterator[Row]:
    frame = pd.read_csv(data / "elec2.csv")[:8000]
    y, X = frame["class"].astype(bool), frame.drop(columns="class")
    stream = list(zip(X.to_dict("records"), y.tolist(), strict=True))
    for delay in (48, 200):
        peer = preprocessing.StandardScaler() | linear_model.LogisticRegression()
        theirs = "river logistic regression", score(stream, peer, metrics.LogLoss(), delay)
        ours = an.Classifier([False, True]).run(y, X, delay=delay).log_loss
        yield Row(f"elec2, labels {delay} rows late, log loss", ours, *theirs, unit="")
        adapted = score(stream, Classifier([False, True]), metrics.LogLoss(), delay)
        yield Row("The same through the river adapter", adapted, *theirs, unit="")


def messages(rows: int, seed: int = 0) -> Stream:
    """Bags of 5 to 25 words from 20,000 under Zipf's law, whose rates differ by class."""
    random = np.random.default_rng(seed)
    rates = np.exp(random.normal(0, 0.5, (2, 20_000))) / np.arange(1, 20_001)
    edges = (rates / rates.sum(axis=1, keepdims=True)).cumsum(axis=1)
    stream = []
    for spam in (random.random(rows) < 0.3).tolist():
        words = np.searchsorted(edges[int(spam)], random.random(random.integers(5, 26)))
        stream.append(({f"w{word}": 1 for word in words}, spam))
    return stream


def words(data: Path) -> Iterator[Row]:
    stream = messages(5000)
    for name, metric in (("accuracy", metrics.Accuracy), ("log loss", metrics.LogLoss)):
        ours = score(stream, Classifier([False, True]), metric())
        for peer in (naive_bayes.MultinomialNB(), linear_model.LogisticRegression()):
            theirs = score(stream, peer, metric())
            yield Row(f"Bags of words, {name}", ours, f"river {peer}", theirs, unit="")


def word_steps(data: Path) -> Iterator[Row]:
    stream = messages(5000)

    def step(make: Any) -> float:
        return seconds(lambda: score(stream, make(), metrics.Accuracy()), 3) / len(stream)

    peer = "river MultinomialNB", step(naive_bayes.MultinomialNB)
    yield Row("river classifier on bags of words, a step", step(Classifier), *peer)


def product(inputs: int, seed: int = 0) -> Stream:
    random = np.random.default_rng(seed)
    X = random.normal(size=(3000, inputs))
    y = X[:, 0] * X[:, 1] + 0.1 * random.normal(size=len(X))
    return [(dict(enumerate(x)), target) for x, target in zip(X.tolist(), y.tolist(), strict=True)]


def regression(data: Path) -> Iterator[Row]:
    jobs = {f"x0 x1 among {n} inputs, R²": (product(n), metrics.R2) for n in (4, 10)}
    jobs["Planes2D, MAE"] = list(synth.Planes2D(seed=0).take(3000)), metrics.MAE
    jobs["Friedman, MAE"] = list(synth.Friedman(seed=0).take(3000)), metrics.MAE
    for job, (stream, metric) in jobs.items():
        theirs = score(stream, forest.ARFRegressor(seed=0), metric())
        ours = score(stream, Regressor(), metric())
        yield Row(job, ours, "river adaptive random forest", theirs, unit="")


def rows(data: Path) -> Iterator[Row]:
    for part in (late_labels, words, regression, word_steps):
        yield from part(data)


if __name__ == "__main__":
    main(rows)
