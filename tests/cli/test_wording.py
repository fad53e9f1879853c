"""A model's messages name options and the file's rows, and leave the user's own text alone."""

from pathlib import Path


def test_a_name_that_looks_like_an_argument_or_a_row_stays_as_it_is(cli):
    name = "max_move=1 row 1"
    Path("in.csv").write_text(f"a,{name}\n1,1\n1,1\n1,50\n")
    message = cli.error("backtest in.csv --prices")
    assert f"row 4, column '{name}', is 50" in message
    assert "raise --max-move, which is 10" in message
    assert cli.json("backtest in.csv --prices --max-move 60")["periods"] == 2


def test_a_fault_in_a_coming_row_names_that_row(cli):
    rows = [
        f"{shop},{t},{t % 5 if t < 30 else ''},{'1e200' if (shop, t) == ('b', 30) else t % 2}"
        for shop in "ab"
        for t in range(1, 31)
    ]
    Path("in.csv").write_text("\n".join(["shop,t,y,offer", *rows]))
    result = cli("forecast in.csv --id shop --inputs offer")
    assert result.exit_code == 3
    assert "series 'b': in.csv, row 61, column 'offer', is 1e+200" in result.stdout
