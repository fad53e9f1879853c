"""The core's includes point one way, in the order that the architecture page gives."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def test_a_folder_includes_only_the_layers_before_its_own():
    section = (ROOT / "docs/architecture.md").read_text("utf-8").split("\n## ")[1]
    rows = re.findall(r"^\| (`.*?) \|", section, re.MULTILINE)
    layer = {folder: i for i, row in enumerate(rows) for folder in re.findall(r"\w+", row)}
    core = ROOT / "cpp/analogon"
    assert set(layer) == {folder.name for folder in core.iterdir()}
    for path in core.rglob("*.[ch]pp"):
        own, text = path.relative_to(core).parts[0], path.read_text("utf-8")
        assert "pybind11" not in text, path
        for folder in re.findall(r'#include "analogon/(\w+)/', text):
            assert folder == own or layer[folder] < layer[own], f"{path} includes {folder}"
