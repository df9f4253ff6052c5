"""Cutting what is not a layer to an area, so that areas still add up to the whole."""

from dataclasses import replace

from plants.geometry import normals, tables
from plants.geometry.combine import compact, take_faces
from plants.geometry.model import Geometry
from plants.levels.area import Area


def cropped(geometry: Geometry, area: Area) -> Geometry:
    """With the plants that stand in it, and the faces whose middles lie in it."""
    pools = tuple(
        replace(
            pool,
            placements=tables.take(pool.placements, area.holds(pool.placements["position"])),
            level_scale=pool.mean_scale,
        )
        for pool in geometry.pools
    )
    if len(geometry.faces):
        geometry = compact(take_faces(geometry, area.holds(normals.face_centres(geometry))))
    return replace(geometry, pools=pools)
