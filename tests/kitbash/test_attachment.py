"""Parts keep their place on a parent through any node, and grow on any shape."""

import numpy as np
import pytest
import trimesh
from scipy.spatial import cKDTree

import plants
from plants.editing import tree_edits
from plants.geometry.combine import take_faces
from plants.geometry.triangulate import triangulate
from plants.graph import edits
from plants.graph.evaluator import Evaluator

ARCH = [(0, 0, 0), (0.1, 0, 0.6), (0.6, 0, 0.9), (1.2, 0, 0.5)]


def wrapped(project, name, kind, bypassed=False, **settings):
    document = project._document
    document = tree_edits.wrap_node(document, kind, tree_edits.homes(document)[name])
    wrapper = document.nodes[-1].name
    for setting, value in settings.items():
        document = edits.set_value(document, wrapper, setting, value)
    return plants.Project(edits.update(document, wrapper, bypassed=bypassed))


def mesh_of(project, node=None, detail=0):
    result = Evaluator(project._document).evaluate(node, detail)
    assert not result.notes
    return result.geometry


def grown(*parts):
    """Each (kind, name, parent, input, settings) in turn."""
    project = plants.Project()
    for kind, name, parent, slot, settings in parts:
        project = project.add(kind, name, **settings)
        project = project.connect(name, parent, slot) if parent else project
    return project


def leafy(**settings):
    leaves = {"kit": "flower", "part": "leaf", "shapes": ["lance"], "on": "side", "angle": 90, "count": 6}
    return grown(
        ("Part", "Stem", "", None, {"kit": "flower", "part": "stem", "shapes": ["stout"], "droop": 40}),
        ("Part", "Leaves", "Stem", None, leaves | settings),
    )


def leaves_of(project, detail=0):
    """(leaves, points, 3) of the six leaves."""
    stem = len(mesh_of(leafy().remove("Leaves"), detail=detail))
    return mesh_of(project, detail=detail).positions[stem:].reshape(6, -1, 3)


def arched(*children, sweep=("Wire", {"radius": 0.02, "sides": 12}), **settings):
    return grown(
        ("Part", "Arch", "", None, settings),
        (sweep[0], "Tube", "Arch", "shape", sweep[1]),
        ("Curve", "Path", "Tube", None, {"points": ARCH}),
        *children,
    )


def gap_to(mesh, points):
    """How far each point is from the mesh, by an independent library."""
    triangles = mesh.positions[triangulate(mesh).triangles].astype(float)
    pairs = np.repeat(points, len(triangles), axis=0)
    nearest = trimesh.triangles.closest_point(np.tile(triangles, (len(points), 1, 1)), pairs)
    return np.linalg.norm(nearest - pairs, axis=1).reshape(len(points), -1).min(axis=1)


def test_leaflets_in_a_material_stay_along_their_frond_and_take_its_colour():
    fern = plants.load("fern")
    before, after = (
        mesh_of(fern, "Plant"),
        mesh_of(wrapped(fern, "Leaflets", "Material", colour="#ff0000"), "Plant"),
    )
    assert np.array_equal(after.positions, before.positions)
    assert np.array_equal(after.points["wind"], before.points["wind"])
    red = [material.colour for material in after.materials].index((1, 0, 0))
    leaflets = len(before.faces) - len(mesh_of(fern.remove("Leaflets"), "Plant").faces)
    assert np.count_nonzero(after.face_materials == red) == leaflets > 0


def test_gills_in_a_bypassed_transform_stay_under_the_cap():
    agaric = plants.load("fly-agaric")
    idle = wrapped(agaric, "Gills", "Transform", bypassed=True, translate=(0, 0, 1))
    assert np.array_equal(*(mesh_of(p).pools[0].prototypes.positions for p in (idle, agaric)))


def test_a_transform_scales_each_leaf_about_its_own_base():
    # The same as the Part's own scale, which the Transform knows nothing of.
    assert np.allclose(
        leaves_of(wrapped(leafy(), "Leaves", "Transform", size=2)), leaves_of(leafy(scale=2)), atol=1e-6
    )


def test_a_range_in_a_node_between_parts_is_drawn_for_each_leaf_but_a_control_for_the_plant():
    def growth(project):
        return np.ptp(leaves_of(project), axis=1).max(axis=1) / np.ptp(leaves_of(leafy()), axis=1).max(axis=1)

    assert np.ptp(growth(wrapped(leafy(), "Leaves", "Transform", size="1..2"))) > 0.2
    project = leafy().add("Box", "Control", size="1..2")
    shared = growth(wrapped(project, "Leaves", "Transform", size="Control.size.x"))
    assert np.allclose(shared, growth(project.set("Leaves.scale", "Control.size.x")), rtol=1e-4)


def test_a_node_between_parts_reads_each_leafs_own_age():
    project = leafy(age="@along")
    assert np.allclose(
        leaves_of(wrapped(project, "Leaves", "Transform", size="1 + @age")),
        leaves_of(project.set("Leaves.scale", "1 + @along")),
        atol=1e-6,
    )


