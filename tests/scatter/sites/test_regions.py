from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scipy.spatial import Delaunay, cKDTree
from scipy.spatial.distance import cdist

from plants.geometry.model import Chains, Geometry
from plants.scatter.sites.distances import distance_to

WAYS = [{}, {"clumping": 0.3, "footprint": 0.1}]
BEND = np.vstack([np.linspace((-2, 0), (0, 0), 500), np.linspace((0, 0), (0, 2), 500)])


@pytest.fixture
def sites(boxes, sow):
    def positions(**settings):
        patch = sow(boxes(0.02, **{"count": 600, "radius": 2, "min_separation": 0.01, **settings}))
        assert patch.warnings == []
        return patch.positions[:, :2]

    return positions


@pytest.mark.parametrize("way", WAYS)
def test_regions_are_filled_to_their_borders(sites, way):
    ring = np.linalg.norm(sites(region="ring", band=0.4, **way), axis=1)
    assert (ring.min(), ring.max()) == pytest.approx((1.81, 2.19), abs=0.01)
    assert np.abs(sites(region="rectangle", width=4, length=1, **way)).max(axis=0) == pytest.approx(
        [1.98, 0.48], abs=0.02
    )
    gaps = cdist(sites(region="path", path="-2, 0, 0; 0, 0, 0; 0, 2, 0", band=0.4, **way), BEND)
    assert gaps.min(axis=1).max() == pytest.approx(0.195, abs=0.0051)
    assert gaps.min(axis=0).max() < 0.2


def test_a_long_thin_path_is_filled(sites):
    x, y = sites(region="path", path="0, 0, 0; 3000, 3000, 0", band=0.2).T
    assert len(x) == 600
    assert np.abs(x - y).max() <= 0.1 * np.sqrt(2)


@pytest.mark.parametrize("way", WAYS)
def test_areas_and_paths_keep_plants_out(sites, way):
    x, y = sites(keep_out_area="-1, -1, 0; 1, -1, 0; 1, 0, 0; 0, 0, 0; 0, 1, 0; -1, 1, 0", **way).T
    square, notch = (np.abs(x) < 1) & (np.abs(y) < 1), (x > 0) & (y > 0)
    assert not (square & ~notch).any()
    assert (square & notch).any()
    clear = sites(keep_out_path="-2, 0, 0; 0, 0, 0; 0, 2, 0", keep_out_width=0.6, avoid_distance=0.1, **way)
    assert 0.4 <= cdist(clear, BEND).min() < 0.42


def test_a_mesh_keeps_plants_out_from_under_it(boxes, sow):
    project = boxes(count=900, radius=2).add("Box", "Hut", size=(2, 1, 5)).connect("Hut", "Seed", "avoid")
    assert 1 < (np.abs(sow(project).positions[:, :2]) / (1, 0.5)).max(axis=1).min() < 1.05


def with_logs(project, slot):
    project = project.add("Box", "Log", size=(1.5, 0.3, 0.3)).add(
        "Seed", "Logs", count=4, radius=2, footprint=1
    )
    project = project.connect("Log", "Logs").connect("Logs", "Seed", slot).add("Merge")
    return project.connect("Seed", "Merge").connect("Logs", "Merge")


def gaps_to_logs(points, logs):
    """Metres from each point to the nearest log, and 0 inside one."""
    local = np.einsum("lji,plj->pli", logs.rotations, points[:, None] - logs.positions)[..., :2]
    return np.linalg.norm(np.maximum(np.abs(local) - (0.75, 0.15), 0), axis=2).min(axis=1)


@pytest.mark.parametrize("way", WAYS)
def test_no_grass_grows_through_another_layer(boxes, sow, way):
    project = with_logs(boxes(0.02, count=2500, radius=3, avoid_distance=0.1, **way), "avoid")
    grass, logs = sow(project), sow(project, seed="Logs")
    assert len(grass.ids) == 2500
    assert 0.1 - 1e-6 <= gaps_to_logs(grass.positions, logs).min() < 0.12
    assert not any(
        (Delaunay(log[:, :2]).find_simplex(grass.positions[:, :2]) >= 0).any() for log in logs.meshes.values()
    )


def test_plants_gather_round_another_layer_on_a_large_ground(boxes, sow):
    project = with_logs(boxes(0.02, count=200, radius=500, gather_distance=0.3), "gather")
    gaps = gaps_to_logs(sow(project).positions, sow(project, seed="Logs"))
    assert len(gaps) == 200
    assert 0 < gaps.min() < gaps.max() < 0.31


def test_nothing_to_gather_round_is_a_warning(boxes, sow):
    patch = sow(with_logs(boxes(), "gather").set("Logs.count", 0))
    assert len(patch.ids) == 0
    assert "placed 0 of 20 plants: no place is left" in patch.warnings[0]


def test_density_follows_an_image(sites, tmp_path):
    Image.fromarray(np.array([[255, 0], [85, 0]], np.uint8)).save(tmp_path / "mask.png")
    x, y = sites(region="rectangle", mask=tmp_path / "mask.png", count=1000).T
    assert (x <= 0).all()
    assert np.mean(y > 0) == pytest.approx(0.75, abs=0.05)


@pytest.mark.parametrize(("mode", "colour"), [("L", 0), ("RGBA", (255, 255, 255, 0))])
def test_an_empty_mask_is_explained(boxes, sow, tmp_path, mode, colour):
    Image.new(mode, (8, 8), colour).save(tmp_path / "mask.png")
    assert "the mask mask.png is empty" in sow(boxes(mask=tmp_path / "mask.png")).warnings[0]


def test_patchiness_leaves_gaps(sites):
    probes = np.random.default_rng(0).uniform(-1.4, 1.4, (500, 2))
    even, patchy = (cKDTree(sites(patchiness=amount)).query(probes)[0].mean() for amount in (0, 1))
    assert patchy > 1.4 * even


def test_plants_thin_and_shrink_towards_an_edge(boxes, sow):
    patch = sow(boxes(count=2000, radius=4, min_separation=0, edge=2, edge_scale=0.25, variants=1))
    radii = np.linalg.norm(patch.positions, axis=1)
    assert np.allclose(patch.scales, np.interp(radii, [2, 4], [1, 0.25]))
    assert np.sum(radii > 3.5) / (16 - 3.5**2) < 0.2 * np.sum(radii < 2) / 4


def test_a_closed_line_is_an_area_and_a_point_is_a_point():
    corners = np.array([[0, 0, 0], [2, 0, 0], [2, 2, 0], [0, 2, 0]])
    probes = np.array([[1.0, 1, 7], [-3, 0, 7]])

    def gaps(*line):
        thing = replace(Geometry.of(corners), lines=Chains.of([line]) if line else Chains())
        return distance_to([thing])(probes, 10)

    assert gaps(0, 1, 2, 3, 0) == pytest.approx([-1, 3])
    assert gaps(0, 1, 2) == pytest.approx([1, 3])
    assert gaps() == pytest.approx([np.sqrt(2), 3])
