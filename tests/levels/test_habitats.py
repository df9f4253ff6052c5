"""Where a layer grows: its ground, limits, masks, drifts, paths and likings."""

import numpy as np
import pytest

import plants
from plants import SporelingError
from plants.editing import level_edits
from plants.graph import edits
from plants.scatter.grounds.surface import Surface
from tests.levels.making import are_same, evaluated, hilly, least_gaps, level, placed, plan, with_curve

TREES = {"density": 0.02, "min_separation": 4, "room": 0, "canopy": 5, "patchiness": 1, "patch_size": 40}


def test_plants_stand_on_a_4097_px_heightmap():
    rows, columns = np.ogrid[:4097, :4097]
    # Ridges a few pixels wide, which a coarser mesh would lose.
    heights = (
        np.sin(columns * 0.7, dtype="f4") + np.cos(rows * 0.9, dtype="f4")
    ) * 0.4 + columns * np.float32(0.01)
    project = level({"density": 0.05}).with_ground(heights, size=1024).set("Ground.values", "metres")
    found = placed(project.set("Ground.resolution", 64))["position"].astype(float)
    assert len(found) == pytest.approx(0.05 * 1024**2, rel=0.02)
    column, row = (found[:, 0] + 512) * 4, (512 - found[:, 1]) * 4
    left, top = column.astype(int), row.astype(int)
    # These heights are a sum of one wave across and one down, so both ways of cutting a cell agree.
    across = heights[top, left] + (heights[top, left + 1] - heights[top, left]) * (column - left)
    expected = across + (heights[top + 1, left] - heights[top, left]) * (row - top)
    assert np.abs(found[:, 2] - expected).max() < 1e-3


@pytest.mark.parametrize("settings", [{}, {"outline": "round"}, {"depth": 2}])
def test_plants_stand_on_a_mesh_and_square_to_it(settings):
    project = hilly(level({"density": 0.02, "align": 1}, size=150), size=100, resolution=30, **settings)
    found = placed(project)
    surface = Surface.of(ground_mesh(project))
    places, normals = surface.nearest(found["position"].astype(float))
    assert len(places) == pytest.approx(200 * (np.pi / 4 if "outline" in settings else 1), rel=0.2)
    assert np.abs(places - found["position"]).max() < 1e-4
    assert np.abs(normals - found["rotation"][:, :, 2]).max() < 1e-3


def ground_mesh(project):
    return level_edits.landscape(project._document, "Level").ground.mesh


def test_a_new_ground_and_its_level_come_to_one_size(tmp_path):
    sized = level({"density": 0.1}, size=80).with_ground(np.zeros((9, 9)))
    assert sized.get("Ground.size") == 80
    assert level({}).with_ground(np.zeros((9, 9)), size=300).get("Level.size") == 300
    # Y is up in an OBJ.
    (tmp_path / "far.obj").write_text(
        "v 5e5 7 -4e6\nv 500040 7 -4e6\nv 500040 7 -4000030\nv 5e5 7 -4000030\nf 1 2 3 4\n"
    )
    far = level({"density": 1}).with_ground(tmp_path / "far.obj")
    assert (far.get("Level.size"), *far.get("Level.centre")) == (40, 500_020, 4_000_015, 0)
    found = placed(far)["position"]
    assert len(found) == pytest.approx(1200, rel=0.1)
    assert found[:, 2] == pytest.approx(7)


def test_limits_of_slope_and_height_hold():
    limits = {"min_slope": 5, "max_slope": 20, "min_height": -2, "max_height": 3}
    found = placed(hilly(level({"density": 1, "align": 1, **limits}, size=150)))
    slopes, heights = np.degrees(np.arccos(found["rotation"][:, 2, 2])), found["position"][:, 2]
    assert 5 < slopes.min() < 6 and 19 < slopes.max() < 20
    assert -2 <= heights.min() < -1.9 and 2.9 < heights.max() <= 3


def test_a_layer_that_nothing_suits_is_a_warning_and_leaves_the_rest():
    project = level({"min_height": 5}, {})
    assert [(note.node, "no place" in note.text) for note in evaluated(project).notes] == [("A", True)]
    assert len(plan(project, "B")) > 3000


@pytest.mark.parametrize("dtype", [bool, np.uint8, float])
def test_a_mask_may_be_an_array(dtype):
    found = plan(level({"mask": np.array([[1, 0], [0, 0]], dtype)}))
    assert len(found) == pytest.approx(900, rel=0.1)
    assert found[:, 0].max() < 0 < found[:, 1].min()


