import numpy as np
import pytest
from scipy.spatial import ConvexHull, cKDTree
from scipy.spatial.distance import cdist, pdist, squareform
from scipy.stats import chisquare

from plants.base.errors import CancelledError, SporelingError
from plants.graph.evaluator import Evaluator
from plants.scatter.sites import darts, regions
from plants.scatter.sites.space import Space
from plants.scatter.sites.table import Candidates

# Darts alone, and each of the settings that has plants find their places in turn.
WAYS = [{}, {"footprint": 0.5}, {"clumping": 0.8}, {"max_separation": 0.3}]


@pytest.mark.parametrize("way", WAYS)
def test_no_two_sites_are_too_close(boxes, sow, way):
    patch = sow(boxes(count=400, radius=2, min_separation=0.1, **way))
    assert len(patch.ids) == 400
    assert pdist(patch.positions).min() >= 0.1
    assert np.linalg.norm(patch.positions, axis=1).max() <= 2


@pytest.mark.parametrize("unit", [0.01, 1, 100])
@pytest.mark.parametrize("clumping", [0, 0.5])
def test_spacing_holds_off_centre_and_at_any_scale(boxes, sow, unit, clumping):
    centre = np.array([700, -300, 20]) * unit
    patch = sow(boxes(count=150, radius=unit, min_separation=0.1 * unit, centre=centre, clumping=clumping))
    assert len(patch.ids) == 150
    assert pdist(patch.positions).min() >= 0.1 * unit
    assert np.linalg.norm(patch.positions - centre, axis=1).max() <= unit


@pytest.mark.parametrize("strip", [200, 10**6])
def test_batches_give_what_throwing_one_dart_at_a_time_gives(strip, monkeypatch):
    monkeypatch.setattr(darts, "_STRIP", strip)
    points = np.random.default_rng(1).uniform(-1, 1, (6000, 3)) * (1, 1, 0)
    expected = points[:1]
    for point in points[1:]:
        if np.linalg.norm(expected - point, axis=1).min() > 0.05:
            expected = np.vstack([expected, point])
    places = (Candidates(p, p, p[:, 0]) for p in np.array_split(points, 7))
    space = Space(regions.rectangle(np.zeros(3), (2, 2)), True)
    found = darts.throw_darts(places, space, 5000, 0.05, 100, np.zeros((0, 3)), lambda _: None)
    assert np.array_equal(found.position, expected)


@pytest.mark.parametrize("way", [{}, {"footprint": 0.1}, {"attempts": 1}])
def test_rings_and_sectors_of_equal_area_get_equal_shares(boxes, sow, way):
    x, y, _ = sow(boxes(count=4000, radius=5, min_separation=0.02, variants=2, **way)).positions.T
    assert chisquare(np.histogram(x * x + y * y, 10, (0, 25))[0]).pvalue > 0.001
    assert chisquare(np.histogram(np.arctan2(y, x), 12, (-np.pi, np.pi))[0]).pvalue > 0.001


@pytest.mark.parametrize("way", [*WAYS, {"variants": 5, "footprint": 1}, {"tuft": "1..3", "footprint": 1}])
def test_raising_the_count_keeps_the_plants_already_there(boxes, sow, way):
    most = sow(boxes(count=450, radius=1.2, tilt="0..10", **way)).meshes
    for count in (1, 7, 50, 130):
        few = sow(boxes(count=count, radius=1.2, tilt="0..10", **way)).meshes
        assert set(few) == {plant for plant in most if plant < count}
        assert all(np.allclose(few[plant], most[plant], atol=1e-6) for plant in few)


@pytest.mark.parametrize("most", [0.1, 0.15])
def test_each_later_plant_is_near_an_earlier_one(boxes, sow, most):
    positions = sow(boxes(count=200, radius=50, min_separation=0.1, max_separation=most)).positions
    assert len(positions) == 200
    assert all(cdist(positions[n : n + 1], positions[:n]).min() <= most + 1e-9 for n in range(1, 200))
    assert pdist(positions).min() >= 0.1 - 1e-9