def test_a_node_that_would_mix_leaves_up_works_on_each_alone():
    hulls = mesh_of(wrapped(leafy(curl=60), "Leaves", "Hull"))
    plain = mesh_of(leafy(curl=60))
    assert cKDTree(plain.positions).query(hulls.positions)[0].max() < 1e-6
    pieces = trimesh.graph.connected_component_labels(
        np.column_stack([hulls.faces.indices, hulls.faces.indices[hulls.faces.following]]), len(hulls)
    )
    assert pieces.max() + 1 == 7
    stem = len(mesh_of(leafy().remove("Leaves")))
    assert hulls.points["wind"].shape == (len(hulls),) and len(hulls) > stem


def test_what_grows_on_a_wrapped_part_goes_with_it():
    def berried(project):
        return project.add("Box", "Berry", size=0.004).connect("Berry", "Leaves")

    found = leaves_of(wrapped(leafy(), "Leaves", "Transform", size=2))
    doubled = mesh_of(berried(wrapped(leafy(), "Leaves", "Transform", size=2))).positions
    assert np.allclose(doubled, mesh_of(berried(leafy(scale=2))).positions, atol=1e-6)
    assert len(doubled) > found.size // 3


def test_a_box_merged_with_leaves_still_goes_to_the_tip():
    direct = leafy().add("Box", size="0.01..0.02").connect("Box", "Stem")
    merged = wrapped(leafy(), "Leaves", "Merge").add("Box", size="0.01..0.02").connect("Box", "Merge")
    assert np.array_equal(mesh_of(merged).positions, mesh_of(direct).positions)


def test_select_input_gives_a_stem_all_of_one_kind_of_leaf():
    project = wrapped(leafy(), "Leaves", "Select Input", index="0..1")
    project = project.add("Part", "Warts", part="wart", on="side", count=9, shapes=["*"]).connect(
        "Warts", "Select Input"
    )
    project = project.add("Seed", count=12, radius=3).connect("Stem", "Seed")

    def sizes(index):
        return np.bincount(mesh_of(project.set("Select Input.index", index)).pools[0].prototypes.plants)

    mixed = sizes("0..1")
    assert ((mixed == sizes(0)) ^ (mixed == sizes(1))).all()
    assert (mixed == sizes(0)).any() and (mixed == sizes(1)).any()


@pytest.mark.parametrize("unique", [False, True])
def test_beads_scattered_over_leaves_lie_on_them_at_every_level_of_detail(unique):
    project = wrapped(leafy(thinning=1), "Leaves", "Scatter Points", count=3)
    document = edits.disconnect(project._document, "Scatter Points", "Stem")
    project = plants.Project(document).add("Copy to Points", unique=unique).add("Box", size=1e-4)
    project = project.connect("Box", "Copy to Points").connect("Scatter Points", "Copy to Points", "points")
    project = project.connect("Copy to Points", "Stem")

    def beads(detail):
        return mesh_of(project, detail=detail).positions[
            len(mesh_of(leafy().remove("Leaves"), detail=detail)) :
        ]

    assert gap_to(mesh_of(leafy()), beads(0)).max() < 2e-4
    assert len(beads(2)) < len(beads(0)) == 18 * len(mesh_of(plants.Project().add("Box")))
    # A coarser stem holds its leaves a little differently.
    assert cKDTree(beads(0)).query(beads(2))[0].max() < 2e-3


def test_a_detached_part_is_a_plant_of_its_own_on_its_parents_tip():
    roots = leaves_of(leafy(attached=False))[:, 0]
    assert np.ptp(roots, axis=0).max() < 0.005 < np.ptp(leaves_of(leafy())[:, 0], axis=0).max()


def test_a_wrapped_part_is_offered_its_parents_sockets():
    project = wrapped(leafy(), "Leaves", "Material")
    with pytest.raises(plants.SporelingError, match="socket"):
        project.set("Leaves.socket", "elbow")


def test_a_network_shape_goes_where_the_kits_part_would():
    fern = plants.load("fern").add("Grid", width=1e-3, depth=1e-3, columns=1, rows=1)
    fern = fern.connect("Grid", "Leaflets", "shape")
    auto, side, tip = (mesh_of(fern.set("Leaflets.on", on), "Plant") for on in ("auto", "side", "socket"))
    assert np.array_equal(auto.positions, side.positions)
    assert not np.allclose(auto.positions, tip.positions, atol=0.1)


BEADS = (
    ("Part", "Beads", "Arch", None, {"on": "side", "count": 15}),
    ("Box", "Bead", "Beads", "shape", {"size": 1e-4}),
)


