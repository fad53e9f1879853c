"""What format 3 adds to a Portfolio."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from analogon._data import storage

_SETTINGS = {"delay": 0, "rebalance": 1, "kelly": 1.0, "target_volatility": None}
_FACTS = {"cash_varies": False, "sides": None, "periods_per_year": None}


def _from_format_2(header: Mapping[str, Any], arrays: storage.Arrays) -> storage.Content:
    """The experts go on as they were. The figures since the start open at the present wealth."""
    header = {
        **header,
        "settings": {**header["settings"], **_SETTINGS},
        "facts": {**header["facts"], **_FACTS},
    }
    if header["columns"] is None:
        return header, arrays
    held, log_wealth = arrays["record.held"], arrays["record.log_wealth"]
    opened = np.array([arrays["record.panel.periods"][0] > 0], np.int64)
    none, nothing, paths = np.zeros(1, np.int64), np.zeros(len(held)), 4 + len(held)
    added = {
        "account_log_wealth": log_wealth,
        "log_capital": log_wealth,
        "ledger.periods": none,
        "ledger.bought": nothing,
        "ledger.powers": np.zeros(32),
        "ledger.buy_and_hold_powers": np.zeros(32),
        "ledger.logs": np.zeros(2 + 2 * paths),
        "ledger.means": np.zeros(1 + paths),
        "ledger.sizes": np.zeros(2 + 2 * paths),
    }
    for account in "account", "late_account":
        added |= {f"{account}.opened": opened, f"{account}.held": held, f"{account}.orders": none}
    for account in "ledger.buy_and_hold", "ledger.equal_weights":
        added |= {f"{account}.opened": none, f"{account}.held": nothing, f"{account}.orders": none}
    return header, {**arrays, **{f"record.{name}": array for name, array in added.items()}}


FROM_FORMAT_2: dict[str, storage.Migration] = {"Portfolio": _from_format_2}
