"""Set SPORELING_NETWORKS to try more networks than the few that are quick."""

import os
import random

import numpy as np
import pytest

from plants.base.errors import NodeError
from plants.geometry import schema
from plants.geometry.precision import is_far
from plants.graph import storage
from plants.graph.cache import Cache
from plants.graph.document import Document
from plants.graph.evaluator import Evaluator
from plants.graph.kinds import KINDS
from plants.graph.randomise import randomised
from plants.scene.bake import bake
from tests.properties.networks import edited, fingerprint, random_network, write_files

SEEDS = range(int(os.environ.get("SPORELING_NETWORKS", 2 * len(KINDS))))
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("networks"))


def outcome(document, cache=None):
    try:
        result = Evaluator(document, cache).evaluate()
    except NodeError as error:
        assert error.node in document.by_name
        return str(error)
    return fingerprint(result.geometry), result.notes


def assert_sound(geometry):
    faces, lines = geometry.faces, geometry.lines
    schema.POINTS.check(geometry.points)
    schema.CORNERS.check(geometry.corner_data)
    schema.SOCKETS.check(geometry.sockets)
    schema.FACES.check(geometry.face_data)
    tables = (
        (geometry.points, len(geometry)),
        (geometry.face_data, len(faces)),
        (geometry.corner_data, len(faces.indices)),
    )
    for table, rows in tables:
        for name, column in table.items():
            assert len(column) == rows and np.isfinite(column).all(), name
    for chains, least in ((faces, 3), (lines, 2)):
        assert (chains.sizes >= least).all() and chains.offsets[-1] == len(chains.indices)
        assert ((chains.indices >= 0) & (chains.indices < len(geometry))).all()
    assert geometry.positions.dtype == np.float32 or is_far(geometry.positions)
    assert (geometry.face_materials < max(len(geometry.materials), 1)).all()
    for pool in geometry.pools:
        assert_sound(pool.prototypes)
        assert (pool.prototypes.plants < pool.variants).all()
        assert all(np.isfinite(column).all() for column in pool.placements.values())


@pytest.mark.parametrize("seed", SEEDS)
def test_a_network_evaluates_or_names_the_node_at_fault(seed, folder):
    document = random_network(seed, folder)
    for version in (document, randomised(document, seed)):
        try:
            geometry = Evaluator(version).evaluate().geometry
        except NodeError as error:
            assert error.node in document.by_name and error.cause
            continue
        assert_sound(geometry)
        scene = bake(geometry)
        for mesh in (scene.fixed, *(pool.prototypes for pool in scene.pools)):
            assert_sound(mesh)
            assert not len(mesh) or np.allclose(np.linalg.norm(mesh.points["normal"], axis=1), 1, atol=1e-3)


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_cached_equals_uncached_through_a_run_of_edits(seed, folder):
    document, cache, chance = random_network(seed, folder), Cache(), random.Random(seed)
    outcome(document, cache)
    for step in range(3):
        document = randomised(document, seed + 1) if step == 1 else edited(chance, document, folder)
        assert outcome(document, cache) == outcome(document)


@pytest.mark.parametrize("seed", SEEDS[1::2])
def test_saving_and_loading_change_nothing(seed, folder):
    document, file = random_network(seed, folder), folder / "network.plant"
    file.write_bytes(storage.dumps(document, folder))
    loaded = storage.load(file)
    assert loaded == document
    assert storage.dumps(loaded, folder) == file.read_bytes()
    assert outcome(loaded) == outcome(document)


def test_the_networks_use_every_kind_and_most_of_them_make_something(folder):
    documents = [random_network(seed, folder) for seed in range(len(KINDS))]
    assert {node.kind for document in documents for node in document.nodes} == set(KINDS)
    empty = outcome(Document())
    made = [found for found in map(outcome, documents) if not isinstance(found, str) and found[0] != empty[0]]
    assert len(made) > len(documents) / 2
