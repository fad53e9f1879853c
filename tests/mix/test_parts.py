"""Several quantiles, and class probabilities."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import norm

import analogon as an
from support.battery import refused
from support.forecasts import forecasts
from support.subject import days

DECILES = tuple(np.arange(1, 10) / 10)
CLASSES = ["sun", "light rain", "rain"]


def deciles(n):
    y, means = forecasts(n, 0, 3)
    return y, means[:, :, np.newaxis] + np.outer([0.2, 1, 0.5], norm.ppf(DECILES))


def chances(n):
    """Experts that know the true probabilities, flatten them, and guess."""
    random = np.random.default_rng(0)
    true, guess = random.dirichlet(np.full(3, 0.5), (2, n))
    labels = (true.cumsum(axis=1) < random.random((n, 1))).sum(axis=1)
    return np.array(CLASSES)[labels], np.stack([true, (true + 1) / 4, guess], 1)


def test_combined_deciles_are_each_levels_own_mixture_sorted():
    y, cube = deciles(400)
    alone = [
        an.Combiner(loss="pinball", quantile=q).run(y, cube[..., i]) for i, q in enumerate(DECILES)
    ]
    crossing = np.column_stack([each.predictions for each in alone])
    assert (np.diff(crossing) < 0).any()
    result = an.Combiner(quantile=DECILES).run(y, cube)
    assert_array_equal(result.predictions, np.sort(crossing))
    assert_array_equal(result.levels[0.3].weights, alone[2].weights)
    assert (
        result.loss <= np.mean([each.loss for each in alone]) < min(result.expert_losses.values())
    )
    assert len(pickle.loads(pickle.dumps(result)).summary().splitlines()) == 11


def test_every_form_of_quantiles_is_read_alike():
    (y, cube), index = deciles(30), pd.DatetimeIndex(days(30))
    expected = an.Combiner(quantile=DECILES).run(y, cube).predictions
    frames = {
        e: pd.DataFrame(cube[:, j], index, DECILES).iloc[:, ::-1] for j, e in enumerate("abc")
    }
    flat = {f"{e} q{q}": frame[q].to_numpy() for e, frame in frames.items() for q in frame}
    arrays = {e: cube[:, j] for j, e in enumerate("abc")}
    for form in (
        frames,
        pd.concat(frames, axis=1),
        flat,
        pl.DataFrame(flat),
        arrays,
        cube.tolist(),
    ):
        assert_array_equal(an.Combiner(quantile=DECILES).run(y, form).predictions, expected)
    model = an.Combiner(quantile=DECILES).fit(y[:29], {k: v[:29] for k, v in flat.items()})
    row = {e: arrays[e][29] for e in "cab"}
    assert model.predict(row) == dict(zip(DECILES, expected[29], strict=True))
    assert_array_equal(model.predict(cube[29]), expected[29])
    assert (np.diff([*model.predict(row | {"a": None}).values()]) >= 0).all()
    refused(
        model,
        r"no column for \('c', 0.1\)",
        lambda: model.update(1, {"a": row["a"], "b": row["b"]}),
    )
    refused(model, "unknown", lambda: model.update(1, row | {"d": row["a"]}))
    refused(model, "shape", lambda: model.run(y, cube[..., :8]))
    refused(model, "name each for its expert", lambda: model.run(y, {"a": y}))


def test_class_probabilities_under_bayes_rule_equal_their_formula():
    y, cube = chances(200)
    result = an.Combiner(an.rules.Exponential(rate=1, guard=False), classes=CLASSES).run(y, cube)
    given = cube[np.arange(200), :, [CLASSES.index(label) for label in y]]
    weights = np.vstack([np.ones(3), given.cumprod(axis=0)[:-1]])
    weights /= weights.sum(axis=1, keepdims=True)
    assert_allclose(result.weights, weights, atol=1e-9)
    assert_allclose(result.predictions, np.einsum("te,tec->tc", weights, cube), atol=1e-9)
    assert result.best_expert.name == 0
    assert result.regrets[0] <= np.log(3) + 1e-9


def test_class_probabilities_are_named_and_checked():
    y, cube = chances(50)
    frame = pd.DataFrame(cube.reshape(50, 9), columns=[f"{e}_{c}" for e in "abc" for c in CLASSES])
    model = an.Combiner(classes=CLASSES, prior={"c": 1, "a": 2, "b": 1})
    result = model.run(y, frame)
    assert (list(result.predictions), result.names) == (CLASSES, ("c", "a", "b"))
    row = {"a": {"rain": 1, "sun": 0, "light rain": None}, "b": None, "c": None}
    assert model.predict(row) == {"sun": 0, "light rain": 0, "rain": 1}
    assert model.explain().weights["a"] > 0.5
    refused(model, "'hail'; give one of the classes", lambda: model.update("hail", row))
    refused(model, "sum to 1", lambda: model.update("sun", row | {"b": [0.2, 0.2, 0.2]}))


@pytest.mark.parametrize(
    ("settings", "data"), [({"quantile": DECILES}, deciles), ({"classes": CLASSES}, chances)]
)
def test_parts_take_late_outcomes_and_are_saved(settings, data, tmp_path):
    (y, cube), times = data(40), days(40)
    expected, model = an.Combiner(**settings).run(y, cube, delay=2), an.Combiner(**settings)
    model.run(y[:20], cube[:20], time=times[:20], delay=2)
    model.save(tmp_path / "model")
    found = an.load(tmp_path / "model").run(y, cube, time=times, delay=2)
    assert_array_equal(found.predictions[20:], expected.predictions[20:])
    live = an.Combiner(**settings)
    for t in range(40):
        assert_array_equal(live.predict(cube[t]), expected.predictions[t])
        live.update(None, cube[t], time=times[t])
        if t >= 2:
            live.update(y[t - 2], time=times[t - 2])


@pytest.mark.parametrize(
    ("settings", "match"),
    [
        ({"quantile": (0.9, 0.1)}, "rising levels"),
        ({"quantile": (10, 90)}, "between 0 and 1"),
        ({"quantile": (0.1, 0.9), "loss": "squared"}, "pinball"),
        ({"classes": ["a"]}, "at least two"),
        ({"classes": ["a", "b"], "loss": "squared"}, "loss='log'"),
    ],
)
def test_bad_settings(settings, match):
    with pytest.raises(ValueError, match=match):
        an.Combiner(**settings)


def test_a_model_saved_in_format_3_opens():
    """It holds Combiner(quantile=DECILES) after deciles(20), on days(20), with delay=3."""
    model, (y, cube) = an.load(Path(__file__).with_name("combiner_format_3.npz")), deciles(30)
    expected = an.Combiner(quantile=DECILES).run(y, cube, delay=3).predictions
    found = model.run(y[20:], cube[20:], time=days(30)[20:], delay=3).predictions
    assert_allclose(found, expected[20:])
