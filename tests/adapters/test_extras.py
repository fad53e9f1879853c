"""An adapter without its framework says how to install it."""

import sys
from importlib import import_module

import pytest


@pytest.mark.parametrize("extra", ["river", "skfolio", "sktime"])
def test_a_missing_framework_gives_the_command(extra, monkeypatch):
    adapter = f"analogon.adapters.{extra}"
    for name in list(sys.modules):
        if name.startswith((adapter, f"{extra}.")):
            monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, extra, None)
    with pytest.raises(ImportError, match=rf'pip install "\.\[{extra}\]"'):
        import_module(adapter)