@pytest.mark.parametrize(
    "settings", [{}, {"droop": 50, "angle": 20}, {"width": 0.6, "height": 1.5}, {"scale": 2, "curl": 90}]
)
@pytest.mark.parametrize("after", [None, "Distort", "Subdivide"])
def test_children_on_the_side_of_an_arch_touch_it_from_end_to_end(settings, after):
    project = arched(*BEADS, **settings)
    project = wrapped(project, "Tube", after) if after else project
    arch = mesh_of(project.remove("Beads"))
    beads = mesh_of(project).positions[len(arch) :].reshape(15, -1, 3).mean(axis=1)
    # They sit 15% of the radius under the skin.
    assert gap_to(arch, beads).max() < 0.008
    assert np.linalg.norm(beads[-1] - arch.sockets["position"][0]) < 0.05
    assert np.linalg.norm(beads[0]) < 0.05


def test_children_stay_on_a_twisted_ribbon():
    project = arched(*BEADS, sweep=("Sweep", {"twist": 180}))
    project = project.add("Line", start=(-0.05, 0, 0), end=(0.05, 0, 0), segments=1).connect(
        "Line", "Tube", "section"
    )
    ribbon = mesh_of(project.remove("Beads"))
    beads = mesh_of(project).positions[len(ribbon) :].reshape(15, -1, 3).mean(axis=1)
    assert gap_to(ribbon, beads).max() < 0.005


def test_the_tip_of_an_arch_is_the_end_of_its_path_and_points_along_it():
    sockets = mesh_of(arched()).sockets
    path = mesh_of(arched(), "Path").positions
    ahead = (path[-1] - path[-2]) / np.linalg.norm(path[-1] - path[-2])
    assert np.allclose(sockets["position"][0], ARCH[-1], atol=1e-4)
    assert np.allclose(sockets["rotation"][0, :, 2], ahead, atol=1e-3)
    assert sockets["radius"][0] == pytest.approx(0.02, rel=0.01)


def test_children_lie_along_an_arch_and_not_along_the_vertical():
    rod = ("Box", "Bead", "Beads", "shape", {"size": (1e-5, 1e-5, 0.01)})
    project = arched(BEADS[0], rod).set("Beads.count", 2)
    last = mesh_of(project).positions[len(mesh_of(arched())) :].reshape(2, -1, 3)[1].astype(float)
    along = np.linalg.svd(last - last.mean(axis=0))[2][0]
    assert abs(along @ mesh_of(arched()).sockets["rotation"][0, :, 2]) > 0.999


def test_a_ring_goes_round_an_arch():
    project = arched(("Part", "Ring", "Arch", None, {"part": "ring"}))
    arch, whole = mesh_of(arched()), mesh_of(project)
    ring = take_faces(whole, np.arange(len(arch.faces), len(whole.faces)))
    points = ring.positions[np.unique(ring.faces.indices)]
    path = mesh_of(arched().set("Path.segments", 60), "Path").positions
    assert gap_to(arch, points).max() < 0.04 and cKDTree(path).query(points.mean(axis=0))[0] < 0.01


def test_a_volva_sits_at_the_foot_of_an_arch():
    whole = mesh_of(arched(("Part", "Volva", "Arch", None, {"part": "volva"})))
    assert np.linalg.norm(whole.positions[len(mesh_of(arched())) :], axis=1).max() < 0.15


def test_paint_runs_along_an_arch_to_its_lowered_tip():
    arch = mesh_of(arched())
    assert np.allclose(arch.points["uv"][:, 1], arch.points["along"], atol=0.01)


def test_a_pot_with_a_handle_is_still_round():
    project = grown(
        ("Part", "Arch", "", None, {}),
        ("Merge", "Both", "Arch", "shape", {}),
        ("Cube Sphere", "Pot", "Both", None, {"radius": 1}),
        ("Wire", "Handle", "Both", None, {}),
        ("Line", "Path", "Handle", None, {"start": (1, 0, 0), "end": (1.3, 0, 0.3)}),
    )
    assert np.allclose(mesh_of(project).sockets["position"], [(0, 0, 1)], atol=1e-5)


@pytest.mark.parametrize("attribute", ["age", "health", "season"])
def test_a_shape_network_reads_each_elements_age_health_and_season(attribute):
    project = leafy(angle=0, **{attribute: "@along"}).set("Stem.droop", 0)
    project = project.add("Box", size=(0.001, 0.001, f"0.01 + 0.1 * @{attribute}")).connect(
        "Box", "Leaves", "shape"
    )
    stem = len(mesh_of(project.remove("Leaves")))
    heights = np.ptp(mesh_of(project).positions[stem:, 2].reshape(6, -1), axis=1)
    assert np.sort(heights) == pytest.approx(0.01 + 0.1 * np.linspace(0, 1, 6), abs=1e-4)


def test_a_shape_that_a_network_leaves_out_when_young_is_simply_missing():
    project = leafy(age="@along").add("Delete", where="@age < 0.5").add("Box", size=0.01)
    project = project.connect("Box", "Delete").connect("Delete", "Leaves", "shape")
    stem, box = mesh_of(project.remove("Leaves")), mesh_of(project, "Box")
    assert len(mesh_of(project).faces) == len(stem.faces) + 3 * len(box.faces)
