import gc
import os
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


def pytest_collection_finish():
    gc.freeze()  # or every full collection would walk all the tests and modules again


@pytest.fixture(scope="session")
def homes(tmp_path_factory):
    return tmp_path_factory.mktemp("homes")


@pytest.fixture(autouse=True)
def sporeling_home(homes, monkeypatch):
    """Keeps every test away from the user's own kits, templates and settings."""
    home = Path(mkdtemp(dir=homes))
    monkeypatch.setenv("SPORELING_HOME", str(home))
    return home


@pytest.fixture(scope="session")
def revised_kits(tmp_path_factory):
    """Built-in kits whose mushroom has a made-up second revision: three more caps and stems, and another dome."""
    from plants.base import folders
    from plants.kitbash.kit import read_kit
    from scripts import build_kits

    kits = tmp_path_factory.mktemp("kits").resolve()
    for folder in folders.kits_in(folders.shipped("kits")):
        for file in read_kit(folder).files:
            (copy := kits / file.relative_to(folder.parent)).parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(file.read_bytes())
    source = build_kits.source_of("mushroom")
    parts = dict(source.parts)
    for name in ("cap", "stem"):
        makers = parts[name].makers
        more = {f"new-{number}": make for number, make in enumerate(list(makers.values())[:3])}
        changed = {"dome": makers["bell"]} if name == "cap" else {}
        parts[name] = replace(parts[name], makers={**makers, **more, **changed})
    assert build_kits.revise(replace(source, parts=parts), kits / "mushroom", released=1) == 2
    return kits


@pytest.fixture
def upgrade(revised_kits, monkeypatch):
    """Call it to go on as a later Sporeling, which has the revised kits."""
    from plants.base import folders

    def shipped(name, real=folders.shipped):
        return revised_kits if name == "kits" else real(name)

    return lambda: monkeypatch.setattr(folders, "shipped", shipped)
