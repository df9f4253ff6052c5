"""Moss on a host: a cushion whose rim sinks into it, with flecks and tufts."""

import numpy as np

from plants.base.detail import HERO
from plants.geometry import hashing, normals, tables, vectors
from plants.geometry.combine import compact, merge, take_faces
from plants.geometry.model import Geometry
from plants.geometry.noise import noise
from plants.geometry.precision import stored_positions
from plants.geometry.tables import Array
from plants.graph.context import Context
from plants.modelling.projection import project
from plants.overgrowth import moss_tufts
from plants.overgrowth.host import find_host, without_twigs
from plants.overgrowth.moss_field import MossField, grain_sizes
from plants.overgrowth.moss_looks import dress
from plants.overgrowth.moss_settings import MossSettings
from plants.overgrowth.remeshing import remesh_evenly
from plants.overgrowth.wrapping import Site
from plants.readers.materials.image_sets import ImageSet

_COARSENESS = {HERO: 0.45, 0: 1.0, 1: 1.85, 2: 3.0}  # an edge's length in grains, at each level
_CARDS = {HERO: 1.6, 0: 1.0, 1: 0.4, 2: 0.0}  # and the share of flecks and tufts
_SPREAD = {HERO: 0.0, 0: 0.0, 1: 0.12, 2: 0.3}  # and how much further the cushion goes in their place
_THINNEST = 0.25  # grains: the radius of the thinnest limb that it grows on
_THICKNESS = 0.6  # grains
_THICKEST = 0.07  # metres
_SUNK = 0.08  # of the thickness, at the rim
_PILLOW = 3.8  # grains across a lump
_TILE = 12.0  # and across the texture
_LARGEST_TILE = 1.2  # metres


def grow_moss(moss: MossSettings, site: Site, context: Context, images: ImageSet | None) -> Geometry:
    thinnest = _THINNEST * grain_sizes(site.host)
    usual = without_twigs(site.host, thinnest)
    # It lies on the host as that is drawn at this level.
    host = find_host(site.shown, usual.count) if site.level else usual
    host = without_twigs(host, thinnest) if site.level and len(host.mesh.faces) else host
    if not (len(usual.mesh.faces) and len(host.mesh.faces)):
        return Geometry()
    field = MossField(moss, usual, site.seeds)
    sizes = field.grains * _COARSENESS[site.level] / moss.fineness.per_plant()
    context.reserve(float((host.area / sizes**2).sum()))
    skin = remesh_evenly(compact(take_faces(host.mesh, usual.area[host.plants] > 0)), sizes)
    if not len(skin.faces):
        return Geometry()
    growth = field.at(skin.plants, skin.positions, skin.points["normal"]) + _SPREAD[site.level]
    skin = skin.with_points(growth=growth, bulge=_bulges(skin))
    covered = compact(take_faces(skin, growth[skin.triangles].max(axis=1) > 0))
    if not len(covered.faces):
        return Geometry()
    cushion = _swollen(_trimmed(covered), moss, field.grains, site.seeds)
    tiles = np.minimum(field.grains * _TILE, np.maximum(_LARGEST_TILE, 4 * field.grains))
    share = _CARDS[site.level]
    cards = [
        moss_tufts.flecks(host, skin, cushion, tiles, share * moss.fringe.per_plant(), site.seeds),
        moss_tufts.tufts(cushion, tiles, share * moss.tufts.per_plant(), site.seeds),
    ]
    uv = project(cushion, "box", 2, 1.0) / tiles[cushion.plants[cushion.faces.indices], None]
    cushion = Geometry(
        tables.without(cushion.points, "growth", "bulge"),
        cushion.faces,
        corner_data={"uv": uv.astype(np.float32)},
    )
    result = merge(dress([cushion, *cards], moss, images, site.level == HERO))
    floats = {
        name: column.astype(np.float32) for name, column in result.points.items() if column.dtype.kind == "f"
    }
    return result.with_points(**floats | {"position": stored_positions(result.positions)})


def _bulges(mesh: Geometry) -> Array:
    """About how far the host stands out through the edges round each point, where they cut across a ridge."""
    start, end = mesh.faces.indices, mesh.faces.indices[mesh.faces.following]
    normal, bulges = mesh.points["normal"], np.zeros(len(mesh))
    depths = vectors.dot(normal[end] - normal[start], mesh.positions[end] - mesh.positions[start]) / 6
    np.maximum.at(bulges, np.concatenate([start, end]), np.tile(depths, 2))
    return bulges


def _trimmed(mesh: Geometry) -> Geometry:
    """With the points that lie outside the moss drawn in along their edges, to where it ends."""
    growth, positions = mesh.points["growth"], mesh.positions
    ends = mesh.triangles[:, [0, 1, 1, 2, 2, 0, 1, 0, 2, 1, 0, 2]].reshape(-1, 2)
    outer, inner = ends[(growth[ends[:, 0]] <= 0) & (growth[ends[:, 1]] > 0)].T
    # Never all the way, which would leave slivers.
    share = np.minimum(growth[outer] / (growth[outer] - growth[inner]), 0.6)
    moves = (positions[inner] - positions[outer]) * share[:, None]
    total = np.column_stack([np.bincount(outer, axis, len(mesh)) for axis in moves.T])
    return mesh.with_points(
        position=positions + total / np.maximum(np.bincount(outer, minlength=len(mesh)), 1)[:, None]
    )


def _swollen(mesh: Geometry, moss: MossSettings, grains: Array, seeds: Array) -> Geometry:
    """Lifted into pillows, and coloured: dark at the rim and in the hollows, and in drifts of warm and cool."""
    plants, growth = mesh.plants, mesh.points["growth"]
    places = mesh.positions / grains[plants, None]
    pillows = np.abs(noise(places / _PILLOW, hashing.hashed(seeds, "lumps")[plants])[:, 0])
    pillows = vectors.smoothstep(-0.1, 0.5, pillows) * 2 - 1
    lumps, depth = moss.lumps.per_plant()[plants], np.sqrt(growth.clip(0, 1))
    thickness = np.minimum(_THICKNESS * grains, _THICKEST) * moss.thickness.per_plant()
    thickness = thickness * (0.65 + 0.5 * moss.age.per_plant()) * (0.6 + 0.4 * moss.health.per_plant())
    swell, bulge = (
        (0.45 + 0.55 * depth) * (1 + 0.75 * lumps * pillows) * thickness[plants],
        mesh.points["bulge"],
    )
    height = np.where(growth > 0, np.hypot(swell, bulge), 0.2 * bulge - _SUNK * thickness[plants])
    lifted = mesh.with_points(position=mesh.positions + mesh.points["normal"] * height[:, None])
    drift = vectors.smoothstep(
        -0.45, 0.45, noise(places / 6, hashing.hashed(seeds, "drifts")[plants], channels=2)
    )
    light = (0.5 + 0.5 * depth) * (1 - 0.42 * lumps * (1 - pillows) * depth).clip(0.3)
    colour = light[:, None] * (1 - drift[:, :1] * (0.36, 0.14, 0.0)) * (1 - drift[:, 1:] * (0.0, 0.14, 0.35))
    soft = vectors.unit(normals.point_normals(lifted) + 0.25 * mesh.points["normal"])
    return lifted.with_points(normal=soft, colour=colour)
