"""The ground that a level shows: ordinary triangles and materials, so that every renderer and format has it.

Most of it wears one picture from above. Cliffs, where that would smear, wear rock that tiles. Round a viewpoint every
surface tiles, and vertex colours bring it to the picture's colour.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from plants.geometry import hashing, vectors
from plants.geometry.colour import to_hex, to_srgb
from plants.geometry.combine import merge
from plants.geometry.material import Material
from plants.geometry.model import Chains, Geometry
from plants.geometry.precision import stored_positions
from plants.geometry.tables import Array, Table
from plants.graph.context import Context
from plants.graph.grounds import marked_as_ground
from plants.levels import dressing_mesh
from plants.levels import dressing_weights as weights
from plants.levels.area import Area
from plants.levels.cropping import cropped
from plants.levels.dressing_looks import layer_looks
from plants.levels.dressing_picture import FAR_ROCK, FINEST_CELL, Picture, picture_of
from plants.levels.dressing_survey import COVER, SHADE, Lattice, Survey, cached
from plants.levels.landscape import Landscape
from plants.texturing import ground_tiles, soil
from plants.texturing.ground_tiles import ROCK

_NEAR = 30.0  # metres from the eye, within which surfaces tile
_PIXELS = 1024  # along the picture, at the most
_FINEST_PIXEL = 1 / 4  # metres
_FINEST_EXPORTED = 1 / 32  # since that may be seen from close by, with no surface that tiles
_SMALL, _EVEN_CELLS, _EVEN_CELL = (
    100.0,
    128,
    0.2,
)  # a small level's side, its most cells, and their least metres
_LEVEL_CELL = 8.0  # metres, of level ground with no viewpoint
_NEAR_ROCK = 45.0  # metres from the eye, within which rock has its own size
_BARE = 0.7  # the share of rock from which it is laid on from the side that it faces
_WARP = 0.12  # of a tile, by which noise shifts it, so that no repeat shows
_HEADROOM = 1.25  # files hold no vertex colour over 1, so their rock's texture is this much brighter
_WALKING = 4.0  # metres over the ground, under which an eye looks along the cover
_TIPS = 0.85  # and sees only its sunlit tips, which are brighter than its mean by this share
_MOST_TINT = 1.25  # a colour at a far vertex says little about the pixels round it


def dressed_ground(landscape: Landscape, area: Area, context: Context) -> Geometry:
    level, wired = landscape.level, landscape.ground.mesh
    if _keeps_material(landscape):
        return marked_as_ground(cropped(wired, area) if level.area else wired, level.export_ground)
    # A ground that is larger than its level shows whole.
    area = area if level.area else landscape.ground.extent or area
    if not area.size:
        return Geometry()
    eye, longer = (
        _eye(landscape) if level.viewpoint else None,
        max(area.east - area.west, area.north - area.south),
    )
    # A small level may be shown whole and then looked at from anywhere, so all of it is as if near.
    is_shown_whole = eye is None and not level.export_ground and not level.area
    is_even = is_shown_whole and landscape.ground.is_grid and longer <= _SMALL
    mesh = _mesh(landscape, area, eye, is_even)
    if not len(mesh["triangles"]):
        return Geometry()
    survey = Survey(landscape, layer_looks(landscape, context), context.progress)
    finest = _FINEST_EXPORTED if level.export_ground and eye is None else _FINEST_PIXEL
    pixel = max(2.0 ** np.ceil(np.log2(longer / _PIXELS) - 0.01), finest)
    # The faces of an area may reach beyond it, as far as the mesh is coarse.
    box = weights.box_round(mesh["position"])
    pixel *= 2.0 ** max(np.floor(np.log2(np.sqrt(box.size) / pixel / _PIXELS)), 0)
    if is_even:
        picture, lattice = None, survey.over(box, FINEST_CELL)
    else:
        lattice = (picture := picture_of(survey, box, pixel)).lattice
    pieces = _pieces(survey, mesh, lattice, picture, eye)
    whole = merge(pieces)
    return marked_as_ground(dressing_mesh.in_tiles(whole) if level.walked else whole, level.export_ground)


def _keeps_material(landscape: Landscape) -> bool:
    mesh, choice = landscape.ground.mesh, landscape.level.ground_material
    if choice != "auto" or not len(mesh.faces):
        return choice == "own" and bool(len(mesh.faces))
    return any(material.texture and not soil.is_soil(material) for material in mesh.materials)


def _eye(landscape: Landscape) -> Array:
    """Its x, y, z and height over the ground, in steps, so that a small move keeps the mesh."""
    eye, bounds = np.array(landscape.level.viewpoint[0], float), landscape.ground.extent or landscape.bounds
    under = np.clip(eye[None, :2], bounds[:2], bounds[2:])
    above = abs(eye[2] - np.nan_to_num(landscape.ground.drop(under)[0][0], nan=eye[2]))
    step = 2.0 ** np.floor(np.log2(max(above / 4, 2)))
    return np.asarray(np.append(np.rint(eye / step), np.floor(above / step)) * step)


def _mesh(landscape: Landscape, area: Area, eye: Array | None, is_even: bool) -> Table:
    """The `position` and `normal` of points, and `triangles`."""
    ground, is_cropped = landscape.ground, bool(landscape.level.area)

    is_fitted = landscape.level.walked and ground.is_grid and ground.mesh.triangle_count > dressing_mesh.HEAVY

    def make() -> Table:
        if eye is not None and ground.is_grid:
            within = area.within(ground.extent) if ground.extent else area
            return dressing_mesh.sampled_mesh(ground, within, eye, eye[3])
        if is_even:
            return dressing_mesh.draped(ground, *dressing_mesh.grid_over(area, _EVEN_CELLS, _EVEN_CELL))
        if ground.extent is None:
            return dressing_mesh.draped(ground, *dressing_mesh.grid_over(area, _EVEN_CELLS, _LEVEL_CELL))
        if is_fitted:
            return dressing_mesh.fitted_mesh(ground, area.within(ground.extent))
        return dressing_mesh.own_mesh(
            ground.mesh, area if is_cropped else None, None if eye is None else eye[:3]
        )

    return cached(
        landscape.cache,
        hashing.digest("ground mesh", ground.recipe, area, is_cropped, eye, is_even, is_fitted),
        make,
    )


def _colours(
    survey: Survey, lattice: Lattice, position: Array, normal: Array, eye: Array | None
) -> tuple[Array, ...]:
    """At n points: (4, n) shares of the surfaces, (3, n) linear colours, and a (3, n) tint for how an eye sees them."""
    landscape, level, plan = survey.landscape, survey.landscape.level, position[:, :2].astype(float)
    values, path = lattice.at(plan), weights.path_distances(landscape, plan)
    distances = np.full(len(plan), np.inf) if eye is None else vectors.lengths(position - eye[:3])
    if lattice.cell > FINEST_CELL and len(near := np.flatnonzero(distances < _NEAR)):
        fine = survey.over(weights.box_round(plan[near]), FINEST_CELL).at(plan[near])
        values[:, near] += (fine - values[:, near]) * vectors.smoothstep(_NEAR, 0.7 * _NEAR, distances[near])
    shares = weights.surface_weights(level, plan, path, weights.slopes_of(np.abs(normal)), values[SHADE])
    colours = weights.ground_colours(level, shares, values[COVER], weights.tones(plan))
    if eye is None:
        return shares, colours, np.ones_like(colours)
    tall, tips = survey.hidden_by_tall(values, distances), np.float32(1)
    if eye[3] < _WALKING:
        facing = vectors.dot(normal, eye[:3] - position) / np.maximum(distances, 1)
        grazing = vectors.smoothstep(0.45, 0.1, facing) * vectors.smoothstep(4, 16, distances)
        tips = 1 + _TIPS * (grazing * values[COVER][3] * weights.overgrown(shares)).astype(np.float32)
    crowns = np.minimum(tall[:3] / np.maximum(colours, 0.01), _MOST_TINT * tall[3])
    return shares, colours, (1 - tall[3]) * tips + crowns


def _pieces(
    survey: Survey, mesh: Table, lattice: Lattice, picture: Picture | None, eye: Array | None
) -> list[Geometry]:
    """One for each material and mapping. With no picture, every surface tiles."""
    level, position, corners = survey.landscape.level, mesh["position"], mesh["triangles"].T
    is_distant = eye is None and picture is not None
    distances = (
        np.full(len(position), np.inf if is_distant else 0)
        if eye is None
        else vectors.lengths(position - eye[:3])
    )
    is_near = (distances < _NEAR)[corners].all(axis=0)
    is_steep = (weights.slopes_of(np.abs(mesh["normal"])) > 0.8 * level.rock_slope)[corners].all(axis=0)
    rows = _used(corners[:, is_steep], len(position))[0] if is_distant else np.arange(len(position))
    shares, colours, tint = (np.ones((count, len(position)), np.float32) for count in (4, 3, 3))
    if len(rows):
        found = _colours(survey, lattice, position[rows], mesh["normal"][rows], eye)
        shares[:, rows], colours[:, rows], tint[:, rows] = found
    surfaces = np.full(corners.shape[1], -1)
    surfaces[is_near] = shares[:, corners[:, is_near]].sum(axis=1).argmax(axis=0)
    surfaces[is_steep & (shares[ROCK] > _BARE)[corners].all(axis=0)] = ROCK
    piece = partial(_piece, mesh)
    pieces = [piece(surfaces < 0, picture.material, tint, picture.uv)] if picture else []
    means, origin = weights.linear_colours(level), np.array(level.centre)
    for number, (surface, colour) in enumerate(weights.surface_colours(level).items()):
        if not len(faces := np.flatnonzero(surfaces == number)):
            continue
        own = colours * tint / np.maximum(means[number, :, None], 1e-4)
        if is_distant:
            own, colour = (own / _HEADROOM).clip(0, 1), to_hex(to_srgb(means[number] * _HEADROOM))
        sides = _facing(position, corners[:, faces]) if number == ROCK else np.full(len(faces), 2)
        groups = sides + 3 * (distances[corners[0, faces]] > _NEAR_ROCK)
        for group in np.unique(groups).tolist():
            metres = ground_tiles.METRES[surface] * (FAR_ROCK if group >= 3 else 1)
            mapping = partial(
                _projected,
                origin,
                metres,
                group % 3,
            )
            pieces.append(piece(faces[groups == group], ground_tiles.material(surface, colour), own, mapping))
    return [each for each in pieces if len(each.faces)]


def _facing(position: Array, corners: Array) -> Array:
    """The axis that each triangle faces most."""
    a, b, c = position[corners]
    return np.asarray(np.abs(np.cross(b - a, c - a)).argmax(axis=1))


def _projected(origin: Array, metres: float, axis: int, position: Array) -> Array:
    flat = np.delete(position - origin, axis, axis=1)
    shift = np.column_stack([weights.mottle(flat, metres * size) for size in (1.1, 1.3)])
    return np.asarray(flat / metres + _WARP * shift, np.float32)


def _used(triangles: Array, count: int) -> tuple[Array, Array]:
    """The points that they use, and the triangles by their numbers among those."""
    is_used = np.zeros(count, bool)
    is_used[triangles] = True
    return np.flatnonzero(is_used), (np.cumsum(is_used, dtype=np.int32) - 1)[triangles]


def _piece(
    mesh: Table, faces: Array, material: Material, colours: Array, mapping: Callable[[Array], Array]
) -> Geometry:
    rows, triangles = _used(mesh["triangles"][faces], len(mesh["position"]))
    position = mesh["position"].take(rows, axis=0)
    points = {
        "position": stored_positions(position),
        "normal": mesh["normal"].take(rows, axis=0).astype(np.float32),
        "uv": mapping(position),
        "colour": np.ascontiguousarray(colours.take(rows, axis=1).T, np.float32),
    }
    return Geometry(points, Chains.of(triangles)).with_material(material)
