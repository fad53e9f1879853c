"""Odd and bad input, frames, scikit-learn, saving, threads and pictures."""

import copy
import os
import pickle
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import analogon as an
from analogon._data import storage
from analogon.kernels import Linear, Matern, Periodic, SquaredExponential
from support.damage import check_damaged_bytes
from support.gp_twin import sample

X, Y = sample(0, 40, 2)


def quick(**settings):
    return an.ImpreciseGP(**{"kernel": Matern(1, 1), "noise": 0.05, "optimize": False} | settings)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("model", [an.ImpreciseGP(), an.GaussianProcess()], ids=repr)
def test_scikit_learn_s_checks(model):
    check_estimator(model, expected_failed_checks=model.expected_failed_checks)


def test_pipeline_and_grid_search():
    model = an.ImpreciseGP(Matern(1, 1) + Linear(0.1), noise=0.01, optimize=False)
    grid = {"imprecisegp__kernel__left__length": [1e-3, 1.5]}
    search = GridSearchCV(make_pipeline(StandardScaler(), model), grid, cv=3).fit(X, Y)
    assert search.best_estimator_[-1].kernel_.left.length == 1.5
    assert model.kernel.left.length == 1


@pytest.mark.filterwarnings("ignore:A column-vector y")
def test_any_kind_of_array_and_nothing_is_kept():
    x, y = (8 * X).round(), (8 * Y).round()
    expected = quick().fit(x, y).interval(x)
    frozen = x.copy()
    frozen.flags.writeable = False
    for given in (
        x.tolist(),
        x.astype(int),
        x.astype("f4"),
        np.asfortranarray(x),
        np.repeat(x, 2, 0)[::2],
        frozen,
    ):
        assert_array_equal(quick().fit(given, y[:, None].astype(int)).interval(given), expected)
    mine, target, kernel = x.copy(), y.copy(), Matern(1, 1)
    gp = quick(kernel=kernel).fit(mine, target)
    assert_array_equal(mine, x)
    mine[:], target[:], kernel.length = 0, 0, 9
    assert_array_equal(copy.copy(gp).interval(x), expected)


@pytest.mark.parametrize("library", [pd, pl])
def test_frames_in_and_out_with_columns_matched_by_name(library):
    frame = library.DataFrame({"a": X[:, 0], "b": X[:, 1]})
    if library is pd:
        frame.index = frame.index[::-1] + 100
    gp = quick(kernel=Matern(1, 1, inputs="b") + Matern(1, 2)).fit(
        frame, library.DataFrame({"gas": Y})["gas"]
    )
    found, bounds = gp.predict(frame[["b", "a"]]), gp.interval(frame)
    assert isinstance(found, np.ndarray)
    assert isinstance(bounds.upper, library.Series)
    assert list(gp.feature_names_in_) == ["a", "b"]
    assert library is pl or bounds.upper.index.equals(frame.index)
    assert_array_equal(
        found, quick(kernel=Matern(1, 1, inputs=1) + Matern(1, 2)).fit(X, Y).predict(X)
    )
    with pytest.raises(ValueError, match="lacks the column 'b' and has the unknown column 'z'"):
        gp.predict(library.DataFrame({"a": [0.0], "z": [0.0]}))
    twin = copy.copy(gp).update([0.5, 1.0], 2.0)
    assert_array_equal(gp.update({"b": 1.0, "a": 0.5}, 2.0).predict(X), twin.predict(X))


def test_a_column_of_dates_is_refused_and_not_dropped():
    frame = pd.DataFrame({"day": pd.date_range("2020", periods=40), "a": X[:, 0]})
    with pytest.raises(ValueError, match="dates in column 'day'; give them as numbers"):
        quick().fit(frame, Y)
    for dates in (frame.day, frame.day.to_numpy(), frame.day - frame.day[0]):
        with pytest.raises(ValueError, match="dates or durations; give them as numbers"):
            quick().fit(dates, Y)


