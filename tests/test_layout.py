"""What only goes wrong once the program is installed."""

import ast
import configparser
from pathlib import Path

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
