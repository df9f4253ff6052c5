"""A node that is bypassed, or set to do nothing, changes nothing, on whichever wire of a plant it is put."""

import os
import random

import numpy as np
import pytest
from scipy.spatial import cKDTree

import plants
from plants.base.errors import SporelingError
from plants.editing import tree_edits
from plants.geometry import normals, pools
from plants.graph import edits, wiring
from plants.graph.cache import Cache
from plants.graph.evaluator import Evaluator
from plants.graph.kinds import KINDS

SEEDS = range(int(os.environ.get("SPORELING_NETWORKS", 28)))
IDENTITIES = {
    "Add Attribute": {},
    "Copy and Transform": {"count": 1},
    "Delete": {"where": 0},
    "Displace": {"distance": 0},
    "Distort": {"amount": 0},
    "Flip": {"where": 0},
    "Material": {"where": 0},
    "Merge": {},
    "Select Input": {},
    "Sort Vertices": {"key": "@index"},
    "Transform": {},
}
WRAPPERS = sorted(kind for kind, declared in KINDS.items() if declared.inputs)


def hybrid():
    """Two species with every sort of wire: to Parts, to shapes, to what is carried, and within networks."""
    project = plants.Project().add("Seed", count=6, radius=2, footprint=1, weights="2, 1")
    for kind, name, parent, slot, settings in (
        ("Part", "Arch", "Seed", None, {"droop": "0..30"}),
        ("Wire", "Tube", "Arch", "shape", {"radius": "0.01..0.02"}),
        ("Curve", "Path", "Tube", None, {"points": [(0, 0, 0), (0.05, 0, 0.2), (0.3, 0, 0.25)]}),
        ("Part", "Leaf", "Arch", None, {"kit": "fern", "part": "leaflet", "count": 5, "age": "0.2..0.9"}),
        ("Grid", "Blade", "Leaf", "shape", {"width": "0.02 + 0.03 * @age", "depth": 0.02}),
        ("Box", "Bud", "Leaf", "shape", {"size": 0.01}),
        ("Cube Sphere", "Berry", "Arch", None, {"radius": "0.01..0.03", "resolution": 2}),
        ("Part", "Stem", "Seed", None, {}),
        ("Select Input", "Either", "Stem", None, {"index": "0..1"}),
        ("Part", "Cap", "Either", None, {"part": "cap"}),
        ("Box", "Crate", "Either", None, {"size": 0.02}),
        ("Transform", "Shrink", "Cap", None, {"size": "0.5..1"}),
        ("Part", "Warts", "Shrink", None, {"part": "wart", "count": 4}),
    ):
        project = project.add(kind, name, **settings).connect(name, parent, slot)
    return project


def small(name):
    document = plants.load(name)._document
    for node in document.nodes:
        if node.declaration.scatters:
            document = edits.set_value(document, node.name, "count", 4)
    return document


@pytest.fixture(scope="module")
def documents():
    return [hybrid()._document] * 3 + [small(name) for name in ("fern", "fly-agaric", "bluebell", "meadow")]


def plant_wires(document):
    species = [name for node in document.nodes for name in node.inputs.get("plant", ())]
    inside = {node.name for name in species for node in document.below(name)}
    return [
        tree_edits.Place(source, node.name, slot)
        for node in document.nodes
        for slot, sources in node.inputs.items()
        for source in sources
        if node.name in inside or slot == "plant"
    ]


def spliced(chance, document, bypassed):
    while True:
        wire, kind = (
            chance.choice(plant_wires(document)),
            chance.choice(WRAPPERS if bypassed else [*IDENTITIES]),
        )
        # A node that gives a mesh would say that lines are one, even while bypassed.
        if wiring.data_from(document, wire.name) != "mesh" and KINDS[kind].gives != "same":
            continue
        try:
            result = tree_edits.wrap_node(document, kind, wire)
        except SporelingError:
            continue
        name = result.nodes[-1].name
        for setting, value in ({} if bypassed else IDENTITIES[kind]).items():
            result = edits.set_value(result, name, setting, value)
        return edits.update(result, name, bypassed=bypassed)


def outcome(document, detail, cache):
    """Each species' name and a row for each of its faces, in any order, and the warnings."""
    result = Evaluator(document, cache).evaluate(None, detail)
    species = []
    for pool in result.geometry.pools:
        mesh = pools.placed(pool)
        looks = np.array([hash(m.texture and m.texture.key) % 1000 for m in mesh.materials] or [0])
        faces, wind = mesh.faces, mesh.points.get("wind", np.zeros(len(mesh)))
        owners = pool.placements["id"][mesh.plants[faces.firsts]]
        shapes = normals.face_centres(mesh), normals.face_vectors(mesh), wind[faces.firsts]
        species.append((pool.species, np.column_stack([owners, looks[mesh.face_materials], *shapes])))
    return species, result.notes


@pytest.mark.parametrize("seed", SEEDS)
def test_a_bypassed_or_identity_node_on_any_wire_of_a_plant_changes_nothing(seed, documents):
    chance, cache = random.Random(seed), Cache()
    document, detail = documents[seed % len(documents)], chance.choice([0, 0, 1, 2])
    before, notes = outcome(document, detail, cache)
    for _ in range(3):
        document = spliced(chance, document, bypassed=chance.random() < 0.4)
    after, new_notes = outcome(document, detail, cache)
    assert new_notes == notes and [s[0] for s in after] == [s[0] for s in before]
    for (_, old), (_, new) in zip(before, after, strict=True):
        assert len(new) == len(old)
        assert max(cKDTree(a).query(b)[0].max(initial=0) for a, b in ((old, new), (new, old))) < 1e-5