def spoilt(array, value):
    array = array.copy()
    array.reshape(len(array), -1)[3, -1] = value
    return array


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda gp: gp.fit(spoilt(X, np.inf), Y), "X, row 3, column 1, is inf"),
        (lambda gp: gp.fit(X, spoilt(Y, np.nan)), "y, row 3, is nan"),
        (lambda gp: gp.fit(X, spoilt(Y, 1e200)), "at most 1e"),
        (lambda gp: gp.fit(X, Y[1:]), "40 rows and y has 39"),
        (lambda gp: gp.fit(X[None], Y), "X has shape"),
        (lambda gp: gp.fit(X[:0], Y[:0]), "no rows"),
        (lambda gp: gp.fit(X, Y, noise=-1), "variances of 0 or more"),
        (lambda gp: gp.fit(X, Y, noise=[1, 2]), "2 values for 40 rows"),
        (lambda gp: gp.update(spoilt(X, np.nan), Y), "X, row 3, column 1, is nan"),
        (lambda gp: gp.update(X[:, :1], Y), "expecting 2 features"),
        (lambda gp: gp.update(X, Y, noise=1), "one noise for all rows"),
        (lambda gp: gp.update(np.zeros((40_000, 2)), np.zeros(40_000)), "solver='inducing'"),
        (lambda gp: gp.fit(np.zeros((10**6, 2)), np.zeros(10**6)), "solver='inducing'"),
        (lambda gp: gp.plot(region=(3,)), "region is"),
        (lambda gp: gp.interval(X, level=95), "level is 95"),
        (lambda gp: gp.interval(X, noise=1), "observation=True"),
        (lambda gp: gp.probability_above(X, np.nan), "threshold"),
        (lambda gp: gp.predict(spoilt(X, np.nan)), "row 3"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(call, message):
    gp = quick().fit(X, Y)
    before = gp.interval(X)
    with pytest.raises(ValueError, match=message):
        call(gp)
    assert_array_equal(gp.interval(X), before)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"c": 0}, "c is 0"),
        ({"units": "si"}, "units is 'si'"),
        ({"optimize": "yes"}, "optimize is"),
        ({"optimize": "kernel", "noise": None}, "holds the noise"),
        ({"kernel": "rbf"}, "analogon.kernels"),
        ({"kernel": []}, "0 kernels"),
        ({"kernel": Matern(1, (1, 2, 3))}, "3 lengths for 2 inputs"),
        ({"kernel": Matern(inputs=2)}, "reads the input 2"),
        ({"solver": "state_space"}, "needs one input"),
        ({"inducing": 5}, "solver='inducing'"),
        ({"solver": "inducing", "inducing": 10**6}, "inducing is"),
        ({"h": lambda x: 0}, "zero at every row"),
        ({"h": lambda x: [1, 2]}, "returned shape"),
        ({"h": np.sin, "trend": "linear"}, "both given"),
        ({"trend": lambda x: x[:, [0, 0]]}, "only 1 are independent"),
        ({"length_factors": (0, 1)}, "length_factors is 0"),
        ({"kernel": [Matern(1, 1), Matern(1, 3)], "optimize": True}, "would become one"),
        ({"n_jobs": 0}, "n_jobs is 0"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(ValueError, match=message):
        quick(**settings).fit(X, Y)


@pytest.mark.parametrize(
    "arguments",
    [{"length": 0}, {"variance": np.nan}, {"variance": [1, 2]}, {"nu": 2}, {"fixed": "length"}],
)
def test_bad_kernels(arguments):
    with pytest.raises(ValueError, match=next(iter(arguments))):
        Matern(**arguments)


@pytest.mark.parametrize("model", [an.ImpreciseGP, an.GaussianProcess])
@pytest.mark.parametrize("kernel", [None, SquaredExponential(), Periodic() + Linear()])
@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([1.0], [5.0]),
        ([1, 2], [4, 6]),
        (np.arange(20), np.full(20, 5.0)),
        (np.ones(20), [4, 6] * 10),
    ],
    ids=["one row", "two rows", "constant", "tied"],
)
def test_degenerate_data_get_a_sensible_answer(model, kernel, x, y):
    gp = model(kernel).fit(x, y)
    assert gp.predict([np.mean(x)]) == pytest.approx(5)
    lower, upper = gp.interval([-10, 1.5, 100])
    assert np.isfinite([lower, upper]).all()
    assert (lower <= upper).all()


