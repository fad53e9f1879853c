"""Late outcomes, text and forecasts of several parts, in `classify` and `combine`."""

import numpy as np
import pandas as pd
import pytest

import analogon as an
from support import sheets
from support.label_streams import tickets
from support.sheets import read, write


@pytest.mark.parametrize(
    ("verb", "frame"),
    [("combine", sheets.forecasts()), ("classify --inputs all", sheets.weather())],
    ids=["combine", "classify"],
)
def test_a_daily_job_with_a_delay_equals_one_run(cli, verb, frame):
    cli.text(f"{verb} {write(frame)} --delay 13 -o whole.csv")
    cli.text(f"{verb} in.csv -o prompt.csv")
    cli.text(f"{verb} {write(frame[:55])} --delay 13 --state model")
    for end in range(56, 61):
        cli.text(f"{verb} {write(frame[:end])} --state model -o day.csv")
        assert read("day.csv").iloc[0].tolist() == read("whole.csv").iloc[end - 1].tolist()
    assert not read("whole.csv")[55:].equals(read("prompt.csv")[55:])


def test_a_label_that_is_filled_in_later_is_learnt(cli):
    frame = sheets.weather()
    gappy = frame.assign(sky=frame.sky.where(frame.index != 50))
    cli.text(f"classify {write(gappy)} --state model")
    before = an.load("model").predict_proba()
    cli.text(f"classify {write(frame)} --state model")
    assert an.load("model").predict_proba().tolist() != before.tolist()


def test_inputs_may_be_text(cli):
    y, X = tickets(120, 0)
    frame = pd.DataFrame(X, columns=["town", "note", "heat"]).assign(label=y)
    expected = an.Classifier().run(y, X).probabilities[:, 2]
    frame.loc[119, "label"] = None
    cli.text(f"classify {write(frame[:100])} --inputs all --state model")
    text = cli.text(f"classify {write(frame)} --state model -o out.csv --explain")
    np.testing.assert_allclose(read("out.csv")["probability sun"], expected[100:])
    assert "'note' is read as categories or words" in text
    assert "note: " in text


def test_an_empty_label_column_is_refused(cli):
    rows = "".join(f"2024-01-{day:02},,{1000 + day}\n" for day in range(1, 20))
    for name in ("sky", "label"):
        write(f"date,{name},pressure\n{rows}")
        assert f"'{name}' of in.csv has no values" in cli.error("classify in.csv")


def test_na_is_a_class_unless_it_may_be_a_missing_label(cli):
    def classes(labels, options=""):
        write(pd.DataFrame({"t": range(30), "region": labels * 10}))
        return cli.json(f"classify in.csv {options}")["classes"]

    assert classes(["EU", "NA", "APAC"]) == ["APAC", "EU", "NA"]
    assert classes(["Europe", None, "NA"]) == ["Europe", "NA"]
    assert classes(["EU", "NA", "APAC"], "--missing NA") == ["APAC", "EU"]
    assert classes(["wet", "NA", "dry"]) == ["dry", "wet"]
    assert "list it in --classes" in cli.text("classify in.csv")
    assert classes(["wet", "NA", "dry"], "--classes NA") == ["NA", "dry", "wet"]


def test_combine_takes_several_quantiles(cli):
    sheet = sheets.forecasts()
    shifts = {"q0.1": -1, "q0.9": 1}
    table = {f"{e} {q}": sheet[e] + shift for e in ("good", "poor") for q, shift in shifts.items()}
    frame = sheet[["date", "actual"]].assign(**table)
    expected = an.Combiner(quantile=(0.1, 0.9)).run(sheet.actual, table).predictions
    frame.loc[59, "actual"] = np.nan
    cli.text(f"combine {write(frame[:40])} --quantile 0.1,0.9 --state model --plot weights.png")
    found = cli.json(f"combine {write(frame)} --state model -o out.csv")
    assert found["predictions"] == [dict(zip(shifts, np.asarray(expected)[59], strict=True))]
    assert read("out.csv")[[*shifts]].to_numpy().tolist() == np.asarray(expected)[40:].tolist()
    assert found["scores"]["levels"].keys() == {"0.1", "0.9"}


def test_combine_takes_class_probabilities(cli):
    write(
        "outcome,a up,a down,b up,b down\n"
        + "up,.9,.1,.4,.6\ndown,.2,.8,.5,.5\n" * 20
        + ",.7,.3,0,1\n"
    )
    (found,) = cli.json("combine in.csv --classes up,down -o out.csv")["predictions"]
    assert found == pytest.approx({"probability up": 0.7, "probability down": 0.3})
    assert read("out.csv")["weight a"].iloc[-1] == 1


def test_combine_takes_a_long_file_of_many_series(cli):
    sheet = sheets.forecasts()
    frame = pd.concat([sheet.assign(shop="NA"), sheet[30:].assign(shop="EU")], ignore_index=True)
    frame.loc[89, "actual"] = np.nan
    run = an.combine_panel(frame, id="shop", time="date", target="actual", pooled=True, delay=2)
    found = cli.json(f"combine {write(frame)} --id shop --pooled --delay 2 -o out.csv --plot w.png")
    assert read("out.csv").prediction.tolist() == run.predictions.tolist()
    assert [(row["shop"], row["prediction"]) for row in found["predictions"]] == [
        ("EU", run.predictions[89])
    ]
    write(frame.assign(cutoff=frame.date - pd.Timedelta(days=3)))
    assert "2 series, 2 experts" in cli.text("combine in.csv --id shop --pooled -o cut.csv")
    assert read("cut.csv").prediction.tolist() == run.predictions.tolist()
    assert "row 2 and row 92" in cli.error(
        f"combine {write(frame.iloc[[*range(90), 0]])} --id shop"
    )
    assert "--id" in cli.error("combine in.csv --pooled")
