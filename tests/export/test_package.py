"""What every engine's package is written from. Each engine's own files have tests of their own."""

import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.interpolate import griddata

import plants
from plants import SporelingError
from plants.export.package import BLOCK
from tests.levels.making import hilly, level

PLAIN = {"preset": "godot", "impostors": False, "lods": 1}


@pytest.fixture
def seen(monkeypatch):
    """Stands in for the engine's writer: it files each block's plants, and keeps what it was given."""
    kept = SimpleNamespace()

    def write(package):
        kept.package, kept.blocks = package, list(package.blocks())
        for group, block in kept.blocks:
            package.write(f"plants/{group.name}_{block.label}.bin", block.plants.tobytes())

    monkeypatch.setattr("plants.export.package.import_module", lambda _: SimpleNamespace(write=write))
    return kept


def two_layers(**settings):
    return level({"density": 0.02}, {"density": 0.01}, **{"size": 400, "ground_material": "own", **settings})


@pytest.mark.parametrize("centre", [(0, 0, 0), (500_100, 4_000_050, 30)])
def test_blocks_and_tiles_hold_every_plant_once(seen, tmp_path, centre):
    project = two_layers(centre=centre)
    report = plants.generate_files(project, tmp_path / "wood", terrain=False, **PLAIN)
    whole, package = plants.generate(project).instances(), seen.package
    assert report.placed == len(whole["id"]) and len(seen.blocks) > 4 and not package.scenery
    tiles = list(package.tiles(lambda _: BLOCK / 4))
    for squares in (seen.blocks, tiles):
        for node in "AB":
            own = np.sort(np.concatenate([s.plants for g, s in squares if g.node == node]), order="id")
            rows = np.flatnonzero(whole["node"] == node)
            rows = rows[np.argsort(whole["id"][rows])]
            assert np.array_equal(own["id"], whole["id"][rows])
            assert np.allclose(own["position"] + package.origin, whole["position"][rows], atol=1e-3, rtol=0)
            assert np.allclose(own["rotation"], whole["rotation"][rows])
    for _, tile in tiles:
        inside = tile.plants["position"][:, :2] / tile.side - tile[:2]
        assert inside.min() >= -1e-4 and inside.max() <= 1 + 1e-4


def test_an_edit_rewrites_only_the_files_under_it_even_after_a_move(seen, tmp_path):
    project = two_layers()
    first = plants.generate_files(project, tmp_path / "wood", terrain=False, **PLAIN)
    assert not first.unchanged
    folder = shutil.move(tmp_path / "wood", tmp_path / "moved.v2")
    stamps = {path: path.stat().st_ino for path in folder.rglob("*.bin")}
    edited = project.place_plant("B", (150, 150, 0))
    report = plants.generate_files(edited, folder, terrain=False, **PLAIN)
    changed = [path.name for path, stamp in stamps.items() if path.stat().st_ino != stamp]
    assert changed == ["B_e1_n1.bin"] and len(report.unchanged) == len(stamps) - 1
    fewer = plants.generate_files(project.set("B.visible", False), folder, terrain=False, **PLAIN)
    assert {path.name[0] for path in fewer.removed} == {"B"} and not list(folder.rglob("B_*"))


def test_a_level_brings_a_ground_that_its_plants_stand_on(seen, tmp_path):
    project = hilly(level({"density": 0.5}, size=20), size=20, height=3, resolution=81)
    plants.generate_files(project, tmp_path / "glade", **PLAIN)
    (ground,) = seen.package.scenery
    assert ground.collider().triangle_count == ground.levels[0]().triangle_count == 2 * 80**2
    detail = seen.package.ground_detail
    assert detail.extent == (-10, -10, 10, 10) and len(detail.surfaces) == 4
    assert set(ground.levels[0]().face_materials) >= {detail.material}


def test_light_plants_get_no_pictures_and_large_ones_switch_early(seen, tmp_path):
    project = level({"density": 0.1}, {"density": 0.01}, size=30).remove("B box")
    project = project.add("Cube Sphere", radius=10).connect("Cube Sphere", "B").set("B.variants", 1)
    plants.generate_files(project, tmp_path / "a", preset="godot", cards=True, terrain=False)
    box, ball = (group.variants[0] for group in seen.package.groups)
    assert (box.is_pictured, len(box.piece.levels), len(box.piece.switches)) == (False, 3, 2)
    assert (ball.is_pictured, len(ball.piece.levels)) == (True, 4) and 30 < ball.piece.switches[0] < 60


def test_only_a_level_with_a_preset_and_no_extension_becomes_a_package(seen, boxes, tmp_path):
    small = level({"density": 0.1}, size=10)
    for project, name, written in ((boxes, "a", "a.glb"), (small, "b.glb", "b.glb"), (small, "c", "c")):
        plants.generate_files(project, tmp_path / name, **PLAIN)
        assert (tmp_path / written).is_dir() == (written == "c")
    plants.generate_files(boxes, tmp_path / "d", tmp_path / "d.csv", layout="package", **PLAIN)
    assert sum(len(block.plants) for _, block in seen.blocks) == 30 and (tmp_path / "d.csv").is_file()


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a", {}, "Choose a preset: panda3d, godot"),
        ("a.glb", {"preset": "godot"}, "with no extension"),
        ("taken", {"preset": "godot"}, "that is a file"),
    ],
)
def test_what_cannot_be_a_package_is_refused(boxes, tmp_path, name, options, cause):
    (tmp_path / "taken").write_text("mine")
    with pytest.raises(SporelingError, match=cause):
        plants.generate_files(boxes, tmp_path / name, layout="package", **options)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_heavy_ground_is_fitted_to_a_budget_and_cut_up(seen, tmp_path, monkeypatch):
    monkeypatch.setattr("plants.levels.dressing_mesh.HEAVY", 1000)
    monkeypatch.setattr("plants.levels.dressing_mesh._ONE_TILE", 1000)
    project = hilly(level({"density": 0.5}, size=10), size=10, height=3, resolution=101)
    plants.generate_files(project, tmp_path / "glade", **PLAIN)
    tiles = [piece.collider() for piece in seen.package.scenery]
    assert len(tiles) == 16 and sum(tile.triangle_count for tile in tiles) < 2 * 100**2
    points = np.vstack([tile.positions for tile in tiles])
    feet = seen.blocks[0][1].plants["position"]
    assert np.abs(griddata(points[:, :2], points[:, 2], feet[:, :2]) - feet[:, 2]).max() < 0.05
