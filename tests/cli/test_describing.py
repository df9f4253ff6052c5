"""Finding out what a project holds, and setting its ranges, without the editor."""

import json

import pytest
from click.testing import CliRunner

import plants
from plants.cli import program


def test_a_node_tells_its_kind_inputs_and_settings():
    project = plants.Project().add("Box", size=2).add("Seed").connect("Box", "Seed").lock("Seed.count")
    project = project.with_control("Controls.many", 3, "integer").set("Seed.count", "Controls.many * 2")
    seed = project.describe("Seed")
    assert seed["kind"] == "Seed" and seed["inputs"]["plant"] == ["Box"] and seed["inputs"]["ground"] == []
    count = seed["settings"]["count"]
    assert (count["type"], count["value"], count["locked"]) == ("integer", "Controls.many * 2", True)
    assert project.describe("Controls")["settings"]["many"]["value"] == 3
    with pytest.raises(plants.SporelingError, match="Did you mean 'Seed'"):
        project.describe("Sed")


def test_a_range_is_what_randomise_draws_from():
    project = (
        plants.load("porcini").with_range("Seed.count", "70..72").with_range("Cap.colour", ["red", "blue"])
    )
    rolls = [project.randomised(seed) for seed in range(30)]
    assert {roll.get("Seed.count") for roll in rolls} == {70, 71, 72}
    assert {roll.get("Cap.colour") for roll in rolls} == {"#ff0000", "#0000ff"}
    drawn = project.describe("Seed")["settings"]["count"]["range"]
    assert project.with_range("Seed.count", drawn) == project
    assert project.with_range("Seed.count", None).set("Seed.count", 9).randomised(1).get("Seed.count") == 9
    with pytest.raises(plants.SporelingError, match="count"):
        project.with_range("Seed.count", "Cap.width")


def test_the_command_line_does_the_same(tmp_path):
    saved, run = str(tmp_path / "a.plant"), CliRunner().invoke
    flags = ["--control", "Controls.size=1", "--range", "Controls.size=4..4", "--range", "Seed.count=2..2"]
    assert run(program, ["generate", "porcini", *flags, "--randomise", "-o", saved]).exit_code == 0
    (controls,) = json.loads(run(program, ["describe", saved, "Controls", "--json"]).stdout)
    assert controls["settings"]["size"]["value"] == 4
    assert '2  Randomise: {"between": ' in run(program, ["describe", saved, "Seed"]).stdout
    assert "Seed; plant: " in run(program, ["describe", saved]).stdout
