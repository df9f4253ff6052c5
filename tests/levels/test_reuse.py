"""A build that only moves a level's plants makes and bakes none of them again."""

import numpy as np
import pytest

from plants.build import Build
from plants.editing import level_edits
from plants.geometry.model import Geometry
from plants.graph.cache import Cache, Result
from tests.levels.making import level


@pytest.fixture(scope="module")
def project():
    return (
        level({"density": 0.5, "variants": 1, "scale": "0.5..3"})
        .add("Species", source="porcini")
        .connect("Species", "A")
    )


def baked(document, cache):
    build = Build(document, cache)
    return build, [scene.pools[1].prototypes for scene in (build.scene, build.level(2), build.cards())]


def test_placements_change_no_mesh_and_no_atlas_even_when_tiles_flood_the_cache(project):
    cache = Cache(16 * 2**20)
    _, first = baked(project._document, cache)
    for number in range(8):
        cache.put(str(number), Result(Geometry.of(np.zeros((300_000, 3)))))
    for document in (
        level_edits.only_area(project._document, (0, 0, 2, 2)),
        level_edits.seen_from(project._document, (5, 5, 2)),
        project.set("A.density", 0.1)._document,
    ):
        build, again = baked(document, cache)
        assert "Species" not in build.evaluator.ran and "A" in build.evaluator.ran
        for mesh, before in zip(again, first, strict=True):
            new, old = (each.materials[each.face_materials[0]] for each in (mesh, before))
            assert mesh.positions is before.positions and mesh.points["uv"] is before.points["uv"]
            assert new.texture.pixels is old.texture.pixels


def test_an_edit_to_a_species_gives_what_a_fresh_build_does(project):
    cache, edited = Cache(), project.set("Species.Cap.colour", "#2040ff")._document
    before, after, fresh = (
        baked(*given)[1] for given in [(project._document, cache), (edited, cache), (edited, None)]
    )
    for old, mesh, expected in zip(before, after, fresh, strict=True):
        used = mesh.face_materials[0]
        assert mesh.fingerprint == expected.fingerprint
        assert mesh.materials[used] == expected.materials[used] != old.materials[used]


def test_an_array_counts_once_in_the_cache_however_many_results_hold_it():
    cache, mesh = Cache(8 * 2**20), Geometry.of(np.zeros((100_000, 3)))
    for number in range(20):
        cache.put(str(number), Result(mesh.with_points()))
    assert cache.get("0") and mesh.nbytes < cache.nbytes < 1.5 * mesh.nbytes
