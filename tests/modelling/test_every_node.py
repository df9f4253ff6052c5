"""What must hold for every modelling node."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import plants
from plants.geometry import hashing
from plants.geometry.combine import PlantIndex
from plants.graph.cache import Cache
from plants.graph.evaluator import Evaluator
from plants.graph.kinds import KINDS
from plants.graph.scope import Scope
from plants.scene.bake import bake
from tests.modelling.measures import build, chains, n, outline, path, project_of

OTHERS = ("Controls", "Import Model", "Heightmap", "Noise Terrain")
MODELLING = sorted(
    name for name, kind in KINDS.items()
    if kind.category in ("General", "Points", "Lines", "Meshes", "Voxels") and name not in OTHERS
)  # fmt: skip
DEGENERATE = {
    "points": [n("Points", points=[]), n("Points", points=[(1, 1, 1)]), n("Points", points=[(0, 0, 0)] * 5)],
    "lines": [
        path(),
        n("Line", end=0),
        n("Circle", radius=0),
        n("Circle", arc=0),
        outline((0, 0), (1, 0), (2, 0)),
    ],
    "mesh": [
        n("Delete", n("Box"), where=1),
        n("Box", size=0),
        n("Box", size=(1, 1, 0)),
        n("Triangulate", outline((0, 0), (1, 1), (1, 0), (0, 1), (2, 2))),
        n("Merge", n("Box"), n("Line"), n("Points")),
    ],
}
RANGED = {
    "points": n("Scatter Points", n("Box"), count="5..9"),
    "lines": n(
        "Transform",
        n("Circle", radius="0.2..0.4", segments="4..7"),
        translate=(1, 0, 0),
        rotate=("0..20", 0, 0),
    ),
    "mesh": n("Cube Sphere", radius="0.3..0.6", resolution="1..3"),
}


def wired(kind, feed):
    inputs = {entry.name: feed(entry) for entry in KINDS[kind].inputs}
    small = {"Voxel Terrain": {"width": 9, "depth": 9}, "Material": {"paint": "ramp", "speckle": 0.5}}
    return n(kind, **inputs, **small.get(kind, {}))


@pytest.mark.parametrize("kind", [name for name in MODELLING if KINDS[name].inputs])
def test_empty_and_degenerate_input_gives_a_sound_result(kind):
    assert not len(build(n(kind)))
    for data in KINDS[kind].inputs[0].accepts:
        for source in DEGENERATE[data]:
            # A guide that must be a mesh gets one with no area.
            guides = {each.name for each in KINDS[kind].inputs if each.is_guide and data not in each.accepts}
            feeds = dict.fromkeys(guides, DEGENERATE["mesh"][1])
            geometry = build(wired(kind, lambda entry, feeds=feeds, own=source: feeds.get(entry.name, own)))
            assert all(len(face) >= 3 for face in chains(geometry.faces))
            assert all(len(line) >= 2 for line in chains(geometry.lines))
            mesh = bake(geometry).fixed
            assert all(np.isfinite(column).all() for g in (geometry, mesh) for column in g.points.values())


@pytest.mark.parametrize("kind", MODELLING)
def test_a_plant_in_a_batch_is_the_plant_that_is_built_alone(kind):
    document = project_of(
        wired(kind, lambda entry: RANGED["lines" if entry.accepts[0] == "lines" else "mesh"])
    )._document
    scope = Scope.of(hashing.hashed(np.arange(4)))
    batch = PlantIndex(Evaluator(document).result(document.output, scope).geometry, 4)
    for plant in range(4):
        alone = Evaluator(document).result(document.output, scope.only(plant)).geometry
        among = batch.copies(np.array([plant]))
        assert len(alone)
        assert_allclose(among.positions, alone.positions, atol=1e-5)
        assert (chains(among.faces), chains(among.lines)) == (chains(alone.faces), chains(alone.lines))
        if "uv" in alone.corner_data:
            assert_allclose(among.at_corners("uv"), alone.corner_data["uv"], atol=1e-5)


def test_a_network_serves_as_a_parts_shape():
    vase = n("Revolve", n("Curve"), segments=5)
    patch = plants.generate(project_of(n("Seed", n("Part", shape=vase), count=3, radius=5)))
    assert patch.triangles == 3 * 18 * 5 * 2 and not patch.warnings


@pytest.mark.parametrize(
    "tree",
    [
        n("Box", divisions=10_000),
        n("Grid", columns=10**6, rows=10**6),
        n("Cube Sphere", resolution=10_000),
        n("Subdivide", n("Cube Sphere"), levels=10),
        n("Resample", n("Line", end=(0, 0, 1e6)), method="spacing", spacing=1e-6),
        n("Revolve", n("Line", segments=1000), segments=10**6),
        n("Sweep", n("Line", segments=10_000), section=n("Circle", segments=10_000)),
        n("Copy and Transform", n("Cube Sphere"), count=10**6),
        n("Copy to Points", n("Cube Sphere", resolution=40), points=n("Grid", columns=100, rows=100)),
        n("Fuse", n("Grid", columns=100, rows=100), distance=10),
        n("Voxel Terrain", width=4096, depth=4096, height=1024),
        n("Voxelise", n("Box"), block_size=1e-5),
    ],
    ids=lambda tree: tree["kind"],
)
def test_runaway_sizes_are_refused_on_the_node(tree):
    with pytest.raises(plants.SporelingError, match=f"^{tree['kind']} 0: .*over the limit"):
        build(tree)


def test_an_edit_reruns_only_the_nodes_that_it_reaches():
    project, cache = plants.load("skate-ramp"), Cache()

    def ran(project):
        evaluator = Evaluator(project._document, cache)
        evaluator.evaluate()
        return set(evaluator.ran)

    assert ran(project) == set(project.nodes) - {"Controls", "Measures"}
    assert ran(project) == set()
    assert ran(project.set("Steel.colour", "red")) == {"Steel", "Ramp"}
    assert ran(project.set("Post.size", 0.2)) == {
        "Post",
        "Post on deck",
        "Posts",
        "Steel",
        "Ramp",
    }
    after_deck = ran(project.set("Controls.deck", 2))
    assert {"Back", "Body", "Rails"} <= after_deck and not after_deck & {
        "Path",
        "Arc",
        "Slope",
        "Coping",
        "Post",
    }
