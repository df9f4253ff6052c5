"""Nothing tears on a real tree. Joins are found from the exported triangles alone."""

import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import cKDTree
from trimesh.triangles import closest_point, points_to_barycentric

import plants
from plants.graph import edits
from tests.export.read_back import geoms, load_panda
from tests.wind.manual import vertices
from tests.wind.probe import shaded_offsets
from tests.wind.test_shaders import BREEZE, SHADER

TIMES = [0.4, 1.3, 2.9, 4.1, 7.7]


class Tree:
    def __init__(self, model, level=0):
        self.found, pieces, start = vertices(model, level), [], 0
        for geom, _, _ in geoms(model, level):
            used, corners = np.unique(geom.get_primitive(0).get_vertex_list(), return_inverse=True)
            pieces.append(start + corners.reshape(-1, 3))
            start += len(used)
        self.triangles = np.concatenate(pieces)
        edges = (self.triangles.reshape(-1), np.roll(self.triangles, 1, axis=1).reshape(-1))
        self.islands = connected_components(coo_array((np.ones(len(edges[0])), edges), (start, start)))[1]
        self.is_leaf = (np.bincount(self.islands, self.found.flutter) > 0)[self.islands]

    def by_formula(self):
        return np.array([self.found.offsets(time) for time in TIMES])

    def bases(self, chosen):
        """Of each chosen island, the vertex that has the least motion of its own."""
        rows = np.flatnonzero(chosen)
        rows = rows[np.lexsort((rows, self.found.flutter[rows], self.islands[rows]))]
        return rows[np.unique(self.islands[rows], return_index=True)[1]]

    def slips(self, bases, offsets):
        """The most metres by which each of these vertices moves against the wood that it touches.

        Where a base touches several stems, the one that it follows best is its parent.
        """
        world, wood = self.found.world, self.triangles[~self.is_leaf[self.triangles[:, 0]]]
        near = wood[cKDTree(world[wood].mean(axis=1)).query(world[bases], 80)[1]]
        corners, points = world[near].reshape(-1, 3, 3), np.repeat(world[bases], near.shape[1], axis=0)
        nearest = closest_point(corners, points)
        shares = points_to_barycentric(corners, nearest).reshape(near.shape)
        slips = np.linalg.norm(
            (offsets[:, near] * shares[..., None]).sum(axis=3) - offsets[:, bases, None], axis=3
        )
        gaps = np.linalg.norm(nearest - points, axis=1).reshape(near.shape[:2])
        gaps[self.islands[near[..., 0]] == self.islands[bases, None]] = np.inf
        touching = gaps < gaps.min(axis=1, keepdims=True) + 0.05
        return np.where(touching, np.nan_to_num(slips.max(axis=0), nan=np.inf), np.inf).min(axis=1), gaps.min(
            axis=1
        )

    def loose_leaves(self, offsets):
        """The share of the cards that touch wood, and slip on it. A few only brush a limb that is not their own."""
        bases = self.bases(self.is_leaf)
        slips, gaps = self.slips(bases, offsets)
        assert (gaps < 0.03).sum() > 100
        return (slips > 0.01 + 1.3 * self.found.flutter[bases])[gaps < 0.03].mean()


@pytest.fixture(scope="module")
def oak(tmp_path_factory):
    path = tmp_path_factory.mktemp("oak") / "oak.bam"
    plants.generate(plants.load("oak")).export(path, maps="colour")
    tree = Tree(load_panda(path))
    return tree, {
        "formula": tree.by_formula(),
        "shader": shaded_offsets([(path, SHADER, BREEZE)], TIMES, path.parent)[0],
    }


@pytest.mark.parametrize("mover", ["formula", "shader"])
def test_every_limb_of_an_oak_stays_on_its_parent(oak, mover):
    tree, offsets = oak[0], oak[1][mover]
    bases = tree.bases(~tree.is_leaf)
    bases = bases[tree.found.second[bases, 0] > 0]  # not the trunk's
    assert len(bases) > 50 and tree.found.limb[bases].max() > 0.05
    assert tree.slips(bases, offsets)[0].max() < 0.01


@pytest.mark.parametrize("mover", ["formula", "shader"])
def test_an_oaks_cards_stay_on_their_twigs_and_keep_their_backs(oak, mover):
    tree, offsets = oak[0], oak[1][mover]
    assert tree.loose_leaves(offsets) < 0.03
    leaves = np.flatnonzero(tree.is_leaf)
    twins = leaves[cKDTree(tree.found.world[leaves]).query(tree.found.world[leaves], 2)[1][:, 1]]
    assert np.percentile(np.linalg.norm(offsets[:, leaves] - offsets[:, twins], axis=2), 98) < 0.001


def test_cards_that_did_not_follow_their_limbs_would_be_noticed(oak):
    tree, offsets = oak[0], oak[1]["formula"]
    limbs = np.array([tree.found.motions(time)[1] for time in TIMES])
    assert tree.loose_leaves(offsets - limbs * tree.is_leaf[:, None]) > 0.5


@pytest.mark.parametrize("size", [0.5, 1.6])
def test_foliage_that_a_transform_has_resized_stays_on_its_twigs(size):
    project = plants.load("oak").add("Transform", "Resize", size=size)
    project = project.connect("Foliage", "Resize").connect("Resize", "Branches")
    project = plants.Project(edits.disconnect(project._document, "Foliage", "Branches"))
    tree = Tree(plants.generate(project).to_panda(maps="colour"))
    assert tree.loose_leaves(tree.by_formula()) < 0.03
