"""What a game or its build script needs of any export."""

import json
import pickle
import struct
from typing import get_args, get_type_hints

import pytest
from click.testing import CliRunner

import plants
from plants import SporelingError
from plants.cli import program
from plants.export.options import SETTINGS
from tests.export.read_back import load_panda


@pytest.fixture
def two_seeds(boxes):
    project = boxes.set("Box.size", 0.6).set("Seed.count", 4).set("Seed.variants", 2)
    project = project.add("Box", "Slab").add("Seed", "Far seed", count=3, radius=9, variants=1)
    project = project.connect("Slab", "Far seed").add("Merge").connect("Seed", "Merge")
    return project.connect("Far seed", "Merge")


def gltf(path):
    data = path.read_bytes()
    return json.loads(data[20 : 20 + struct.unpack("<I", data[12:16])[0]])


@pytest.mark.parametrize("preset", ["godot", "unreal", "none"])
def test_every_gltf_node_has_a_name_of_its_own_and_says_where_it_came_from(two_seeds, tmp_path, preset):
    plants.generate_files(two_seeds, tmp_path / "a.glb", preset=preset, layout="instanced", colliders=True)
    nodes = gltf(tmp_path / "a.glb")["nodes"]
    assert len({node["name"] for node in nodes}) == len(nodes)
    sources = [node["extras"]["node"] for node in nodes if "mesh" in node]
    each = 1 if preset == "none" else 2
    assert (sources.count("Seed"), sources.count("Far seed")) == (4 * each, 3 * each)


def test_placements_say_which_seed_they_came_from(two_seeds, tmp_path):
    patch = plants.generate(two_seeds)
    assert [plant.node for plant in patch.placements] == ["Seed"] * 4 + ["Far seed"] * 3
    copy = pickle.loads(pickle.dumps(patch.placements[-1]))
    assert (copy, copy.node, len(copy)) == (patch.placements[-1], "Far seed", 11)
    patch.export(tmp_path / "a.csv", tmp_path / "a.egg")
    listed = json.loads((tmp_path / "a_species.json").read_text())["species"]
    assert {each["name"]: each["node"] for each in listed} == {"Box": "Seed", "Slab": "Far seed"}
    tagged = load_panda(tmp_path / "a.egg").find_all_matches("**/=node")
    assert {node.get_tag("node") for node in tagged} == {"Seed", "Far seed"}


def test_godot_is_never_given_the_extension_that_it_refuses(two_seeds, tmp_path):
    report = plants.generate_files(two_seeds, tmp_path / "a.glb", preset="godot", gpu_instancing=True)
    assert "extensionsRequired" not in gltf(tmp_path / "a.glb")
    assert report.warnings == [
        "Export: Godot cannot read gpu_instancing, so it is left off. Its package has instancing."
    ]


def test_the_typed_options_are_the_real_ones():
    hints = get_type_hints(plants.ExportOptions)
    assert list(hints) == list(SETTINGS)
    for name, setting in SETTINGS.items():
        if setting.choices:
            assert set(get_args(get_args(hints[name])[0])) - {"color"} == set(setting.choices)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--budget", "10"], "over the budget"),
        (["--set", "Seed.count=5000"], "Seed:"),
        (["--set", "Seed.region=rectangle", "--set", "Seed.radius=2"], "radius has no effect"),
    ],
)
def test_strict_fails_on_any_warning_and_writes_nothing(boxes, tmp_path, flags, cause):
    boxes.save(project := tmp_path / "boxes.plant")
    command = ["generate", str(project), "-o", str(tmp_path / "a.glb"), "--strict"]
    failed = CliRunner().invoke(program, [*command, *flags])
    assert failed.exit_code == 1 and cause in failed.output and "strict" in failed.output
    assert list(tmp_path.iterdir()) == [project]
    assert CliRunner().invoke(program, command).exit_code == 0


def test_strict_counts_a_stale_file_that_had_to_be_kept(boxes, tmp_path):
    plants.generate_files(boxes, tmp_path / "a.glb", lods=2)
    (tmp_path / "a_lod1.glb").write_text("edited")
    before = (tmp_path / "a.glb").read_bytes()
    with pytest.raises(SporelingError, match=r"kept a_lod1\.glb"):
        plants.generate_files(boxes.with_seed(5), tmp_path / "a.glb", strict=True)
    assert (tmp_path / "a.glb").read_bytes() == before