@pytest.mark.parametrize("cover", [0.2, 0.7])
def test_drifts_take_their_share_and_plants_shrink_at_their_edges(cover):
    found = placed(
        level(
            {
                "density": 1,
                "patchiness": 1,
                "patch_cover": cover,
                "patch_size": 25,
                "scale": 1,
                "edge_scale": 0.4,
            },
            size=200,
        )
    )
    assert len(found["id"]) == pytest.approx(cover * 200**2, rel=0.15)
    counts, *_ = np.histogram2d(*found["position"][:, :2].T, bins=50, range=[(-100, 100)] * 2)
    assert (counts == 0).mean() > 0.3 * (1 - cover)
    round_it = counts[tuple(((found["position"][:, :2] + 100) // 4).astype(int).T)]
    assert found["scale"][round_it <= 3].mean() < 0.8 * found["scale"][round_it >= 15].mean()
    assert found["scale"].max() == 1


def test_every_layer_keeps_off_paths_with_a_soft_edge():
    project = level(
        {"density": 7},
        {"density": 7, "path_gap": 2},
        {"density": 7, "on_paths": 1},
        path_width=3,
        path_edge=2,
    )
    project = with_curve(project.set("A.room", 0).set("B.room", 0), "paths", [(-40, 0, 0), (40, 0, 0)])
    a, b, c = (np.abs(plan(project, name)[:, 1]) for name in "ABC")
    assert 1.5 < a.min() < 1.8 and 3.5 < b.min() < 3.8 and c.min() < 0.1
    assert np.histogram(a, [1.5, 2.5, 3.5, 4.5])[0] / 840 == pytest.approx([0.19, 0.81, 1], abs=0.08)


def test_a_path_may_have_a_width_of_its_own():
    project = level({"density": 5}).add("Line", start=(-40, 0, 0), end=(40, 0, 0))
    project = project.add("Add Attribute", "Wide", name="width", value=8).connect("Line", "Wide")
    assert 4 < np.abs(plan(project.connect("Wide", "Level", "paths"))[:, 1]).min() < 4.3


def test_clearings_stay_open_even_where_they_overlap_or_bend_inwards():
    project = level({"density": 3}, {"density": 3, "in_clearings": 1}, clearing_edge=1).set("A.room", 0)
    ell = [(0, 0, 0), (20, 0, 0), (20, 8, 0), (8, 8, 0), (8, 20, 0), (0, 20, 0)]
    project = with_curve(
        with_curve(project, "clearings", ell),
        "clearings",
        [(-5, -5, 0), (5, -5, 0), (5, 5, 0), (-5, 5, 0)],
        "Two",
    )

    def within(points, west, south, east, north):
        return ((points > (west, south)) & (points < (east, north))).all(axis=1).sum()

    a, b = plan(project), plan(project, "B")
    assert within(a, 0, 0, 20, 8) + within(a, 0, 0, 8, 20) + within(a, -5, -5, 5, 5) == 0
    assert within(a, 10, 10, 20, 20) == pytest.approx(300, rel=0.2)
    assert within(b, 0, 0, 20, 8) == pytest.approx(480, rel=0.15)


def test_likings_for_shade_and_its_edge():
    def off_trees(**likings):
        project = level(TREES, {"density": 0.2, **likings}, size=160)
        found = plan(project, "B")
        return least_gaps(found[np.abs(found).max(axis=1) < 68], plan(project))

    shade, sun, edge, anywhere = (
        off_trees(likes_shade=1),
        off_trees(likes_shade=-1),
        off_trees(likes_edges=1),
        off_trees(),
    )
    assert shade.max() < 8
    assert np.mean(sun < 3) < 0.3 * np.mean(anywhere < 3)
    assert edge.max() < 12 < anywhere.max()
    assert np.median(shade) < np.median(edge) < np.median(sun)


def test_likings_for_hollows_paths_and_a_neighbour():
    low, high = (
        placed(hilly(level({"likes_hollows": by}, size=150)))["position"][:, 2].mean() for by in (1, -1)
    )
    assert low < high - 1
    assert (
        np.abs(plan(with_curve(level({"likes_paths": 1}), "paths", [(-40, 0, 0), (40, 0, 0)]))[:, 1]).max()
        < 4.8
    )
    project = level(
        {"density": 0.005}, {"density": 3, "neighbour": "A", "likes_neighbour": 1, "neighbour_distance": 2}
    )
    inner = plan(project, "B")
    assert 2 < least_gaps(inner[np.abs(inner).max(axis=1) < 26], plan(project)).max() < 3.2
    renamed = plants.Project(edits.rename(project._document, "A", "Oaks"))
    assert are_same(placed(project, "B"), placed(renamed, "B"))


@pytest.mark.parametrize(
    ("neighbour", "cause"), [("", "no neighbour"), ("B", "not an earlier layer"), ("Z", "Unknown")]
)
def test_a_neighbour_that_is_not_there_is_named(neighbour, cause):
    assert cause in evaluated(level({"likes_neighbour": 0.5, "neighbour": neighbour}, {})).notes[0].text


def test_a_formula_reads_what_the_sliders_do():
    by_slider = placed(level(TREES, {"density": 2, "likes_shade": 1, "edge_scale": 1}), "B")
    assert are_same(by_slider, placed(level(TREES, {"density": "2 * @shade"}), "B"))
    found = placed(
        hilly(
            level(
                {
                    "density": "@x > 0",
                    "scale": "1 + @height / 100 + 0 * (@slope + @hollow + @edge + @path + @near + @clearing)",
                    "neighbour": "",
                }
            )
        )
    )
    assert found["position"][:, 0].min() > 0
    assert found["scale"] == pytest.approx(1 + found["position"][:, 2] / 100, abs=1e-5)
    with pytest.raises(SporelingError, match=r"A: density: Unknown attribute '@shad'"):
        evaluated(level({"density": "@shad"}))