@pytest.mark.parametrize(
    "settings",
    [{"kernel": SquaredExponential(1, 1)}, {}, {"solver": "dense"}, {"solver": "inducing"}],
)
@pytest.mark.parametrize("noise", [0, 1e-18])
@pytest.mark.filterwarnings("ignore:the covariance is singular")
def test_repeated_inputs_with_tiny_noise(settings, noise):
    x = np.repeat(np.linspace(0, 3, 30), 3) + np.tile([0, 0, 1e-13], 30)
    gp, points = quick(noise=noise, **settings).fit(x, np.sin(x)), np.r_[x, x + 0.03][:-3]
    assert (gp.variance_bounds(points).lower >= 0).all()
    assert_allclose(gp.predict(points), np.sin(points), atol=2e-3)
    assert not np.isnan(gp.probability_above(points, 0.5)).any()
    assert gp.solver_ == "inducing" or 0 < gp.jitter_ < 1e-8


@pytest.mark.parametrize("solver", ["dense", "state_space"])
def test_jitter_is_reported_when_an_update_needs_it(solver):
    gp = quick(noise=0, solver=solver).fit([0, 1, 2], [0, 1, 0])
    assert gp.jitter_ == 0
    with pytest.warns(UserWarning, match="jitter of 1e-10"):
        gp.update(1, 1)
    assert "jitter of 1e-10" in gp.summary()
    assert gp.predict([1]) == pytest.approx(1)


SAVED = [
    an.ImpreciseGP(),
    an.GaussianProcess(
        Periodic(1, 1, 2.5, fixed=("period",)) * Matern(nu=0.5) + Linear(), units="raw"
    ),
    an.ImpreciseGP(
        trend="linear",
        noise=np.linspace(0.01, 0.1, 40),
        length_factors=(0.1, 1),
        likelihood_margin=3,
    ),
    an.ImpreciseGP(
        [(Matern(), 0.1), SquaredExponential(1, np.ones(2))], solver="inducing", inducing=9
    ),
]


@pytest.mark.parametrize("model", SAVED, ids=range(len(SAVED)))
def test_save_pickle_and_copy(model, tmp_path):
    gp = clone(model).fit(pd.DataFrame(X, columns=["a", 7]), pd.Series(Y, name="gas"))
    gp.save(tmp_path / "gp")
    loaded = an.load(tmp_path / "gp")
    for twin in (loaded, pickle.loads(pickle.dumps(gp)), copy.deepcopy(gp), copy.copy(gp)):
        assert_array_equal(
            twin.interval(X + 1, observation=True), gp.interval(X + 1, observation=True)
        )
        assert twin.summary() == gp.summary()
        twin.update(X[0], 3.0, noise=0.1 if np.ndim(gp.noise_) else None)
        assert (twin.n_samples_, gp.n_samples_) == (41, 40)
    assert_array_equal(loaded.fit(X, Y).predict(X), gp.predict(X))


def test_functions_are_pickled_but_never_saved(tmp_path):
    gp = quick(h=[np.cos, np.sin]).fit(X, Y)
    assert_array_equal(pickle.loads(pickle.dumps(gp)).interval(X), gp.interval(X))
    with pytest.raises(ValueError, match="pickle the model instead"):
        gp.save(tmp_path / "gp")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "mean", "reach"),
    [
        ("imprecise_gp", 0.04831967, 2.79689657),
        ("gaussian_process", -0.19179294, 1.959963985 * 0.82808212**0.5),
    ],
)
@pytest.mark.parametrize("number", [1, 2])
def test_a_file_of_each_format_loads(name, mean, reach, number):
    """Both hold the worked example."""
    gp = an.load(Path(__file__).with_name(f"{name}_format_{number}.npz"))
    assert_allclose(gp.interval([3.0]), [[mean - reach], [mean + reach]], rtol=0, atol=2e-8)


@pytest.mark.parametrize("model", [an.ImpreciseGP, an.GaussianProcess])
def test_a_damaged_file_is_refused(model, tmp_path):
    check_damaged_bytes(model().fit(X, Y), tmp_path / "gp")


def variants(value):
    """The JSON value with one of its parts at a time replaced by something unfit."""
    yield from (None, -1, 10**30, "x", [], {}, [0.0])
    for key in (
        range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ()
    ):
        for changed in variants(value[key]):
            twin = copy.copy(value)
            twin[key] = changed
            yield twin


