import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose
from pytest import approx

import plants
from plants.scene.bake import bake
from tests.modelling.measures import (
    ELL,
    SQUARE,
    area,
    area_vector,
    bounds,
    build,
    chains,
    is_closed,
    n,
    outline,
    polygons,
    project_of,
    result,
    volume,
)  # fmt: skip


def test_box_is_closed_with_the_volume_and_area_of_its_size():
    box = build(n("Box", size=(2, 3, 4), divisions=(1, 2, 3)))
    assert (len(box.faces), len(box), is_closed(box)) == (22, 24, True)
    assert (volume(box), area(box)) == (approx(24), approx(52))


def test_grid_faces_up():
    grid = build(n("Grid", width=4, depth=1, columns=4, rows=2))
    assert_allclose([area_vector(quad) for quad in polygons(grid)], [(0, 0, 0.5)] * 8, atol=1e-6)
    assert_allclose(grid.points["uv"], grid.positions[:, :2] / (4, 1) + 0.5)


def test_cube_sphere_of_one_is_the_inscribed_cube():
    cube = build(n("Cube Sphere", radius=3**0.5, resolution=1))
    assert (len(cube), is_closed(cube), volume(cube)) == (8, True, approx(8))


@pytest.mark.parametrize("resolution", [2, 7, 12])
def test_cube_sphere_is_round_even_and_outward(resolution):
    sphere = build(n("Cube Sphere", radius=2, resolution=resolution))
    assert_allclose(np.linalg.norm(sphere.positions, axis=1), 2, rtol=1e-6)
    assert is_closed(sphere) and len(sphere.faces) == 6 * resolution**2
    areas = [area_vector(quad) @ quad.mean(axis=0) for quad in polygons(sphere)]
    assert 0 < max(areas) < 1.5 * min(areas)


def test_cube_sphere_has_unmirrored_uvs_and_tangents_along_u():
    mesh = bake(build(n("Cube Sphere", resolution=10))).fixed
    normal, tangent = mesh.points["normal"], mesh.points["tangent"]
    assert (normal * mesh.positions * 2).sum(axis=1).min() > 0.995
    assert np.abs((normal * tangent[:, :3]).sum(axis=1)).max() < 1e-5
    assert (tangent[:, 3] == 1).all()
    for corners in mesh.triangles:
        sides, steps = (v[corners[1:]] - v[corners[0]] for v in (mesh.positions, mesh.points["uv"]))
        along_u = np.linalg.solve(steps, sides)[0]
        # At the cube's corners U bends by 60° from one side to the next, and the tangent lies between.
        assert along_u @ tangent[corners[0], :3] > 0.8 * np.linalg.norm(along_u)


@pytest.mark.parametrize("resolution", [1, 5])
def test_noisy_tiles_export_as_24_meshes_with_no_crack_and_no_crease(resolution, tmp_path):
    tree = n("Displace", n("Cube Sphere", resolution=resolution, tiles=2))
    plants.generate(project_of(tree)).export(tmp_path / "ball.glb")
    tiles = list(trimesh.load(tmp_path / "ball.glb", process=False).geometry.values())
    assert len(tiles) == 24
    normals = {}
    for tile in tiles:
        for position, normal in zip(tile.vertices, tile.vertex_normals, strict=True):
            assert normals.setdefault(tuple(position), normal) == approx(normal, abs=1e-6)
    number = {position: index for index, position in enumerate(normals)}
    faces = [[number[tuple(corner)] for corner in face] for tile in tiles for face in tile.triangles]
    whole = trimesh.Trimesh(list(number), faces, process=False)
    assert whole.is_watertight and whole.is_winding_consistent and whole.volume > 0


@pytest.mark.parametrize("together", [False, True])
def test_a_concave_outline_extrudes_to_a_prism(together):
    prism = build(n("Extrude", ELL, length=2, together=together))
    assert sorted(prism.faces.sizes) == [4] * 6 + [6, 6]
    assert (is_closed(prism), volume(prism), area(prism)) == (True, approx(6), approx(22))


def test_a_bent_polygon_rises_along_its_summed_normal():
    # Each corner's own normal leans, but by symmetry their sum is straight up.
    saddle = build(n("Extrude", outline((0, 0, 0), (1, 0, 1), (1, 1, 0), (0, 1, 1)), length=2))
    assert_allclose(saddle.positions[4:] - saddle.positions[:4], [(0, 0, 2)] * 4, atol=1e-6)


