import json

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import plants
from plants.cli import program
from tests.export.read_back import drawn, numbers, table


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(line):
    return CliRunner().invoke(program, ["generate", *line.split()], catch_exceptions=False)


def test_the_command_gives_what_the_api_gives(tmp_path):
    line = "mushroom --seed 7 --randomize --set Seed.count=4 --set Seed.scale=0.8..1.2 -o a.glb -o b/a.csv --json"
    printed = json.loads(run(line).stdout)
    patch = plants.generate(
        plants.load("mushroom").randomised(7).set("Seed.count", 4).set("Seed.scale", "0.8..1.2")
    )
    patch.export("api/a.glb")
    assert (tmp_path / "a.glb").read_bytes() == (tmp_path / "api/a.glb").read_bytes()
    assert list(printed) == ["requested", "placed", "vertices", "triangles", "warnings", "files"]
    assert printed["triangles"] == len(drawn(tmp_path / "a.glb")) and printed["vertices"] == patch.vertices
    assert printed["requested"] == printed["placed"] == len(table(tmp_path / printed["files"][1])) == 4


def test_a_seed_without_randomise_keeps_the_settings():
    run("mushroom --seed 9 -o a.plant")
    saved, template = plants.load("a.plant"), plants.load("mushroom")
    assert saved.seed == 9 and saved.get("Seed.radius") == template.get("Seed.radius")


def test_plants_that_do_not_fit_are_counted_and_warned_of():
    line = "porcini --set Seed.count=50 --set Seed.radius=0.3 --set Seed.min_separation=0.3 -o a.csv"
    printed = json.loads(run(line + " --json").stdout)
    assert printed["requested"] == 50 and 0 < printed["placed"] < 10
    plain = run(line)
    assert plain.exit_code == 0 and printed["warnings"][0] in plain.stderr and "a.csv" in plain.stdout


def test_plants_stand_on_a_heightmap(tmp_path):
    Image.fromarray(np.tile(np.linspace(0, 255, 16).astype(np.uint8), (16, 1))).save("ramp.png")
    run("porcini --ground ramp.png --ground-size 10 --ground-height 2 --set Seed.radius=4 -o a.csv")
    x, z = numbers(table(tmp_path / "a.csv"), "x", "z").T
    assert np.polyfit(x, z, 1)[0] == pytest.approx(0.2, abs=0.02)


def test_export_options_are_flags(tmp_path):
    assert (
        run("porcini --preset unity --layout merged --lods 2 --no-wind --chunk-size 2,5 -o a").exit_code == 0
    )
    assert sorted(path.name for path in tmp_path.glob("[!.]*")) == ["a.glb", "a_lod1.glb"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("mushrom -o a.glb", "Did you mean 'mushroom'"),
        ("mushroom", "Missing option"),
        ("mushroom -o a.stl", "'.stl' is not a known extension"),
        ("mushroom -o a.glb --set Seed.count", "is not NODE.PARAM=VALUE"),
        ("mushroom -o a.glb --set count=0.5", "NODE."),
        ("mushroom -o a.glb --set Seed.cuont=3", "Did you mean 'count'"),
        ("mushroom -o a.glb --set Seed.count=-3", "outside the limits"),
        ("mushroom -o a.glb --seed -1", "seed"),
        ("mushroom -o a.glb --preset godto", "Did you mean 'godot'"),
        ("mushroom -o a.glb --ground-size 3", "need --ground"),
        ("mushroom -o a.glb --triangle-limit 1000", "over the limit of 1,000"),
    ],
)
def test_bad_input_gets_a_message_and_no_file(line, cause, tmp_path):
    result = run(line)
    assert result.exit_code != 0 and cause in result.stderr and not list(tmp_path.iterdir())


def test_a_picture_is_lit_as_its_project_says_unless_the_flag_says_otherwise(tmp_path):
    plants.Project().add("Box").with_light("night").save("box.plant")
    run("box.plant -o night.png")
    run("box.plant --light day -o day.png -o day.plant")
    night, day = (np.asarray(Image.open(f"{name}.png")).mean() for name in ("night", "day"))
    assert night < 0.6 * day and "light" not in json.loads((tmp_path / "day.plant").read_text())


def test_an_unknown_light_is_refused_in_a_flag_and_in_a_file(tmp_path):
    assert "Did you mean 'night'?" in run("mushroom --light nite -o a.png").stderr
    (tmp_path / "a.plant").write_text(
        '{"format": "sporeling-project", "version": 2, "light": "noon", "nodes": []}'
    )
    assert "a.plant: Unknown light 'noon'. Choose from: day, dusk, night." in run("a.plant -o a.png").stderr
