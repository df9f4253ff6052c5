"""Rules for the source: what would go wrong once it is installed, or once a node is added."""

import ast
import configparser
from pathlib import Path

import pytest

import plants.nodes  # noqa: F401, which registers the kinds
from plants.graph.kinds import KINDS

ROOT = Path(__file__).parent.parent


def test_every_package_is_listed_for_the_wheel():
    config = configparser.ConfigParser()
    config.read(ROOT / "setup.cfg")
    folders = {
        path.parent.relative_to(ROOT) for top in ("plants", "editor") for path in (ROOT / top).rglob("*.py")
    }
    names = {".".join(("plants",) * (folder.parts[0] == "editor") + folder.parts) for folder in folders}
    assert set(config["options"]["packages"].split()) == names | {"plants.kits", "plants.templates"}


def test_the_editor_imports_itself_relatively_and_the_library_absolutely():
    for path in (ROOT / "editor").rglob("*.py"):
        depth = len(path.relative_to(ROOT).parts) - 1
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                assert node.level <= depth, path
                assert node.level or node.module.split(".")[0] != "editor", path
            elif isinstance(node, ast.Import):
                assert all(alias.name.split(".")[0] != "editor" for alias in node.names), path


def kinds_compared(source):
    """The lines that tell kinds of node apart by name: in a comparison, a `case`, or a list of names."""

    def is_kind(node):
        return isinstance(node, ast.Constant) and node.value in KINDS

    def compares_kind(node):
        if isinstance(node, ast.Compare):
            sides = [node.left, *node.comparators]
            return any(is_kind(item) for side in sides for item in getattr(side, "elts", [side]))
        if isinstance(node, ast.Tuple | ast.List | ast.Set):
            return bool(node.elts) and all(map(is_kind, node.elts))
        return isinstance(node, ast.MatchValue) and is_kind(node.value)

    return sorted({node.lineno for node in ast.walk(ast.parse(source)) if compares_kind(node)})


@pytest.mark.parametrize(
    ("source", "lines"),
    [
        ('node.kind != "Seed"', [1]),
        ('(node.kind, name) == ("Part", "shapes")', [1]),
        ('MOVERS = ("Part", "Transform")', [1]),
        ('match kind:\n    case "Merge": pass', [2]),
        ('edits.add(document, "Seed")', []),
        ('("Seed", "count", 20)', []),
    ],
)
def test_comparing_a_kind_is_told_from_creating_one(source, lines):
    assert kinds_compared(source) == lines


def test_only_migrations_tell_kinds_of_node_apart_by_name():
    found = [
        f"{path.relative_to(ROOT)}:{line}"
        for top in ("plants", "editor")
        for path in sorted((ROOT / top).rglob("*.py"))
        if not path.is_relative_to(ROOT / "plants" / "graph" / "migrations")
        for line in kinds_compared(path.read_text("utf-8"))
    ]
    assert not found, "Ask for a trait of `node.declaration` instead: see `Node` in plants/graph/kinds.py."
