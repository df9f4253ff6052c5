import numpy as np
import pytest
import trimesh

import plants

# The most triangles that a roll may have.
BUDGETS = {
    "puffball": 40_000,
    "stone": 8_000,
    "planet": 45_000,
    "greeble-cube": 30_000,
    "voxel-terrain": 20_000,
    "voxel-mushroom": 10_000,
    "skate-ramp": 4_000,
}


@pytest.mark.parametrize("name", BUDGETS)
def test_rolls_differ_and_come_out_whole_and_within_budget(name):
    project = plants.load(name)
    assert project._document.category == ("Mushrooms" if name == "puffball" else "Models")
    shapes = set()
    for seed in range(4):
        patch = plants.generate(project.randomised(seed))
        assert not patch.warnings and 300 < patch.triangles <= BUDGETS[name]
        shapes.add((patch.triangles, tuple(np.ravel(patch._build.scene.bounds))))
    assert len(shapes) == 4


@pytest.mark.parametrize("name", BUDGETS)
def test_exports_hold_every_triangle(name, tmp_path):
    from panda3d.core import Filename, Loader, NodePath

    lighter = {
        "puffball": ("Seed.count", 1),
        "planet": ("Globe.resolution", 4),
        "greeble-cube": ("Controls.panels", 1),
        "voxel-terrain": ("Terrain.width", 8),
    }
    project = plants.load(name)
    patch = plants.generate(project.set(*lighter[name]) if name in lighter else project)
    patch.export(*(tmp_path / f"model.{suffix}" for suffix in ("glb", "obj", "bam", "egg", "csv")))
    for suffix in ("glb", "obj"):
        assert (
            len(trimesh.load(tmp_path / f"model.{suffix}", force="mesh", process=False).faces)
            == patch.triangles
        )
    for suffix in ("bam", "egg"):
        model = NodePath(
            Loader.get_global_ptr().load_sync(Filename.from_os_specific(str(tmp_path / f"model.{suffix}")))
        )
        geoms = [
            geom for found in model.find_all_matches("**/+GeomNode") for geom in found.node().get_geoms()
        ]
        assert (
            sum(p.get_num_faces() for geom in geoms for p in geom.decompose().get_primitives())
            == patch.triangles
        )
