"""`compare` and `gp` on files with subjects, counts and several groups."""

import numpy as np
import pandas as pd
import pytest

import analogon as an
from support.sheets import read, write


def chicks():
    random = np.random.default_rng(0)
    chick, day = np.divmod(np.arange(108), 6)
    diet = chick // 6 + 1
    weight = 40 + (random.normal(8, 1, 18)[chick] + 6 * (diet == 3)) * day + random.normal(size=108)
    return pd.DataFrame({"weight": weight.round(1), "Time": day, "Chick": chick + 1, "Diet": diet})


LINE = "compare in.csv --group Diet --target weight"


@pytest.mark.parametrize("option", ["", "--subject chick"])
def test_a_chick_s_number_is_its_subject_and_no_input(cli, option):
    write(frame := chicks())
    found = cli.json(f"{LINE} --groups 1,3 {option}")
    wanted = an.compare_groups(frame, "Time", "weight", "Diet", subject="Chick", groups=[1, 3])
    assert (found["read"]["subject"], found["read"]["inputs"]) == ("Chick", ["Time"])
    assert found["p_value"] == pytest.approx(list(wanted.p_value), rel=1e-3)


def test_it_asks_which_of_two_columns_has_the_subjects(cli):
    write(chicks().assign(pen=lambda f: (f.Chick + 1) // 2))
    assert "give --subject one of 'Chick', 'pen', or none" in cli.error(LINE)
    assert "Give --subject to say" in cli.text(f"{LINE} --subject none --inputs Time")


def test_all_groups_are_compared_by_default(cli):
    write(chicks())
    found = cli.json(f"{LINE} --margin 25 --output out.csv --plot out.png")
    assert [pair["decision"] for pair in found["pairs"]] == ["equivalent", "different", "different"]
    table = read("out.csv")
    assert table.groupby(["first group", "second group"]).size().tolist() == [201] * 3
    assert (table.band_lower < table.lower).all()


def test_successes_in_trials(cli):
    dose, arm = np.tile(np.arange(10), 2), np.repeat(["a", "b"], 10)
    dead = np.random.default_rng(1).binomial(50, 0.1 + 0.05 * dose + 0.3 * (arm == "b"))
    write(pd.DataFrame({"arm": arm, "dose": dose, "dead": dead, "exposed": 50}))
    found = cli.json("compare in.csv --trials exposed")
    assert (found["decision"], found["outcome"]) == ("different", "proportions")


def test_a_curve_of_subjects_goes_on_from_its_state(cli):
    frame = chicks().drop(columns="Diet")
    write(frame[:90])
    assert "Subjects: 15" in cli.text("gp in.csv --target weight --subject Chick --state s.npz")
    write(frame)
    assert "Subjects: 18" in cli.text("gp in.csv --state s.npz")


def test_an_identifier_is_no_input_when_it_is_written_with_a_decimal_point(cli):
    frame = chicks().rename(columns={"Chick": "id"}).astype({"id": float})
    found = cli.json(f"gp {write(frame[['id', 'Time', 'weight']])}")
    assert found["read"]["inputs"] == ["Time"]


@pytest.mark.parametrize("row", [0, 50, 107])
def test_a_spreadsheet_s_error_at_the_start_of_a_row_is_not_skipped_as_a_caption(cli, row):
    frame = chicks()[["Time", "weight"]].astype(object)
    frame.loc[row, "Time"] = "#DIV/0!"
    assert f"row {row + 2}, column 'Time', is '#DIV/0!'" in cli.error(f"gp {write(frame)}")
    assert cli.json("gp in.csv --missing '#DIV/0!'")["read"]["rows"] == 108


@pytest.mark.parametrize("row", [0, 50, 107])
@pytest.mark.parametrize("cell", ["inf", "-Infinity"])
def test_an_infinity_at_the_start_of_a_row_is_not_skipped_as_a_caption(cli, row, cell):
    frame = chicks()[["Time", "weight"]].astype(object)
    frame.loc[row, "Time"] = cell
    assert f"row {row + 2}, column 'Time', is '{cell}'" in cli.error(f"gp {write(frame)}")


def test_a_column_may_be_called_inf(cli):
    frame = chicks()[["Time", "weight"]].rename(columns={"Time": "inf"})
    assert cli.json(f"gp {write(frame)}")["read"]["inputs"] == ["inf"]
