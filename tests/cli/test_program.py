import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import plants
from plants.cli import program

ROOT = Path(__file__).parents[2]


def run(*words, opened=None):
    return CliRunner().invoke(
        program, words, obj=lambda sources: opened.append(sources) or 0, catch_exceptions=False
    )


@pytest.mark.parametrize(
    ("listing", "entry"), [("templates", "ink-cap"), ("kits", "mushroom"), ("nodes", "Distort")]
)
def test_listings_print_names_as_text_and_as_json(listing, entry):
    assert entry in run(listing).stdout
    assert entry in [item["name"] for item in json.loads(run(listing, "--json").stdout)]


def test_the_users_own_templates_are_listed_even_beside_a_broken_one(sporeling_home):
    plants.load("bonnet").save(sporeling_home / "templates" / "mine.plant")
    (sporeling_home / "templates" / "broken.plant").write_text("{")
    listed = {item["name"]: item for item in json.loads(run("templates", "--json").stdout)}
    assert listed["mine"]["title"] == "Bonnet"
    assert "not valid JSON" in listed["broken"]["description"]


@pytest.mark.parametrize("words", [(), ("porcini",), ("a.plant", "bonnet")])
def test_anything_but_a_command_opens_the_editor(words):
    opened = []
    assert run(*words, opened=opened).exit_code == 0
    assert opened == [words]


@pytest.mark.parametrize(
    ("words", "hint"),
    [
        (["generat"], "'generate'"),
        (["porcinni"], "'porcini'"),
        (["nodes", "Sead"], "'Seed'"),
        (["kits", "--jsn"], "--json"),
    ],
)
def test_a_slip_gets_a_did_you_mean(words, hint):
    result = run(*words)
    assert result.exit_code != 0
    assert "Did you mean" in result.stderr
    assert hint in result.stderr


def test_the_version_is_shown():
    assert plants.__version__ in run("--version").stdout


def test_generating_never_imports_qt(tmp_path):
    command = [sys.executable, "-X", "importtime", "main.py", "generate", "bonnet", "-o", tmp_path / "a.bam"]
    imports = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stderr
    assert "panda3d" in imports
    assert "PySide6" not in imports
