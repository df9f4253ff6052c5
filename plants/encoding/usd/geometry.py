"""Baked meshes and their placements as USD prims."""

from collections.abc import Sequence

import numpy as np

from plants.encoding.axes import Axes
from plants.encoding.columns import wind_sets
from plants.encoding.usd.layers import Prim, apply_schemas, attribute, prim, relationship
from plants.geometry.model import Geometry
from plants.geometry.tables import Array


def mesh_prim(parent: Prim, name: str, mesh: Geometry, axes: Axes, materials: Sequence[str] = ()) -> Prim:
    """`materials` are the paths of those that its `material` column indexes. The wind is in `st1` to `st3`."""
    spec, points, positions = prim(parent, name, "Mesh"), mesh.points, axes.places(mesh.positions)
    attribute(spec, "points", "point3f[]", positions)
    attribute(spec, "extent", "float3[]", np.array([positions.min(axis=0), positions.max(axis=0)]))
    attribute(spec, "faceVertexCounts", "int[]", np.full(len(mesh.faces), 3))
    attribute(spec, "faceVertexIndices", "int[]", mesh.triangles.reshape(-1))
    attribute(spec, "subdivisionScheme", "uniform token", "none")
    if "normal" in points:
        attribute(spec, "normals", "normal3f[]", axes.directions(points["normal"]), "vertex")
    if "colour" in points:
        attribute(spec, "primvars:displayColor", "color3f[]", points["colour"][:, :3].clip(0, 1), "vertex")
    for number, uv in enumerate([points["uv"], *wind_sets(points)] if "uv" in points else []):
        attribute(spec, f"primvars:st{number or ''}", "texCoord2f[]", uv, "vertex")
    if materials and mesh.materials:
        _bind(spec, mesh, materials)
    return spec


def make_solid(spec: Prim, approximation: str, is_drawn: bool = False) -> None:
    apply_schemas(spec, "PhysicsCollisionAPI", "PhysicsMeshCollisionAPI")
    attribute(spec, "physics:collisionEnabled", "bool", True)
    attribute(spec, "physics:approximation", "uniform token", approximation)
    if not is_drawn:
        attribute(spec, "purpose", "uniform token", "guide")


def place(instancer: Prim, plants: Array, prototypes: Sequence[str], axes: Axes) -> None:
    """Fill a PointInstancer from records of `id`, `position`, a quaternion's `rotation`, `scale` and `variant`."""
    relationship(instancer, "prototypes", prototypes)
    attribute(instancer, "ids", "int64[]", plants["id"])
    attribute(instancer, "protoIndices", "int[]", plants["variant"])
    attribute(instancer, "positions", "point3f[]", axes.places(plants["position"]))
    attribute(instancer, "orientations", "quath[]", axes.quaternions(plants["rotation"]))
    attribute(instancer, "scales", "float3[]", np.repeat(plants["scale"][:, None], 3, axis=1))


def _bind(spec: Prim, mesh: Geometry, materials: Sequence[str]) -> None:
    used = np.unique(mesh.face_materials).tolist()
    attribute(spec, "doubleSided", "uniform bool", any(mesh.materials[n].state.two_sided for n in used))
    if len(used) > 1:
        attribute(spec, "subsetFamily:materialBind:familyType", "uniform token", "partition")
    for number in used:
        bound = spec
        if len(used) > 1:
            bound = prim(spec, materials[number].rpartition("/")[2], "GeomSubset")
            attribute(bound, "elementType", "uniform token", "face")
            attribute(bound, "familyName", "uniform token", "materialBind")
            attribute(bound, "indices", "int[]", np.flatnonzero(mesh.face_materials == number))
        apply_schemas(bound, "MaterialBindingAPI")
        relationship(bound, "material:binding", [materials[number]])