def test_any_altered_content_gives_a_model_or_a_value_error(tmp_path, monkeypatch):
    path = tmp_path / "gp"
    quick(kernel=Matern(1, 1) + Linear(), trend="linear", solver="inducing", inducing=5).fit(
        X, Y
    ).save(path)
    header, arrays = storage.read(path)
    contents = [(changed, arrays) for changed in variants(header)]
    for name, array in arrays.items():
        for changed in (array[1:], array[:0], array * np.nan, np.r_[array, -1.0]):
            contents.append((header, arrays | {name: changed}))
    refused = 0
    for content in contents:
        monkeypatch.setattr(storage, "read", lambda path, content=content: content)
        try:
            assert np.isfinite(an.load(path).interval(X)).all()
        except ValueError:
            refused += 1
    assert len(contents) / 3 < refused < len(contents)


def test_a_set_too_large_for_memory_is_refused_before_tuning():
    def stop(done, total):
        raise AssertionError("tuning began")

    gp = an.ImpreciseGP(length_factors=np.linspace(0.5, 2, 64))
    with pytest.raises(ValueError, match="solver='inducing'"):
        gp.fit(*sample(0, 30_000, 2), progress=stop)


@pytest.mark.parametrize("call", ["fit", "update"])
def test_ctrl_c_leaves_the_model_as_it_was(call):
    gp, seen = quick().fit(X, Y), []
    before = gp.interval(X)

    def interrupt(done, total):
        seen.append(done)
        signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        getattr(gp, call)(*sample(1, 9000, 2), progress=interrupt)
    assert seen[0] < 90
    assert_array_equal(gp.interval(X), before)


def test_progress_rises_to_its_total():
    seen = []
    an.ImpreciseGP().fit(*sample(1, 700, 2), progress=lambda *report: seen.append(report))
    assert seen == sorted(seen)
    assert seen[-1] == (100, 100)


def test_two_threads_on_one_model():
    x, y = sample(2, 240, 2)
    gp = quick().fit(x[:40], y[:40])
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda row: gp.update(x[row], y[row]).interval(X), range(40, 240)))
    assert_allclose(gp.interval(X), quick().fit(x, y).interval(X), atol=1e-9)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_fork_after_use():
    x, y = sample(3, 500, 2)
    gp = quick(n_jobs=2).fit(x, y)
    expected = gp.interval(x)
    if (child := os.fork()) == 0:
        signal.alarm(20)
        try:
            os._exit(int(not np.array_equal(gp.fit(x, y).interval(x), expected)))
        finally:
            os._exit(2)
    assert os.waitpid(child, 0)[1] == 0


@pytest.mark.parametrize("inputs", [1, 2])
def test_pictures_draw_their_parts_and_keep_names_as_text(inputs):
    figures = pytest.importorskip("matplotlib.figure")
    frame = pd.DataFrame(X[:, :inputs], columns=["$\\bad{$", "b"][:inputs])
    left, right = figures.Figure().subplots(1, 2)
    gp = quick().fit(frame, Y)
    assert gp.plot(left) is left
    widths = [np.ptp(band.get_paths()[0].vertices[:, 1]) for band in left.collections[:3]]
    assert widths == sorted(widths, reverse=True)
    found = an.compare_curves(frame, Y, frame, Y + 5, names=("_$\\x$", "b"))
    assert found.plot(right).get_title("left").startswith("Different")
    left.figure.draw_without_rendering()


def test_pictures_of_a_region_with_no_rows_and_of_a_line_in_the_plane():
    figures = pytest.importorskip("matplotlib.figure")
    left, right = figures.Figure().subplots(1, 2)
    assert quick().fit(X[:, 0], Y).plot(left, region=(5, 6)).get_xlim() == (5, 6)
    found = an.compare_curves(X, Y, X, Y + 5, region=[(-1, 1), (0, 0)])
    assert len(found.plot(right).collections[0].get_offsets()) == len(found.points)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_a_cap_on_memory_is_met_with_a_refusal():
    script = """
import resource, numpy as np, analogon as an
model = an.ImpreciseGP(length_factors=(1, 2, 3, 4))
resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
x = np.random.default_rng(0).random((15_000, 2))
model.fit(x, x[:, 0])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    assert b"takes at most 13107 in this much memory" in done.stderr
