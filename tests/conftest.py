import os

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(autouse=True)
def sporeling_home(tmp_path_factory, monkeypatch):
    """Keeps every test away from the user's own kits, templates and settings."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("SPORELING_HOME", str(home))
    return home
