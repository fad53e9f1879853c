"""Uses each model once, with no optional package. An argument names the expected instructions."""

import sys

import numpy as np

import analogon as an

print(f"analogon {an.__version__} on {an.instruction_set()}")
assert sys.argv[1:] in ([], [an.instruction_set()])

t = np.arange(312.0)
wave = np.sin(np.pi * t / 6)
noisy = wave + np.random.default_rng(0).normal(0, 0.05, len(t))
past, future = slice(300), slice(300, None)

forecast = an.Forecaster(season=12, horizon=12).fit(noisy[past]).forecast()
np.testing.assert_allclose(forecast.mean, wave[future], atol=0.2)

labels = np.where(t % 3, "dry", "wet")
assert an.Classifier().fit(labels).predict() == "wet"

mixed = an.Combiner().run(noisy, np.column_stack([wave - 1, wave + 3]))
np.testing.assert_allclose(mixed.predictions[future], wave[future], atol=0.3)

# Cash, and an asset that doubles and halves in turn.
relatives = np.column_stack([np.ones(len(t)), np.where(t % 2, 2.0, 0.5)])
np.testing.assert_allclose(an.log_optimal(relatives).weights, 0.5, atol=1e-4)
assert an.Portfolio().run(relatives=relatives).wealth[-1] > 1e6

for model in an.ImpreciseGP(), an.estimators.KernelRegressor(), an.estimators.NeighborsRegressor():
    model.fit(t[past, None] % 12, noisy[past])
    np.testing.assert_allclose(model.predict(t[future, None] % 12), wave[future], atol=0.2)
