"""`analogon backtest` gives what `Portfolio` does, under each of its options."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import analogon as an
from support.markets import bouncing, noise, prices_of


@pytest.fixture
def prices(cli):
    dates = pd.bdate_range("2020-01-01", periods=101, name="date")
    prices = pd.DataFrame(prices_of(bouncing(100, 3)).round(4), dates, ["Ash", "Elm", "Oak"])
    prices.to_csv("prices.csv")
    return prices


@pytest.mark.parametrize(
    ("options", "settings"),
    [
        ("--delay 1 --rebalance weekly", {"delay": 1, "rebalance": "weekly"}),
        (
            "--rebalance 3 --kelly 0.5 --experts olmar",
            {"rebalance": 3, "kelly": 0.5, "experts": "olmar"},
        ),
        ("--target-volatility 0.1 --cash", {"target_volatility": 0.1, "cash": True}),
        ("--fee oak=0,ash=0.002,Elm=0.01", {"fee": {"Ash": 0.002, "Elm": 0.01, "Oak": 0}}),
    ],
)
def test_an_option_is_the_models_argument(cli, prices, options, settings):
    expected = an.Portfolio(**settings).run(prices=prices)
    for _ in range(2):  # the saved model agrees with the same options
        found = cli.json(f"backtest prices.csv --prices {options} --state model.npz")
        for name in "final_wealth", "late_wealth", "p_value", "fee":
            assert found[name] == pytest.approx(getattr(expected, name))


def test_a_daily_job_keeps_its_inputs_and_cash_and_reports_since_its_start(cli, prices):
    table = prices.assign(vix=noise(101, 1).round(4), bills=1e-4)
    table[:-1].to_csv("past.csv")
    table[-1:].to_csv("today.csv")
    cli.text("backtest past.csv --prices --inputs vix --cash-returns bills --state model.npz")
    state = Path("model.npz").read_bytes()
    text = cli.text("backtest today.csv --prices --state model.npz")
    assert "Backtest of 100 periods" in text
    assert "This run         1 period" in text
    Path("model.npz").write_bytes(state)
    found = cli.json("backtest today.csv --prices --state model.npz")
    whole = an.Portfolio(cash=True).run(
        prices=prices, X=table[["vix"]], cash_returns=table["bills"]
    )
    assert found["annual_return"] == pytest.approx(whole.annual_return)
    assert found["this_run"]["periods"] == 1


def test_returns_in_per_cent(cli, prices):
    returns = prices.pct_change()[1:].round(4)
    (100 * returns).round(2).to_csv("percent.csv")
    assert "give --percent" in cli.error("backtest percent.csv --returns")
    assert "--percent" in cli.error("backtest percent.csv")
    wealth = an.Portfolio().fit(returns=returns).wealth
    assert cli.json("backtest percent.csv --percent")["final_wealth"] == pytest.approx(wealth)
    returns.map("{:.2%}".format).to_csv("signs.csv")
    assert "give --returns" in cli.error("backtest signs.csv --percent")


def test_orders(cli, prices):
    line = "backtest prices.csv --prices --fee 0.001 --shares ash=30 --money 9000 --min-trade 200"
    model = an.Portfolio(fee=0.001).fit(prices=prices)
    expected = model.orders({"Ash": 30}, prices.iloc[-1], 9000, min_trade=200)
    assert cli.json(line)["orders"]["trades"] == expected.trades.to_dict()
    assert repr(expected) in cli.text(line)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--prices --fee 0.1,0.2", "ABC=0.001"),
        ("--prices --fee Ash=0.001", "nothing for the asset 'Elm'"),
        ("--prices --rebalance daily", "--rebalance is 'daily'"),
        ("--prices --lot 100", "give --shares or --money"),
        ("--prices --percent", "give one of"),
        ("--returns --money 100", "need --prices"),
    ],
)
def test_a_wrong_option_says_what_would_work(cli, prices, options, message):
    assert message in cli.error(f"backtest prices.csv {options}")


def test_a_price_of_zero_that_is_quoted_again_is_named(cli, prices):
    prices.iloc[:5, 1] = np.zeros(5)
    prices.to_csv("prices.csv")
    assert "row 7, column 'Elm', at 2020-01-08" in cli.error("backtest prices.csv --prices")