def test_a_maximum_under_the_minimum_is_an_error(boxes, sow):
    with pytest.raises(SporelingError, match=r"Seed: max_separation \(0.1 m\) is under min_separation"):
        sow(boxes(min_separation=0.2, max_separation=0.1))


def test_clumping_draws_plants_together(boxes, sow):
    gaps = []
    for clumping in (0, 0.3, 0.9):
        positions = sow(boxes(count=200, radius=5, clumping=clumping)).positions
        gaps.append(cKDTree(positions).query(positions, 2)[0][:, 1].mean())
    assert gaps[0] > 1.2 * gaps[1] > 2 * gaps[2]


def test_full_clumping_makes_one_clump_at_the_middle(boxes, sow):
    for layout in range(10):
        positions = sow(boxes(count=30, radius=5, clumping=1, layout=layout)).positions
        assert np.linalg.norm(positions[0]) < 0.6
        assert pdist(positions).max() < 1


def test_at_a_footprint_of_one_no_plants_overlap_from_above(boxes, sow):
    patch = sow(boxes(count=60, radius=1.3, footprint=1, clumping=0.9, tilt="0..40", scale="0.3..1.6"))
    assert len(patch.ids) == 60
    hulls = [ConvexHull(points[:, :2]) for points in patch.meshes.values()]

    def parted(a, b):
        return ((b.points @ a.equations[:, :2].T + a.equations[:, 2]).min(axis=0) > 0).any()

    assert all(parted(a, b) or parted(b, a) for n, a in enumerate(hulls) for b in hulls[:n])


def test_only_a_footprint_lets_size_move_plants(boxes, sow):
    def places(size, footprint):
        return sow(boxes(size, count=40, clumping=0.5, tilt="0..9", footprint=footprint)).positions

    assert np.array_equal(places(0.05, 0), places(0.1, 0))
    assert not np.array_equal(places(0.05, 1), places(0.1, 1))


@pytest.mark.parametrize("way", WAYS)
def test_plants_that_cannot_fit_are_reported(boxes, sow, way):
    patch = sow(boxes(count=2_000_000, radius=0.6, min_separation=0.2, **way))
    assert 15 < len(patch.ids) < 40
    assert pdist(patch.positions).min() >= 0.2
    assert patch.pools[0].missing == 2_000_000 - len(patch.ids)
    (warning,) = patch.warnings
    assert f"placed {len(patch.ids)} of 2,000,000 plants" in warning
    assert "min_separation (0.2 m)" in warning
    assert "radius (0.6 m)" in warning


@pytest.mark.parametrize("way", WAYS)
def test_a_tile_keeps_its_spacing_across_the_seam(boxes, sow, way):
    tile = sow(
        boxes(region="tile", width=2, centre=(5, 1, 0), count=230, min_separation=0.1, **way)
    ).positions
    assert len(tile) > 150
    assert (np.abs(tile - (5, 1, 0)) <= 1).all()
    assert pdist(np.vstack([tile + np.array([x, y, 0]) for x in (0, 2) for y in (0, 2)])).min() >= 0.1


def test_species_keep_their_weights_and_their_distance(boxes, sow):
    project = boxes(count=1200, radius=5, min_separation=0.1, footprint=1, variants=3, weights="Wide=3")
    patch = sow(project.add("Box", "Wide", size=0.12).connect("Wide", "Seed"))
    assert [pool.species for pool in patch.pools] == ["Box", "Wide"]
    assert len(patch.pools[1].placements["id"]) == pytest.approx(900, abs=50)
    assert (squareform(pdist(patch.positions)) + np.eye(1200)).min() >= 0.1


@pytest.mark.parametrize(
    ("weights", "message"), [("1, x", "not a weight"), ("Bax=2", "Box"), ("0", "weight of 0")]
)
def test_bad_weights_are_explained(boxes, sow, weights, message):
    with pytest.raises(SporelingError, match=message):
        sow(boxes(weights=weights))


@pytest.mark.parametrize("way", WAYS)
def test_long_work_can_be_cancelled(boxes, way):
    def progress(_, share):
        if share > 0:
            raise CancelledError

    with pytest.raises(CancelledError):
        Evaluator(boxes(count=20_000, radius=20, variants=1, **way)._document, progress=progress).evaluate()
