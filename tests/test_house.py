"""What import-linter cannot hold."""

import ast
import re
from collections import Counter
from pathlib import Path

import gd_explorer

TREES = {path: ast.parse(path.read_text(encoding="utf-8")) for path in Path(gd_explorer.__file__).parent.rglob("*.py")}


def nodes(kind):
    return [(path, node) for path, tree in TREES.items() for node in ast.walk(tree) if isinstance(node, kind)]


def test_a_class_name_means_one_thing():
    names = Counter(node.name for _path, node in nodes(ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_objectives_are_asked_what_they_can_do_and_not_what_they_are():
    kinds = {"Regression", "LeastSquares", "RowByRow", "FormulaObjective", "Surface", "Bowl"}
    askers = [
        path.name
        for path, call in nodes(ast.Call)
        if ast.unparse(call.func) == "isinstance" and ast.unparse(call.args[1]) in kinds
    ]
    assert askers == ["regression.py"]  # for `with_rows`, through which everyone else asks


def test_the_architecture_page_names_only_files_and_rooms_that_exist():
    root = Path(__file__).parents[1]
    page = (root / "docs/architecture.md").read_text(encoding="utf-8")
    named = set(re.findall(r"`([\w/]+(?:/|\.py|\.json|\.po))`", page))
    assert len(named) > 50
    assert [name for name in named if not (root / name).exists() and not any((root / "gd_explorer").rglob(name))] == []
