import numpy as np
import pytest
import trimesh

import plants

NAMES = ("puffball", "stone", "planet", "greeble-cube", "voxel-terrain", "voxel-mushroom", "skate-ramp")


@pytest.mark.parametrize("name", NAMES)
def test_randomise_changes_the_form_and_not_only_the_seed(name):
    project = plants.load(name)
    assert project._document.category == ("Mushrooms" if name == "puffball" else "Models")
    first, second = (plants.generate(project.randomised(roll).with_seed(0))._build.scene for roll in (1, 2))
    assert first.triangle_count != second.triangle_count or not np.allclose(first.bounds, second.bounds)


@pytest.mark.parametrize("name", NAMES)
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