def test_extrude_with_inset_puts_a_frustum_on_the_chosen_face():
    mesh = build(n("Extrude", n("Box"), length=3, inset=0.5, where="@normal.z > 0.5"))
    assert (is_closed(mesh), volume(mesh)) == (True, approx(1 + (1 + 0.5 + 0.25)))
    assert (mesh.face_data["top"].sum(), mesh.face_data["side"].sum()) == (1, 4)
    assert_allclose(mesh.points["lift"], np.where(mesh.positions[:, 2] > 1, 3, 0))


def test_faces_extruded_together_have_walls_only_round_the_outside():
    slab = build(n("Extrude", n("Grid", columns=3, rows=3), length=0.5, together=True, base=True))
    assert (len(slab.faces), is_closed(slab), volume(slab)) == (30, True, approx(2))
    grown = build(n("Extrude", n("Box"), length=0.5, together=True))
    assert (len(grown), volume(grown)) == (8, approx(8))


def test_greeble_adds_the_volume_of_its_blocks():
    mesh = build(n("Greeble", n("Box"), chance=1, length=0.5, contraction=0))
    assert (len(mesh.faces), is_closed(mesh), volume(mesh)) == (30, True, approx(4))


def test_greeble_draws_chance_length_and_each_contraction_for_each_face():
    grid = n("Grid", width=30, depth=30, columns=30, rows=30)
    mesh = build(n("Greeble", grid, chance=0.3, length="1..2", contraction=("0..0.5", "0.5..0.9", 0)))
    tops = np.array(polygons(mesh))[mesh.face_data["top"]]
    assert len(tops) == approx(270, abs=45)
    width, depth, tilt = np.ptp(tops, axis=1).T
    for values, ends in ((width, (0.5, 1)), (depth, (0.1, 0.5)), (tops[:, 0, 2], (1, 2))):
        assert (values.min(), values.max()) == approx(ends, abs=0.03)
    assert abs(np.corrcoef(width, depth)[0, 1]) < 0.2 and tilt.max() == 0
    assert_allclose(tops.mean(axis=1)[:, :2] % 1, 0.5, atol=1e-4)


@pytest.mark.parametrize("source", [n("Cube Sphere", resolution=3), n("Extrude", ELL), n("Hull", n("Box"))])
def test_a_closed_mesh_stays_closed_under_layers_of_greebles(source):
    mesh = build(n("Greeble", n("Greeble", source), chance="@top / 2"))
    assert is_closed(mesh) and volume(mesh) > volume(build(source))


def test_flip_turns_a_box_inside_out_and_its_stored_normals_too():
    assert volume(build(n("Flip", n("Box")))) == approx(-1)
    lit = n("Add Attribute", n("Grid"), name="normal", type="vector", vector=(0, 3, 4))
    assert_allclose(bake(build(n("Flip", lit))).fixed.points["normal"], [(0, -0.6, -0.8)] * 81, atol=1e-6)


def test_plain_subdivision_keeps_the_shape_and_uvs():
    box = build(n("Subdivide", n("Box"), levels=2, smoothness=0))
    assert (len(box.faces), is_closed(box), volume(box)) == (96, True, approx(1))
    grid = build(n("Subdivide", n("UV Projection", n("Grid", columns=1, rows=1)), smoothness=0))
    assert_allclose(grid.corner_data["uv"], grid.positions[grid.faces.indices, :2] / 2 + 0.5)


def test_smooth_subdivision_of_a_cube_gives_catmull_and_clarks_points():
    mesh = build(n("Subdivide", n("Box", size=2)))
    expected = [(5 / 9, 5 / 9, 5 / 9)] * 8 + [(0, 0.75, 0.75)] * 12 + [(0, 0, 1)] * 6
    assert_allclose(np.sort(np.abs(mesh.positions), axis=1), expected, atol=1e-6)
    assert is_closed(mesh)


def test_smooth_subdivision_keeps_the_corners_of_a_sheet():
    assert area(build(n("Subdivide", n("Grid", columns=2, rows=3), levels=2))) == approx(4)


def normals_of(tree):
    return {tuple(normal) for normal in bake(build(tree)).fixed.points["normal"].round(3).tolist()}


def test_smoothing_by_angle_rounds_a_prisms_wall_but_not_its_rims():
    prism = n("Extrude", n("Circle", segments=12), length=1)
    smooth = bake(build(n("Smoothing Groups", prism, angle=31))).fixed
    wall = np.abs(smooth.points["normal"][:, 2]) < 0.5
    assert_allclose(smooth.points["normal"][wall], smooth.positions[wall] * (2, 2, 0), atol=1e-5)
    assert len(bake(build(n("Smoothing Groups", prism, angle=29))).fixed) == 12 * 4 + 24


