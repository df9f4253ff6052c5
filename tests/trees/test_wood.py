"""The mesh of a tree's wood."""

import numpy as np
import pytest

from plants.geometry import normals
from plants.trees.cuts import limb_numbers
from plants.trees.tubes import tube_triangles
from tests.modelling.measures import n, project_of
from tests.trees.growing import TREES, grown, is_card, meshed, template, winding_numbers


def open_edges(corners):
    """The (n, 2, 3) ends of the edges that no other triangle runs back along."""
    points, numbers = np.unique(corners.reshape(-1, 3).round(5), axis=0, return_inverse=True)
    triangles = numbers.reshape(-1, 3)
    edges = {(a, b) for t in triangles.tolist() for a, b in zip(t, t[1:] + t[:1], strict=True) if a != b}
    return points[np.array([edge for edge in edges if edge[::-1] not in edges])]


def test_rings_of_any_sizes_join_with_no_gap():
    sides = np.array([7, 12, 12, 5, 3, 0])
    angles = (
        np.concatenate([np.arange(count + 1) % max(count, 1) / max(count, 1) for count in sides]) * 2 * np.pi
    )
    radii, heights = (np.repeat(column, sides + 1) for column in (sides > 0, np.arange(6)))
    points = np.column_stack([np.cos(angles) * radii, np.sin(angles) * radii, heights])
    corners = points[tube_triangles(sides, np.arange(6) == 0)[0]]
    assert len(corners) == 2 * sides.sum() - 7
    assert (open_edges(corners)[..., 2] == 0).all()
    assert winding_numbers(np.array([[0, 0, 2.5]]), corners)[0] > 0.9


@pytest.mark.parametrize("detail", [0, 1, 2])
def test_each_meshed_limb_starts_inside_its_parent_s_mesh(detail):
    project = template("oak")
    mesh, trunks = meshed(project, 1, detail), grown(project, 1).trunks
    limbs, wood = mesh.face_data["_limb"], ~is_card(mesh)
    checked = 0
    for level in list(trunks.walk())[1:]:
        stems, parent = level.stems, level.parent
        own, theirs = limb_numbers(level.salt, stems["id"]), limb_numbers(parent.salt, parent.stems["id"])
        for row in np.flatnonzero(np.isin(own, limbs[wood]) & (stems["fork_of"] < 0))[:25]:
            tube, around = (
                mesh.positions[mesh.triangles[wood & (limbs == number)]]
                for number in (own[row], theirs[stems["parent"][row]])
            )
            mouth = open_edges(tube).reshape(-1, 3).mean(axis=0)
            assert winding_numbers(mouth[None], around)[0] > 0.5
            checked += 1
    assert checked >= 3


@pytest.mark.parametrize("name", TREES)
def test_the_foot_stays_buried_on_a_slope_of_35_degrees(name):
    project = template(name).set("Controls.age", "0..1")
    mesh, stems = meshed(project, 4), grown(project, 4).trunks.stems
    for number in limb_numbers(project._document.node("Trunk").salt, stems["id"])[stems["fork_of"] < 0]:
        rim = open_edges(mesh.positions[mesh.triangles[(mesh.face_data["_limb"] == number) & ~is_card(mesh)]])
        rim = rim.reshape(-1, 3)
        # Whichever way the ground falls.
        assert (rim[:, 2] < -np.hypot(rim[:, 0], rim[:, 1]) * np.tan(np.radians(35))).all()


def test_the_foot_is_flared_and_lobed():
    mesh = meshed(project_of(n("Branch", named="Trunk", lean=0, crookedness=0, lobes=5, smoothness=2)))
    x, y, z = mesh.positions.T
    foot, above = np.hypot(x, y)[np.abs(z) < 1e-4], np.hypot(x, y)[(z > 0.7) & (z < 2)]
    assert foot.max() > 1.8 * above.max()
    assert foot.max() > 1.4 * foot.min()
    assert ((foot[:-1] > np.roll(foot[:-1], 1)) & (foot[:-1] > np.roll(foot[:-1], -1))).sum() == 5


def test_a_break_is_capped():
    whole, broken = (meshed(project_of(n("Branch", named="Trunk", breakage=share))) for share in (0, 1))
    assert broken.positions[:, 2].max() < 0.85 * whole.positions[:, 2].max()
    assert (open_edges(broken.positions[broken.triangles])[..., 2] < 0).all()


def test_a_join_swells_and_takes_its_parent_s_normals():
    limb = n("Branch", named="Limb", count=1, end=0.4, angle=90, end_angle=0, length=0.3, sag=0, light=0)
    straight = {"lean": 0, "crookedness": 0, "age": 0.65}
    project = project_of(n("Branch", limb, named="Trunk", smoothness=2, **straight)).set(
        "Limb.crookedness", 0
    )
    mesh, stems = meshed(project), grown(project, 1).trunks.levels["Limb"].stems
    rows = np.unique(
        mesh.triangles[mesh.face_data["_limb"] >> 32 == project._document.node("Limb").salt % 2**20]
    )
    offsets, axis = mesh.positions[rows] - stems.rings["centre"][0, 0], stems.rings["tangent"][0, 0]
    radii = np.linalg.norm(np.cross(offsets, axis), axis=1)
    assert radii.max() > 1.25 * stems["girth"][0]
    collar = radii > 0.99 * radii.max()
    assert (mesh.points["normal"][rows][collar] @ axis).min() > 0.5


@pytest.mark.parametrize("name", ["oak", "birch", "palm"])
def test_bark_tiles_with_square_texels_and_faces_outwards(name):
    mesh = meshed(template(name))
    wood = ~is_card(mesh)
    (bark,) = (material for material in mesh.materials if not material.cutout)
    rows, columns, _ = bark.texture.pixels.shape
    triangles, facing = mesh.triangles[wood], normals.face_vectors(mesh)[wood]
    areas = np.linalg.norm(facing, axis=1)
    edges, steps = np.diff(mesh.positions[triangles], axis=1), np.diff(mesh.points["uv"][triangles], axis=1)
    slopes = np.linalg.norm(
        steps[:, 0, :, None] * edges[:, 1, None] - steps[:, 1, :, None] * edges[:, 0, None], axis=2
    )
    stretch = np.abs(np.log(slopes[:, 0] * columns / (slopes[:, 1] * rows).clip(1e-12) + 1e-12))
    assert areas[stretch < np.log(1.5)].sum() > 0.8 * areas.sum()
    outward = (facing * mesh.points["normal"][triangles].sum(axis=1)).sum(axis=1) > 0
    assert areas[outward].sum() > 0.995 * areas.sum()
    # The two sides of each seam are whole repeats apart.
    used = np.unique(triangles)
    _, first, same = np.unique(mesh.positions[used], axis=0, return_index=True, return_inverse=True)
    apart = mesh.points["uv"][used] - mesh.points["uv"][used[first]][same.reshape(-1)]
    assert apart.any()
    assert np.mean(np.abs(apart - apart.round()).max(axis=1) < 1e-4) > 0.99
