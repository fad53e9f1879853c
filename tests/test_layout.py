"""The core is portable, and its includes and the package's imports point one way."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def test_system_calls_and_builtins_stay_behind_one_header():
    forbidden = r"__builtin_|__linux__|__APPLE__|_WIN32|<(sys/\w+|unistd|pthread|windows)\.h>"
    forbidden += r"|std::lround|gil_scoped"  # long has 32 bits on Windows; see WithoutGil
    for folder in "analogon", "bindings":
        for path in (ROOT / "cpp" / folder).rglob("*.[ch]pp"):
            found = re.search(forbidden, path.read_text("utf-8"))
            assert path.stem == "platform" or not found, f"{path} has {found}"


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


def _imports(node):
    """The names that it imports when run, at once or inside a function."""
    if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
        return
    if isinstance(node, ast.Import):
        yield from ((alias.name,) for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        assert not node.level, "imports are absolute"
        yield from ((f"{node.module}.{alias.name}", node.module) for alias in node.names)
    for child in ast.iter_child_nodes(node):
        yield from _imports(child)


def test_no_python_module_imports_itself_through_others():
    trees = {"analogon._core": ast.parse("")}  # the extension
    for path in (ROOT / "python").rglob("*.py"):
        name = ".".join(path.relative_to(ROOT / "python").with_suffix("").parts)
        trees[name.removesuffix(".__init__")] = ast.parse(path.read_text("utf-8"))
    graph = {
        name: {next(filter(trees.__contains__, names), None) for names in _imports(tree)} - {None}
        for name, tree in trees.items()
    }
    assert "analogon._data.frames" in graph["analogon._data.inputs"]  # inside a function
    TopologicalSorter(graph).prepare()  # raises a CycleError that lists the modules
