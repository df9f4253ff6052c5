"""How many plants a layer places, and how far apart."""

import hashlib

import numpy as np
import pytest

import plants
from plants import SporelingError
from plants.editing import level_edits
from plants.geometry.hashing import digest
from plants.geometry.tables import stored
from plants.levels.pattern import unit_pattern
from tests.levels.making import evaluated, least_gaps, level, placed, plan


@pytest.mark.parametrize(
    ("density", "separation", "size"),
    [(4, 0.3, 100), (0.01, 6, 1500), (0.02, 0.1, 1000), (60, 0, 20), (1e-4, 50, 3000)],
)
def test_the_density_is_met(density, separation, size):
    found = plan(level({"density": density, "min_separation": separation}, size=size))
    assert len(found) == pytest.approx(density * size**2, rel=0.03)
    assert -size / 2 <= found.min() < found.max() < size / 2
    quarters = np.histogram2d(*found.T, bins=2)[0]
    assert np.ptp(quarters) < 0.15 * quarters.mean()


@pytest.mark.parametrize(("separation", "centre"), [(0.3, 0), (0.05, 1000), (0.05, 500_000), (7, 0)])
def test_spacing_holds_across_cells_and_tiles(separation, centre):
    project = level(
        {"density": 0.64 / separation**2, "min_separation": separation}, size=30_000, centre=(centre, 0, 0)
    )
    pattern = level_edits.landscape(project._document, "Level").layers[0].pattern
    # Round a corner where four tiles meet.
    corner = np.array(pattern.area_of((1, 1))[:2])
    found = placed(project, area=(*(corner - 45 * separation), *(corner + 45 * separation)))["position"][
        :, :2
    ]
    assert len(np.unique(pattern.tiles_at(found), axis=0)) >= 4
    assert len(found) > 5000
    assert separation <= least_gaps(found.astype(float)).min() < 1.02 * separation


def test_earlier_layers_keep_later_ones_out():
    trees, shrubs = (
        {"density": 0.02, "min_separation": 4, "room": 1.5},
        {"density": 0.2, "min_separation": 1, "room": 0.4},
    )
    project = level(
        trees, shrubs, {"density": 1.5, "room": 0.6}, {"density": 1, "room": 0}, {"density": 1}, size=44
    )
    a, b, c, d, e = (plan(project, name) for name in "ABCDE")
    assert len(a) == len(plan(level(trees, size=44)))
    for later, earlier, gap in [(b, a, 1.5), (c, a, 1.5), (c, b, 0.6), (d, b, 0.4), (d, c, 0.6)]:
        assert gap <= least_gaps(later, earlier).min() < 1.1 * gap
    assert least_gaps(e, d).min() < 0.05


def test_a_density_that_cannot_fit_is_a_warning():
    project = level({"density": 4, "min_separation": 1})
    (note,) = evaluated(project).notes
    assert note.node == "A"
    assert "cannot fit" in note.text
    assert len(plan(project)) == pytest.approx(0.64 * 60**2, rel=0.03)
    assert not evaluated(level({"density": 0.6, "min_separation": 1})).notes


def test_cells_do_not_repeat_one_another():
    found = placed(level({"density": 1}, size=48))["id"]
    cells = [set((found[found >> 10 == cell] % 1024).tolist()) for cell in np.unique(found >> 10)]
    first, second = sorted(cells, key=len)[-2:]
    assert len(first & second) < 0.4 * len(first)


def test_species_share_a_layer_by_their_weights():
    project = level({"density": 2, "variants": 3}).add("Box", "Other").connect("Other", "A")
    even, weighted = placed(project), placed(project.set("A.weights", "3, 1"))
    assert np.array_equal(even["position"], weighted["position"])
    assert weighted["species"].mean() == pytest.approx(0.25, abs=0.02)
    assert np.bincount(even["variant"]) / len(even["id"]) == pytest.approx([1 / 3] * 3, abs=0.03)


def test_an_instance_takes_32_bytes():
    (pool,) = evaluated(level({"density": 2})).geometry.pools
    assert sum(column.nbytes for column in stored(pool.placements).values()) == 32 * len(
        pool.placements["id"]
    )


def test_saved_levels_keep_their_plants():
    assert digest(unit_pattern().round(9)) == "8dd06ea55f1c14883a2a7d0a4a4b5666"
    found = placed(level({"density": 0.5, "patchiness": 1}, size=20))
    assert (len(found["id"]), int(found["id"][7])) == (63, 2251796592460555)
    assert found["position"][7].tolist() == pytest.approx([-7.3736, 8.4766, 0.0], abs=1e-4)


def test_too_many_plants_are_refused_at_once_with_the_way_out():
    project = level({"density": 4}, size=10_000)
    with pytest.raises(SporelingError, match=r"400,000,000 plants.*an area at a time"):
        evaluated(project)
    assert len(placed(project, area=(4000, 4000, 4010, 4010))["id"]) == pytest.approx(400, rel=0.15)


def test_a_layer_with_no_level_shows_itself():
    project = plants.Project().add("Layer", "A").add("Box").connect("Box", "A")
    assert len(plan(project)) == pytest.approx(900, rel=0.1)


def test_the_stored_pattern_keeps_its_spacing_across_its_edges_and_never_changes():
    points = unit_pattern().T * 40
    steps = (points[:, None] - points + 20) % 40 - 20
    assert points.shape == (1024, 2) and (points >= 0).all() and (points < 40).all()
    assert np.sort(np.linalg.norm(steps, axis=2), axis=1)[:, 1].min() >= 1.004
    assert hashlib.sha256(unit_pattern().astype("<f8").tobytes()).hexdigest()[:16] == "0670f8fd4283c006"
