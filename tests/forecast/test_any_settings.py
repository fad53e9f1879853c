"""Random settings on awkward series: forecasts stay finite and near, and a model always resumes."""

import pickle

import numpy as np
import pytest

import analogon as an
from analogon import _core
from support.series import awkward, pick
from support.subject import assert_same

grids = an.experts
EXPERTS = [
    *["auto"] * 6,
    *["fast", "partition", "kernel", "nearest", "correlation", ["fast", "partition"]],
    [grids.Linear(1, 0.5), grids.Correction(1)],
    [grids.Analogue((1, 2, 40), (1, 3), relative=True, candidates=1), grids.SamePhase(1)],
    [grids.Analogue(1, 300, candidates=None), grids.Smoothing(), grids.Nearest(1, 1)],
]
RULES = [None] * 6 + [an.rules.BOA(), an.rules.Ridge(), an.rules.Exponential()]


@pytest.mark.parametrize("seed", range(150))
def test_any_settings_on_any_series(seed):
    random = np.random.default_rng(seed)
    rows, inputs = pick(random, [5, 40, 150, 400]), pick(random, [0, 0, 1, 5])
    settings = {
        "experts": pick(random, EXPERTS),
        "rule": pick(random, RULES),
        "season": pick(random, [None, None, 2, 3, 12, 60, 5000, (2, 4), (3, 5, 7, 30)]),
        "horizon": pick(random, [1, 1, 2, 9, 30]),
        "quantiles": (0.01, 0.5, 0.9),
        "past_only": pick(random, [None, [0]]) if inputs else None,
        "max_history": pick(random, [None, None, 16, 17, 100]),
    }
    arrays = [awkward(random, rows)]
    if inputs:
        arrays.append(np.column_stack([awkward(random, rows) for _ in range(inputs)]))
    whole, model = an.Forecaster(**settings).run(*arrays), an.Forecaster(**settings)
    step = settings["horizon"]
    assert np.isfinite(whole.quantiles(step)[step:]).all()
    assert (np.abs(whole.predictions) <= 30 * np.nanmax(np.abs([0, *arrays[0]]))).all()

    for piece in np.array_split(np.arange(rows), 5):
        run = model.run(*(array[piece] for array in arrays))
        assert_same(run.ahead(step), whole.ahead(step)[piece])
        assert_same(run.quantiles(), whole.quantiles()[piece])
        model = pickle.loads(pickle.dumps(model))
        x = [array[0] for array in arrays[1:]]
        assert model.explain(*x).prediction == model.predict(*x)


@pytest.mark.parametrize("name", [name for name in _core.forecast.FAMILIES if name != "Prior"])
def test_every_registered_family_resumes_and_never_looks_ahead(name):
    level = 0.5 if name in ("Kernel", "Correlation") else 2
    grid = grids.Family(name, *[None, None] if name in ("Smoothing", "Correction") else [3, level])
    y = awkward(np.random.default_rng(0), 120)
    whole, model = an.Forecaster(grid, horizon=2).run(y), an.Forecaster(grid, horizon=2)
    assert np.isfinite(whole.predictions).all()
    for piece in np.array_split(np.arange(120), 3):
        assert_same(model.run(y[piece]).ahead(2), whole.ahead(2)[piece])
        model = pickle.loads(pickle.dumps(model))
