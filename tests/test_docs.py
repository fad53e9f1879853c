"""The Python examples of the README and the manual run, and their links lead somewhere."""

import re
import shutil
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?!\w+:)([^)#\s]+)[^)\s]*\)")


def examples(page):
    """Each Python block, padded so that a traceback gives its line in the page."""
    text = page.read_text("utf-8")
    return [
        "\n" * text.count("\n", 0, block.start(2)) + block[2]
        for block in FENCED.finditer(text)
        if block[1] == "python"
    ]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=name_of)
def test_the_examples_run(page, data_folder, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("agg")
    names = {"__name__": "__main__", "DATA": data_folder}
    try:
        for code in examples(page):
            for file in re.findall(r'DATA / "([^"]+)"', code):
                if not (data_folder / file).exists():
                    pytest.skip(f"the rest of the page needs {file}, which is not redistributable")
            exec(compile(code, page, "exec"), names)
    finally:
        plt.close("all")


def test_links_lead_to_files():
    broken = [
        f"{name_of(page)}: {target}"
        for page in PAGES
        for target in LINK.findall(re.sub(r"`[^`]*`", "", FENCED.sub("", page.read_text("utf-8"))))
        if not (page.parent / target).exists()
    ]
    assert not broken
