"""The checks that every sequential model passes.

A model's test file describes it with a `Subject` and inherits the checks:

    class TestCombiner(Battery):
        @pytest.fixture(params=[Subject("default", an.Combiner, forecasts)], ids=str)
        def subject(self, request):
            return request.param
"""

import copy
import os
import pickle
import signal
import threading
import time

import numpy as np
import pandas as pd
import polars as pl
import pytest

import analogon as an
from analogon import _core
from analogon._sequential import base
from support.damage import check_altered_entries, check_damaged_bytes, relearnt, without_cache
from support.random_life import check_random_life
from support.subject import Subject, assert_same, days, part, state

__all__ = ["Battery", "Delays", "Subject"]


def as_pandas(arrays, index=None):
    return tuple(
        pd.Series(a, index) if a.ndim == 1 else pd.DataFrame(a, index).add_prefix("c")
        for a in arrays
    )


def as_polars(arrays):
    return tuple(
        pl.Series(a.tolist())
        if a.ndim == 1
        else pl.DataFrame({f"c{j}": a[:, j].tolist() for j in range(a.shape[1])})
        for a in arrays
    )


def refused(model, match, call):
    before = state(model)
    with pytest.raises(ValueError, match=match):
        call()
    assert state(model) == before


class OneLoop:
    """A batch, a stream and a resumed model cannot disagree, and none sees the future."""

    def test_predict_changes_nothing(self, subject):
        row = part(subject.data(subject.rows + 1, 0), -1)
        for model in (subject.make(), subject.trained(), subject.trained(dated=True)):
            before = state(model)
            first = subject.predict(model, *row)
            subject.predict(model, *row, time=days(subject.rows + 3)[-1])
            assert_same(subject.predict(model, *row), first)
            assert state(model) == before
        assert_same(subject.future(model), subject.future(subject.trained()))

    @pytest.mark.parametrize("dated", [False, True])
    def test_a_batch_equals_single_steps(self, subject, dated):
        arrays = subject.data(subject.rows, 0)
        times = np.delete(days(subject.rows + 3), [20, 41, 42]) if dated else None
        batch, asked, unasked = subject.make(), subject.make(), subject.make()
        expected = subject.outputs(batch, arrays, time=times)
        for t in range(subject.rows):
            when = times[t] if dated else None
            assert_same(subject.predict(asked, *part(arrays, t), time=when), expected[t])
            subject.update(asked, *part(arrays, t), time=when)
            subject.update(unasked, *part(arrays, t), time=when)
        future = subject.future(batch)
        assert_same(subject.future(asked), future)
        assert_same(subject.future(unasked), future)

    @pytest.mark.parametrize("way", ["file", "pickle", "copy", "deepcopy"])
    def test_resuming_equals_an_unbroken_run(self, subject, way, tmp_path):
        def through_file(model):
            model.save(tmp_path / "model")
            return an.load(tmp_path / "model")

        resume = {
            "file": through_file,
            "pickle": lambda model: pickle.loads(pickle.dumps(model)),
            "copy": copy.copy,
            "deepcopy": copy.deepcopy,
        }[way]
        arrays, times = subject.data(subject.rows, 0), days(subject.rows)
        expected = subject.outputs(subject.make(), arrays, time=times)
        model, cuts = subject.make(), [0, 1, 7, subject.rows // 2, subject.rows]
        for rows in map(slice, cuts, cuts[1:]):
            original, before, model = model, state(model), resume(model)
            found = subject.outputs(model, part(arrays, rows), time=times[rows])
            assert_same(found, expected[rows])
            assert state(original) == before

    def test_editing_the_future_leaves_the_past(self, subject):
        arrays, cut = subject.data(subject.rows, 0), subject.rows // 2
        edited = [array.copy() for array in arrays]
        edited[0][cut:] = subject.changed(arrays[0])[cut:]
        for array in edited[1:]:
            array[cut + 1 :] = array[:cut:-1].copy()
        times = days(subject.rows)
        moved = times + np.maximum(np.arange(subject.rows) - cut, 0) * 2
        first = subject.outputs(subject.make(), arrays, time=times)
        second = subject.outputs(subject.make(), edited, time=moved)
        assert_same(second[: cut + 1], first[: cut + 1])
        assert not np.array_equal(second, first)

    def test_fit_forgets_and_a_refused_fit_does_not(self, subject):
        model, arrays = subject.trained(seed=1, dated=True), subject.data(subject.rows, 0)
        refused(model, "time", lambda: subject.fit(model, *arrays, time=days(3)))
        assert subject.fit(model, *arrays) is model
        assert state(model) == state(subject.trained())

    def test_instruction_sets_agree(self, subject):
        arrays, usual = subject.data(subject.rows, 0), _core.instruction_set()
        expected = subject.outputs(subject.make(), arrays)
        try:
            for name in _core.instruction_sets():
                _core.select_instruction_set(name)
                found = subject.outputs(subject.make(), arrays)
                if subject.numbers:
                    slack = subject.tolerance * np.nanmax(np.abs(expected))
                    np.testing.assert_allclose(found, expected, rtol=0, atol=slack)
                else:
                    assert np.mean(found != expected) <= subject.tolerance
        finally:
            _core.select_instruction_set(usual)

    @pytest.mark.parametrize("seed", range(3))
    def test_a_random_life_equals_an_unbroken_run(self, subject, seed, tmp_path):
        check_random_life(subject, seed, tmp_path / "model.npz")


class OddInput:
    def test_any_form_of_array_is_the_same_and_is_not_kept(self, subject):
        def read_only(array):
            array = array.copy()
            array.flags.writeable = False
            return array

        forms = [
            np.ndarray.tolist,
            np.asfortranarray,
            read_only,
            lambda a: np.repeat(a, 2, axis=0)[::2],
            lambda a: a.reshape(len(a), -1),
            lambda a: a.astype(np.float32) if a.dtype.kind == "f" else a,
        ]
        arrays = subject.data(subject.rows, 0)
        arrays = [a.astype(np.float32).astype(float) if a.dtype.kind == "f" else a for a in arrays]
        model, given = subject.make(), [array.copy() for array in arrays]
        expected = subject.outputs(model, given)
        before = state(model)
        for array, original in zip(given, arrays, strict=True):
            assert_same(array, original)
            array[:] = array[0]
        assert state(model) == before
        for form in forms:
            assert_same(subject.outputs(subject.make(), [form(a) for a in arrays]), expected)

    def test_integers_are_numbers(self, subject):
        arrays = subject.data(subject.rows, 0)
        whole = [a.round() if a.dtype.kind == "f" else a for a in arrays]
        integers = [a.astype(np.int32) if a.dtype.kind == "f" else a for a in whole]
        assert_same(
            subject.outputs(subject.make(), integers), subject.outputs(subject.make(), whole)
        )

    def test_frames_give_frames(self, subject):
        arrays, index = subject.data(subject.rows, 0), pd.DatetimeIndex(days(subject.rows))
        expected = subject.outputs(subject.make(), arrays)
        found = subject.predictions(subject.run(subject.make(), *as_pandas(arrays, index)))
        assert found.index.equals(index)
        assert_same(found, expected)
        found = subject.predictions(subject.run(subject.make(), *as_polars(arrays)))
        assert isinstance(found, pl.Series | pl.DataFrame)
        assert_same(found.to_numpy(), expected)

    def test_columns_are_matched_by_name(self, subject):
        arrays = subject.data(subject.rows, 0)
        if arrays[-1].ndim == 1:
            pytest.skip("this model was given no table")
        *outcomes, table = as_pandas(arrays)
        expected = subject.outputs(subject.make(), arrays)
        model, cut = subject.make(), subject.rows // 2
        subject.run(model, *(frame.iloc[:cut] for frame in (*outcomes, table)))
        turned = table[table.columns[::-1]]
        subject.update(model, *(y.iloc[cut] for y in outcomes), turned.iloc[cut].to_dict())
        subject.update(model, *(y.iloc[cut + 1] for y in outcomes), turned.iloc[cut + 1])
        rest = [y.iloc[cut + 2 :] for y in outcomes]
        renamed = turned.iloc[cut + 2 :].rename(columns={"c0": "odd"})
        refused(model, "'c0'.*'odd'", lambda: subject.run(model, *rest, renamed))
        assert_same(subject.outputs(model, [*rest, turned.iloc[cut + 2 :]]), expected[cut + 2 :])

    def test_names_that_come_late_are_kept(self, subject):
        *outcomes, table = subject.data(subject.rows + 2, 0)
        if table.ndim == 1:
            pytest.skip("this model was given no table")
        named, plain = subject.trained(), subject.trained()
        for t, turn in ((-2, 1), (-1, -1)):
            row = dict(list(enumerate(table[t].tolist()))[::turn])
            subject.update(named, *part(outcomes, t), row)
            subject.update(plain, *part(outcomes, t), table[t])
        assert_same(subject.future(named), subject.future(plain))

    @pytest.mark.parametrize("fresh", [False, True])
    def test_rejected_input_changes_nothing(self, subject, fresh):
        model = subject.make() if fresh else subject.trained(dated=True)
        arrays, later = subject.data(10, 1), days(subject.rows + 15)[-10:]
        for place, array in enumerate(arrays):
            if array.dtype.kind != "f":
                continue
            bad = [a.copy() for a in arrays]
            bad[place][7] = np.inf
            refused(model, "row 7", lambda bad=bad: subject.run(model, *bad, time=later))
            for when in (None, later[7]):
                row = part(bad, 7)
                refused(model, "inf", lambda r=row, t=when: subject.update(model, *r, time=t))
        cube = np.ones((10, 2, 2))
        refused(model, "shape", lambda: subject.run(model, cube, *arrays[1:]))
        refused(model, "time", lambda: subject.run(model, *arrays, time=later[:9]))
        refused(model, "time", lambda: subject.update(model, *part(arrays, 0), time="soon"))
        refused(model, "progress", lambda: subject.run(model, *arrays, time=later, progress="yes"))
        if len(arrays) > 1:
            refused(model, "rows", lambda: subject.run(model, arrays[0][:9], *arrays[1:]))
        if arrays[-1].ndim == 2 and not fresh:
            wide = (*arrays[:-1], np.hstack([arrays[-1]] * 2))
            refused(model, "columns", lambda: subject.run(model, *wide))
            refused(model, "columns", lambda: subject.update(model, *part(wide, 0)))

    @pytest.mark.parametrize(("factor", "offset"), [(1e-12, 0), (1e12, 0), (1, 1.7e9)])
    def test_units_do_not_matter(self, subject, factor, offset):
        if not subject.units:
            pytest.skip("this model's data has no units")
        arrays = subject.data(subject.rows, 0)
        moved = [a * factor + offset if a.dtype.kind == "f" else a for a in arrays]
        expected = subject.outputs(subject.make(), arrays)[10:]
        found = subject.outputs(subject.make(), moved)[10:]
        if not subject.numbers:
            assert np.mean(found != expected) < 0.03
            return
        y, found = arrays[0][10:], (found - offset) / factor
        assert np.mean((found - y) ** 2) == pytest.approx(np.mean((expected - y) ** 2), rel=0.05)

    @pytest.mark.parametrize("rows", [0, 1, 40])
    def test_constant_data_gets_a_finite_answer(self, subject, rows):
        arrays = part(subject.data(5, 0), np.zeros(rows, int))
        model = subject.make()
        assert len(subject.outputs(model, arrays)) == rows
        if rows:
            answer = subject.predict(model, *part(arrays, 0))
            assert np.isfinite(answer).all() if subject.numbers else answer is not None


@pytest.mark.filterwarnings("ignore:every forecast is absent")
class Dates:
    def test_rows_are_put_in_time_order(self, subject):
        arrays, times = subject.data(subject.rows, 0), days(subject.rows)
        expected = subject.outputs(subject.make(), arrays)
        for order in (slice(None, None, -1), np.random.default_rng(0).permutation(subject.rows)):
            found = subject.outputs(subject.make(), part(arrays, order), time=times[order])
            assert_same(found, expected)
            frames = as_pandas(part(arrays, order), pd.DatetimeIndex(times[order]))
            found = subject.predictions(subject.run(subject.make(), *frames))
            assert found.index.is_monotonic_increasing
            assert_same(found, expected)

    def test_a_date_twice_is_named(self, subject):
        model, times = subject.make(), days(10)
        times[8] = times[3]
        refused(model, "2021-03-04", lambda: subject.run(model, *subject.data(10, 0), time=times))

    def test_an_absent_date(self, subject):
        arrays, absent = subject.data(subject.rows, 0), [15, 30, 31, 32]
        kept = np.delete(np.arange(subject.rows), absent)
        found = subject.outputs(subject.make(), part(arrays, kept), time=days(subject.rows)[kept])
        if subject.gaps:
            expected = subject.outputs(subject.make(), subject.blanked(arrays, absent))[kept]
        else:
            expected = subject.outputs(subject.make(), part(arrays, kept))
        assert_same(found, expected)

    def test_a_period_sent_again(self, subject):
        n, times = subject.rows, days(subject.rows + 5)
        arrays = subject.data(n + 5, 0)
        expected = subject.outputs(subject.make(), arrays, time=times)
        model = subject.make()
        subject.run(model, *part(arrays, slice(n)), time=times[:n])
        before = state(model)
        subject.run(model, *part(arrays, slice(n)), time=times[:n])
        subject.update(model, *part(arrays, n - 2), time=times[n - 2])
        assert state(model) == before

        edited = (arrays[0].copy(), *arrays[1:])
        edited[0][n - 2] = subject.changed(arrays[0])[n - 2]
        message = f"{times[n - 2]}.*refit"
        refused(model, message, lambda: subject.run(model, *edited, time=times))
        row = part(edited, n - 2)
        refused(model, message, lambda: subject.update(model, *row, time=times[n - 2]))

        found = subject.outputs(model, arrays, time=times)
        assert len(found) == n + 5
        assert found[n:].tolist() == expected[n:].tolist()

    def test_a_row_learnt_without_its_time_is_recognised_in_a_table(self, subject):
        arrays, times, model = subject.data(40, 0), days(40), subject.make()
        subject.run(model, *part(arrays, slice(30)), time=times[:30])
        subject.update(model, *part(arrays, 30))
        for _ in range(2):
            subject.run(model, *arrays, time=times)
            assert model.n_rows == 40
        edited = (arrays[0].copy(), *arrays[1:])
        edited[0][30] = subject.changed(arrays[0])[30]
        refused(model, "refit", lambda: subject.run(model, *edited, time=times))

    def test_a_filled_gap_is_a_change(self, subject):
        arrays, times = subject.data(40, 0), days(40)
        model, kept = subject.make(), np.arange(40) != 30
        subject.run(model, *part(arrays, kept), time=times[kept])
        refused(model, "refit", lambda: subject.run(model, *arrays, time=times))
        if not subject.late_outcomes:
            row = part(arrays, 30)
            refused(model, "refit", lambda: subject.update(model, *row, time=times[30]))

    def test_a_period_older_than_the_history_is_ignored(self, subject):
        if subject.max_history is None:
            pytest.skip("this model keeps every row")
        rows = 4 * subject.max_history
        model, arrays = subject.make(max_history=subject.max_history), subject.data(rows, 0)
        subject.run(model, *arrays, time=days(rows))
        before = state(model)
        edited = part((subject.changed(arrays[0]), *arrays[1:]), slice(5, 9))
        subject.run(model, *edited, time=days(9)[5:])
        subject.update(model, *part(edited, 0), time=days(9)[5])
        assert state(model) == before


class Concurrency:
    def test_ctrl_c_stops_a_run_at_a_row_boundary(self, subject):
        """The signal is raised from `progress`, which a run calls about every 50 ms."""

        def interrupt(done, total):
            if done < total - 20:  # the rows that the test goes on with
                signal.raise_signal(signal.SIGINT)

        arrays = subject.data(subject.rows, 0)
        for rows in (4_000, 40_000, 400_000, 4_000_000):
            model, long = subject.make(), part(arrays, np.arange(rows) % subject.rows)
            try:
                subject.run(model, *long, time=np.arange(rows), progress=interrupt)
            except KeyboardInterrupt:
                break
        else:
            pytest.fail("no run was interrupted")
        done = model.n_rows
        assert 0 < done < rows
        head, times = part(long, slice(done + 20)), np.arange(done + 20)
        expected = subject.outputs(subject.make(), head, time=times)[done:]
        assert subject.outputs(model, head, time=times)[done:].tolist() == expected.tolist()

    @pytest.mark.parametrize("new", [True, False])
    def test_a_run_that_runs_out_of_memory_changes_nothing(self, subject, new, monkeypatch):
        """Here the core is whole. test_interpreter.py has it fail in the middle of a row."""

        def exhausted(done, total):
            if done:
                raise MemoryError

        monkeypatch.setattr(base, "allocation_limit", lambda: 1e12)
        model, twin = (subject.make() if new else subject.trained(dated=True) for _ in range(2))
        time = days(subject.rows + 30)[subject.rows :]
        with pytest.raises(MemoryError):
            subject.run(model, *subject.data(30, 1), time=time, progress=exhausted)
        assert state(model) == state(twin)
        assert_same(subject.future(model), subject.future(twin))

    def test_two_threads_on_one_model(self, subject):
        """Every row is the same, so every order of whole calls must give the same model."""
        same = part(subject.data(5, 0), np.zeros(20, int))
        shared, alone = subject.trained(), subject.trained()

        def work(model):
            for _ in range(4):
                subject.run(model, *same)
                subject.predict(model, *part(same, 0))
                subject.update(model, *part(same, 0))
                copy.copy(model)

        threads = [threading.Thread(target=work, args=(shared,)) for _ in range(2)]
        for thread in threads:
            thread.start()
            work(alone)
        for thread in threads:
            thread.join()
        assert_same(subject.future(shared), subject.future(alone))

    @pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
    @pytest.mark.filterwarnings("ignore:.*fork")
    def test_a_fork_during_a_call_gets_a_whole_model(self, subject):
        expected = subject.future(subject.trained())
        model, started = subject.make(), threading.Event()

        def linger(done, total):
            started.set()
            time.sleep(0.02)

        arrays = subject.data(subject.rows, 0)
        thread = threading.Thread(target=lambda: subject.run(model, *arrays, progress=linger))
        thread.start()
        assert started.wait(60)
        if (child := os.fork()) == 0:
            signal.alarm(60)
            try:
                assert_same(subject.future(model), expected)
                os._exit(0)
            finally:
                os._exit(1)
        thread.join()
        assert os.waitpid(child, 0)[1] == 0
        assert_same(subject.future(model), expected)


class SavedFiles:
    def test_damaged_bytes_get_an_error_that_says_which(self, subject, tmp_path):
        check_damaged_bytes(subject.trained(dated=True), tmp_path / "model.npz")

    @pytest.mark.parametrize("cache", [True, False])
    def test_altered_entries_give_a_model_or_an_error(self, subject, cache, tmp_path):
        check_altered_entries(subject, tmp_path / "model.npz", cache=cache)

    @pytest.mark.parametrize("dated", [False, True])
    def test_another_algorithm_relearns_to_the_bit(self, subject, dated):
        model = subject.trained(dated=dated)
        loaded = relearnt(model)
        assert state(loaded) == state(model)
        assert_same(subject.future(loaded), subject.future(model))

    @pytest.mark.parametrize("rows", [31, 32, 47, 64, 203])
    def test_relearning_under_max_history_keeps_the_record(self, subject, rows):
        if subject.max_history is None:
            pytest.skip("this model keeps every row")
        model, times = subject.make(max_history=subject.max_history), days(rows + 40)
        arrays = subject.data(rows + 40, 0)
        subject.run(model, *part(arrays, slice(rows)), time=times[:rows])
        loaded = relearnt(model)
        assert state(loaded)[0] == state(model)[0]
        assert without_cache(state(loaded)[1]) == without_cache(state(model)[1])
        models = copy.copy(loaded), loaded
        assert_same(*(subject.outputs(m, arrays, time=times)[rows:] for m in models))
        assert loaded.n_rows == rows + 40


class Delays:
    """For a model whose `run` takes `delay=`, and whose `update` takes an outcome by its time."""

    @pytest.mark.parametrize("dated", [False, True])
    def test_a_delay_holds_across_runs_and_saves(self, subject, dated, tmp_path):
        arrays, times = subject.data(subject.rows, 0), days(subject.rows) if dated else None
        expected = subject.outputs(subject.make(), arrays, time=times, delay=13)
        assert expected.tolist() != subject.outputs(subject.make(), arrays).tolist()
        model, cuts = subject.make(), [0, 5, *range(20, 40), subject.rows]
        for rows in map(slice, cuts, cuts[1:]):
            when = times[rows] if dated else None
            found = subject.outputs(model, part(arrays, rows), time=when, delay=13)
            assert found.tolist() == expected[rows].tolist()
            if rows.stop % 5 == 0:
                model.save(tmp_path / "model")
                model = an.load(tmp_path / "model") if rows.stop % 2 else relearnt(model)

    def test_an_outcome_is_not_seen_until_its_delay_is_over(self, subject):
        arrays, cut, delay = subject.data(subject.rows, 0), subject.rows // 3, 7
        edited = (np.concatenate([arrays[0][:cut], subject.changed(arrays[0])[cut:]]), *arrays[1:])
        first, second = (subject.outputs(subject.make(), a, delay=delay) for a in (arrays, edited))
        assert first[: cut + delay + 1].tolist() == second[: cut + delay + 1].tolist()
        assert first.tolist() != second.tolist()

    def test_outcomes_that_come_late_equal_a_run_with_that_delay(self, subject):
        arrays, times, delay = subject.data(subject.rows, 0), days(subject.rows), 5
        expected, model = subject.outputs(subject.make(), arrays, delay=delay), subject.make()
        for t in range(subject.rows):
            assert_same(subject.predict(model, *part(arrays, t)), expected[t])
            subject.update(model, None, *part(arrays[1:], t), time=times[t])
            if t >= delay:
                subject.update(model, arrays[0][t - delay], time=times[t - delay])

    def test_a_table_sent_daily_with_its_last_outcomes_empty_keeps_the_delay(self, subject):
        arrays, times, delay = subject.data(40, 0), days(40), 4
        expected, model = subject.outputs(subject.make(), arrays, delay=delay), subject.make()
        for end in range(10, 41):
            y = subject.blanked(arrays, slice(end - 2, None))[0]
            sent = part((y, *arrays[1:]), slice(end))
            found = subject.outputs(model, sent, time=times[:end], delay=delay)
            assert found[-1] == expected[end - 1]

    @pytest.mark.parametrize("limited", [False, True])
    def test_outcomes_in_any_order_survive_saving(self, subject, limited):
        arrays, times = subject.data(subject.rows, 0), days(subject.rows)
        due = np.arange(subject.rows) + np.random.default_rng(0).geometric(0.2, subject.rows) - 1
        settings = {"max_history": subject.max_history} if limited else {}
        unbroken, resumed = subject.make(**settings), subject.make(**settings)
        for t in range(subject.rows):
            for model in (unbroken, resumed):
                subject.update(model, None, *part(arrays[1:], t), time=times[t])
                for row in np.flatnonzero(due == t)[::-1]:
                    subject.update(model, *part(arrays, row), time=times[row])
            if t % 9 == 0:
                resumed = copy.copy(resumed) if limited or t % 2 else relearnt(resumed)
        assert state(resumed) == state(unbroken)
        assert_same(subject.future(resumed), subject.future(unbroken))

    def test_a_bad_delay_is_refused(self, subject):
        model, arrays = subject.trained(), subject.data(5, 1)
        for delay in (-1, 0.5, "2"):
            refused(model, "delay", lambda d=delay: subject.run(model, *arrays, delay=d))


class Battery(OneLoop, OddInput, Dates, Concurrency, SavedFiles):
    """All the checks. A subclass supplies the fixture `subject`."""
