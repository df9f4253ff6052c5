"""Geometry into a scene."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from plants.geometry import normals, schema, tables
from plants.geometry.blocks import in_blocks
from plants.geometry.combine import compact, take_faces
from plants.geometry.model import Chains, Geometry
from plants.geometry.precision import is_far, measured_from, origin_among
from plants.geometry.seams import split_seams
from plants.geometry.tables import Array
from plants.geometry.tangents import with_tangents
from plants.geometry.triangulate import triangulate
from plants.geometry.wind import with_own_size, with_plant_sizes
from plants.scene.material_table import MaterialTable, materials_of
from plants.scene.reuse import AFRESH, Reuse
from plants.scene.scene import Scene


def bake(
    geometry: Geometry,
    table: MaterialTable | None = None,
    origin: Array | None = None,
    plants: Reuse = AFRESH,
    ground: Reuse = AFRESH,
) -> Scene:
    """The scene is measured from `origin`. By default that is near its plants or, with none, its points."""
    if origin is None:
        roots = [pool.placements["position"] for pool in geometry.pools if tables.rows(pool.placements)]
        is_near = roots and not any(map(is_far, roots))
        origin = (
            np.zeros(3) if is_near else origin_among(np.concatenate(roots) if roots else geometry.positions)
        )
    geometry = measured_from(origin, geometry)
    table = table or MaterialTable(geometry)

    def baked(mesh: Geometry, sized: Callable[[Geometry], Geometry], reuse: Reuse) -> Geometry:
        places = [(table.uv_rects.get(m), table.numbers.get(m), m.state) for m in materials_of(mesh)]
        return reuse.mesh(
            lambda: sized(_bake_mesh(mesh, table)), table.materials, sized.__name__, mesh, places
        )

    def some_faces(mesh: Geometry, rows: Array) -> Geometry:
        return ground.mesh(lambda: compact(take_faces(mesh, rows)), table.materials, "faces", mesh, rows)

    fixed, backdrop = baked(geometry, with_own_size, ground), Geometry()
    if "backdrop" in fixed.face_data and (hidden := fixed.face_data["backdrop"]).any():
        fixed, backdrop = some_faces(fixed, ~hidden), some_faces(fixed, hidden)
    pools = tuple(
        replace(p, prototypes=baked(p.prototypes, with_plant_sizes, plants)) for p in geometry.pools
    )
    return Scene(table.materials, fixed, pools, backdrop, _loose_geometry(geometry), origin)


def _loose_geometry(geometry: Geometry) -> Geometry:
    keep = np.ones(len(geometry), bool)
    keep[geometry.faces.indices] = False
    keep[geometry.lines.indices] = True
    number = np.cumsum(keep, dtype=np.int32) - 1
    lines = Chains(number[geometry.lines.indices], geometry.lines.offsets)
    return Geometry({"position": geometry.positions[keep]}, lines=lines)


def _bake_mesh(source: Geometry, table: MaterialTable) -> Geometry:
    if not len(source.faces):
        return Geometry()
    mesh = Geometry(
        schema.POINTS.baked(source.points),
        source.faces,
        face_data=schema.FACES.baked(source.face_data),
        corner_data=schema.CORNERS.baked(source.corner_data),
        sockets=source.sockets,
    )
    materials = materials_of(source)
    mesh = normals.with_normals(compact(mesh))
    mesh = replace(mesh, corner_data=tables.without(mesh.corner_data, "smooth"))
    mesh = triangulate(split_seams(mesh))
    if "tangent" in mesh.points:
        mesh = with_tangents(mesh)
    mesh, owners = _split_by_material(mesh)
    count = len(mesh)
    uv = mesh.points["uv"] if "uv" in mesh.points else np.full((count, 2), 0.5, np.float32)
    uv_rects = np.array([table.uv_rects.get(material, (0, 0, 1, 1)) for material in materials], np.float32)
    packed = np.array([material in table.uv_rects for material in materials])
    colour = mesh.points["colour"] if "colour" in mesh.points else np.ones((count, 3), np.float32)
    numbers = np.array([table.numbers.get(material, 0) for material in materials], np.int32)
    two_sided = np.array([material.state.two_sided for material in materials])
    own = mesh.face_materials
    mesh = mesh.with_points(uv=_remap_uvs(uv, owners, uv_rects, packed), colour=colour)
    mesh = mesh.with_faces(material=_gather(numbers, own), two_sided=_gather(two_sided, own))
    return replace(mesh, materials=table.materials)


def _gather(values: Array, index: Array) -> Array:
    # Zeros cost no time and no memory until they are written to.
    return np.take(values, index) if values.any() else np.zeros(len(index), values.dtype)


def _split_by_material(mesh: Geometry) -> tuple[Geometry, Array]:
    """The mesh split wherever materials meet, and the material of each point."""
    own, triangles = mesh.face_materials, mesh.triangles
    # Mostly each run of faces of one material has a range of points to itself.
    starts = np.flatnonzero(np.append(True, own[1:] != own[:-1]))
    firsts, lasts = (each.reduceat(triangles.reshape(-1), 3 * starts) for each in (np.minimum, np.maximum))
    if (lasts[:-1] < firsts[1:]).all():
        return mesh, np.repeat(own[starts], np.diff(firsts[1:], prepend=0, append=len(mesh)))
    owners = np.zeros(len(mesh), np.int32)
    owners[triangles] = own[:, None]
    if (owners[triangles] == own[:, None]).all():
        return mesh, owners
    mesh = split_seams(mesh.with_corners(owner=np.repeat(own, 3)))
    return replace(mesh, points=tables.without(mesh.points, "owner")), mesh.points["owner"]


def _remap_uvs(uv: Array, owners: Array, uv_rects: Array, packed: Array) -> Array:
    """UVs moved into their materials' (n, 4) windows, and held inside those that are `packed`."""
    result = np.empty((len(uv), 2), np.float32)
    starts, sizes = np.ascontiguousarray(uv_rects[:, :2]), np.ascontiguousarray(uv_rects[:, 2:])

    def work(block: slice) -> None:
        own, held = owners[block].astype(np.intp), uv[block].clip(0, 1)
        held = held if packed.all() else np.where(packed[own, None], held, uv[block])
        result[block] = held * sizes.take(own, axis=0) + starts.take(own, axis=0)

    in_blocks(len(uv), work)
    return result
