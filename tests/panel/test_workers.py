"""Threads, processes and a Dask cluster give the same, and Ctrl-C stops the threads."""

import _thread
import os
import signal
import threading

import joblib
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from pandas.testing import assert_frame_equal

import analogon as an
from support.panels import panel, shops, split

PAST, FUTURE = split(panel(20), 3)
PAST.loc[50, "y"] = np.inf


def forecast(**options):
    with pytest.warns(UserWarning, match="series 's1'"):
        return an.forecast_panel(PAST, future=FUTURE, horizon=3, quantiles=(0.1, 0.9), **options)


@pytest.mark.parametrize("share", [True, False])
def test_threads_change_nothing_and_progress_counts_series(share):
    seen = []
    found = forecast(n_jobs=3, share=share, progress=lambda *counts: seen.append(counts))
    assert_frame_equal(found, forecast(n_jobs=1, share=share), check_exact=True)
    assert seen == sorted(seen)
    assert seen[-1] == (20, 20)
    assert share or {done for done, _ in seen} == set(range(1, 21))


def test_threads_change_no_total():
    one, three = (
        an.Panel(horizon=9, quantiles=0.9, n_jobs=n).fit(shops(40, 30)).totals("region")
        for n in (1, 3)
    )
    assert_frame_equal(one, three, check_exact=True)


def test_two_threads_update_one_panel_and_lose_no_row():
    frame = shops(6, 60)
    last = frame["ds"] == frame["ds"].max()
    model = an.Panel().fit(frame[~last])
    parts = [frame[last].iloc[start::2] for start in (0, 1)]
    threads = [threading.Thread(target=model.update, args=(part,)) for part in parts]
    for thread in threads:
        thread.start()
    model.forecast()
    for thread in threads:
        thread.join()
    assert model.last_times == an.Panel().fit(frame).last_times


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_can_use_a_panel_that_had_threads():
    frame = shops(6, 60)
    model = an.Panel(n_jobs=2).fit(frame)
    wanted = model.forecast()["mean"].tolist()
    if (child := os.fork()) == 0:
        same = False
        try:
            signal.alarm(60)
            same = model.fit(frame).forecast()["mean"].tolist() == wanted
        finally:
            os._exit(0 if same else 1)
    assert os.waitpid(child, 0)[1] == 0


def test_an_interrupted_update_leaves_the_panel_as_it_was():
    def interrupt(done, total):
        raise KeyboardInterrupt

    frame = shops(30, 400)
    model = an.Panel().fit(frame[frame["ds"] < "2023-01-12"])
    before = model.forecast()
    with pytest.raises(KeyboardInterrupt):
        model.update(frame, progress=interrupt)
    assert_frame_equal(model.forecast(), before)


@pytest.mark.parametrize(
    ("configured", "n_jobs", "threads"), [(None, 1, 1), (1, None, 1), (1, 3, 3)]
)
def test_n_jobs_is_obeyed_before_joblibs_setting(configured, n_jobs, threads, monkeypatch):
    workers, fit = set(), an.Forecaster.fit
    all_in = threading.Barrier(threads, timeout=30)

    def noting(*arguments, **options):
        if threading.get_ident() not in workers:
            workers.add(threading.get_ident())
            all_in.wait()
        return fit(*arguments, **options)

    monkeypatch.setattr(an.Forecaster, "fit", noting)
    with joblib.parallel_config(n_jobs=configured):
        forecast(n_jobs=n_jobs, share=False)
    assert len(workers) == threads


def test_a_dask_cluster_gives_the_same(tmp_path):
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        # The scheduler serves its health over HTTP even so: keep that off its usual, fixed port.
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        local_directory=tmp_path,
    )
    with cluster, Client(cluster) as client, joblib.parallel_config(backend="dask"):
        found, apart = forecast(), forecast(share=False)
        executed = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert sum(executed.values()) > 1
    assert_frame_equal(found, forecast(), check_exact=True)
    assert_frame_equal(apart, forecast(share=False), check_exact=True)


def test_ctrl_c_ends_the_threads_in_the_middle_of_a_series(monkeypatch):
    rows, started, ended, fit = 400_000, [], [], an.Forecaster.fit
    y = np.random.default_rng(0).normal(size=2 * rows)
    frame = pd.DataFrame({"unique_id": np.repeat([1, 2], rows), "ds": np.arange(2 * rows), "y": y})

    def interrupted(*arguments, **options):
        started.append(None)
        if len(started) == 2:
            _thread.interrupt_main()
        try:
            return fit(*arguments, **options)
        except KeyboardInterrupt:
            ended.append(None)
            raise

    monkeypatch.setattr(an.Forecaster, "fit", interrupted)
    with pytest.raises(KeyboardInterrupt):
        an.forecast_panel(frame, horizon=12, n_jobs=2, share=False)
    assert len(ended) == 2