def test_smoothing_by_attribute_blends_only_within_a_group():
    found = normals_of(n("Smoothing Groups", n("Box"), method="attribute", group="abs(@normal.z)"))
    assert found == {
        (0, 0, 1),
        (0, 0, -1),
        *(
            (x, y, 0)
            for x in np.float32([-0.707, 0.707]).tolist()
            for y in np.float32([-0.707, 0.707]).tolist()
        ),
    }


def test_planar_and_box_uvs_measure_metres_and_never_mirror():
    grid = build(n("UV Projection", n("Grid"), method="planar", fit=False, size=0.5))
    assert_allclose(grid.corner_data["uv"], grid.positions[grid.faces.indices, :2] * 2)
    box = build(n("UV Projection", n("Box", size=(1, 2, 3)), fit=False))
    covered = [
        area_vector(np.column_stack([uv, np.zeros(4)]))[2] for uv in box.corner_data["uv"].reshape(6, 4, 2)
    ]
    assert covered == approx([np.linalg.norm(area_vector(side)) for side in polygons(box)])


@pytest.mark.parametrize("method", ["cylindrical", "spherical"])
def test_round_uvs_follow_longitude_with_no_face_smeared_across_the_seam(method):
    globe = n("Revolve", n("Circle", radius=1, plane="xz", start=-90, arc=180, segments=6), segments=10)
    mesh = build(n("UV Projection", n("Transform", globe, rotate=(0, 0, 18)), method=method, fit=False))
    (u, v), (x, y, z) = mesh.corner_data["uv"].T, mesh.positions[mesh.faces.indices].T
    away = np.abs(z) < 0.99
    assert_allclose(np.exp(2j * np.pi * u)[away], ((x + 1j * y) / np.hypot(x, y))[away], atol=1e-5)
    assert_allclose(v, z if method == "cylindrical" else np.arcsin(z) / np.pi + 0.5, atol=1e-3)
    assert max(np.ptp(face) for face in np.split(u, mesh.faces.offsets[1:-1])) == approx(0.1, abs=1e-5)


def test_displace_moves_points_along_their_normals():
    sheet = build(n("Displace", n("Grid"), distance="@x * 2"))
    assert_allclose(sheet.positions[:, 2], sheet.positions[:, 0] * 2)
    assert_allclose(
        bounds(build(n("Displace", n("Cube Sphere"), distance=0.5))), [[-1] * 3, [1] * 3], atol=1e-6
    )


def test_hull_wraps_the_outermost_points_and_warns_of_flat_ones():
    hull = build(n("Hull", n("Box", size=2), n("Points", points=[(0, 0, 0), (0, 0, 4)])))
    assert (len(hull), is_closed(hull), volume(hull)) == (9, True, approx(12))
    flat = result(n("Hull", SQUARE))
    assert not len(flat.geometry) and "one plane" in str(flat.notes[0])


def test_fuse_shuts_six_loose_sides_into_a_cube_and_keeps_their_uvs():
    side = n("Transform", n("Grid", width=1, depth=1, columns=1, rows=1), translate=(0, 0, 0.5002))
    belt = n("Copy and Transform", side, count=4, translate=0, rotate=(90, 0, 0))
    ends = n(
        "Copy and Transform",
        n("Transform", side, rotate=(0, 90, 0)),
        count=2,
        translate=0,
        rotate=(0, 0, 180),
    )
    assert not is_closed(build(n("Fuse", belt, ends, distance=0.0001)))
    cube = build(n("Fuse", belt, ends))
    assert (len(cube), is_closed(cube), volume(cube)) == (8, True, approx(1, abs=1e-3))
    assert_allclose(cube.corner_data["uv"], [(0, 0), (1, 0), (1, 1), (0, 1)] * 6)


def test_fuse_drops_what_shrinks_to_nothing():
    sheet = build(n("Fuse", n("Box", size=(1, 1, 0))))
    assert (len(sheet), len(sheet.faces)) == (4, 2)
    assert chains(build(n("Fuse", outline((0, 0), (0, 0), (1, 0), closed=False))).lines) == [[0, 1]]
    speck = build(n("Fuse", n("Box"), n("Line"), distance=5))
    assert (len(speck), len(speck.faces), len(speck.lines)) == (1, 0, 0)
