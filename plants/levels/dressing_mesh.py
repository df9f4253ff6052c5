"""The ground's triangles for one viewpoint, small near it and large far off; or for a game to draw whole."""

from dataclasses import replace

import numpy as np

from plants.geometry import normals, tables, vectors
from plants.geometry.blocks import parallel_map
from plants.geometry.combine import compact, take_faces
from plants.geometry.model import Geometry
from plants.geometry.seams import split_seams
from plants.geometry.tables import Array, Table
from plants.geometry.triangulate import triangulate
from plants.levels.area import Area
from plants.levels.cropping import cropped
from plants.levels.dressing_survey import grid_places
from plants.levels.dressing_weights import SLOPE_REACH, smooth_normals
from plants.levels.ground import LevelGround
from plants.modelling.rtin import rtin

_SHORTEST = 0.3  # metres: an edge that is no longer is never cut
_FINENESS = 15  # nor is one that is this many times its length from the eye
_ROUGH, _ROUGH_FINER = 0.2, 1.45  # a ground whose slope changes so much within a cell is cut so much finer
_ROOT_CELLS = 64  # along the longer side, however far away
_ROOT_CELL = 1.0  # metres, at the least
_TOLERANCE, _MOST_CELLS = 0.02, 2048  # of a fitted mesh: metres that it may miss by, and cells along a side
_MOST_POINTS = 200_000
HEAVY = 2 * _MOST_POINTS  # triangles
_ONE_TILE, _TILES_ACROSS = 150_000, 4  # triangles; tiles


def grid_over(area: Area, most: int, cell: float) -> tuple[Array, Array]:
    """(n, 2) places and triangles, with up to `most` cells along a side, of at least `cell` metres."""
    sides = np.subtract(area[2:], area[:2])
    count = min(most, 2 ** int(np.log2(max(sides.max() / cell, 1))))
    columns, rows = np.rint(sides / sides.max() * count).clip(1).astype(int) + 1
    number = np.arange(rows * columns).reshape(rows, columns)
    a, b, c, d = number[:-1, :-1], number[:-1, 1:], number[1:, 1:], number[1:, :-1]
    plan = grid_places(np.linspace(*area[0::2], columns), np.linspace(*area[1::2], rows))
    return plan, np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3)


def sampled_mesh(ground: LevelGround, area: Area, eye: Array, above: float) -> Table:
    """A ground that is a grid, sampled afresh. The eye is so many metres `above` it."""
    plan, triangles = grid_over(area, _ROOT_CELLS, _ROOT_CELL)
    root, heights = float(plan[1, 0] - plan[0, 0]), ground.drop(plan)[0]
    # Each cell's diagonals cross at different heights, by as much as the mesh would miss the ground.
    twists = np.nan_to_num(np.abs(heights[triangles].reshape(-1, 6) @ np.array([1, -1, 1, 0, 0, -1]))) / root
    fineness = _FINENESS * (_ROUGH_FINER if np.quantile(twists, 0.9) > _ROUGH else 1)
    if fineness > _FINENESS:
        (plan, triangles), root = grid_over(area, 2 * _ROOT_CELLS, _ROOT_CELL), root / 2
    points, triangles = _refined(
        np.pad(plan, ((0, 0), (0, 1))), triangles, np.append(eye[:2], above), fineness
    )
    plan = points[:, :2]
    spacing = np.minimum(np.hypot(vectors.lengths(plan - eye[:2]), above) / fineness / 2, root)
    return draped(ground, plan, triangles, np.maximum(spacing, SLOPE_REACH))


def fitted_mesh(ground: LevelGround, area: Area) -> Table:
    """A ground that is a grid, sampled afresh, and fine only where it bends."""
    longer = max(area.east - area.west, area.north - area.south)
    cells = int(np.clip(2 ** np.ceil(np.log2(longer / _SHORTEST)), _ROOT_CELLS, _MOST_CELLS))
    x, y = np.linspace(*area[0::2], cells + 1), np.linspace(*area[1::2], cells + 1)
    strips = parallel_map(lambda rows: ground.drop(grid_places(x, rows))[0], np.array_split(y, _ROOT_CELLS))
    heights = np.concatenate(list(strips)).reshape(len(y), len(x))
    points, triangles = rtin(heights, _TOLERANCE, _MOST_POINTS, cells // _ROOT_CELLS)
    return draped(ground, np.column_stack([x[points[:, 1]], y[points[:, 0]]]), triangles)


def in_tiles(mesh: Geometry) -> Geometry:
    """Marked for cutting up, if it is heavy enough to be worth culling in parts."""
    if len(mesh.faces) <= _ONE_TILE:
        return mesh
    plan = normals.face_centres(mesh)[:, :2]
    cells = ((plan - plan.min(axis=0)) / (np.ptp(plan, axis=0) + 1e-3) * _TILES_ACROSS).astype(np.int32)
    return mesh.with_faces(tile=cells[:, 1] * _TILES_ACROSS + cells[:, 0])


def draped(ground: LevelGround, plan: Array, triangles: Array, reach: Array | float = SLOPE_REACH) -> Table:
    """Triangles between (n, 2) places, laid on the ground, less those over holes. Normals are smooth over `reach`."""
    heights = ground.drop(plan)[0]
    return {
        "position": np.column_stack([plan, np.nan_to_num(heights)]),
        "normal": smooth_normals(ground, plan, reach),
        "triangles": triangles[~np.isnan(heights)[triangles].any(axis=1)],
    }


def own_mesh(mesh: Geometry, area: Area | None, eye: Array | None) -> Table:
    """Any mesh in its own shape, with more points near the eye to hold colours."""
    shading = ("normal", "smooth")
    mesh = Geometry(
        {name: column for name, column in mesh.points.items() if name in ("position", *shading)},
        mesh.faces,
        corner_data={name: column for name, column in mesh.corner_data.items() if name in shading},
    )
    if area:  # with the faces round it at first, so that areas are lit alike where they meet
        is_used = np.zeros(len(mesh), bool)
        is_used[mesh.faces.indices[np.repeat(area.holds(normals.face_centres(mesh)), mesh.faces.sizes)]] = (
            True
        )
        mesh = compact(
            take_faces(mesh, np.logical_or.reduceat(is_used[mesh.faces.indices], mesh.faces.offsets[:-1]))
        )
    if not len(mesh.faces):
        return {"triangles": np.zeros((0, 3), np.intp)}
    mesh = normals.with_normals(mesh)
    mesh = split_seams(replace(mesh, corner_data=tables.without(mesh.corner_data, "smooth")))
    mesh = triangulate(cropped(mesh, area) if area else mesh)
    points, triangles = np.hstack([mesh.positions, mesh.points["normal"]]), mesh.triangles
    if eye is not None:
        points, triangles = _refined(points.astype(float), triangles.astype(np.intp), eye)
    return {"position": points[:, :3], "normal": vectors.unit(points[:, 3:]), "triangles": triangles}


def _refined(points: Array, triangles: Array, eye: Array, fineness: float = _FINENESS) -> tuple[Array, Array]:
    """Edges are halved until they look short. That depends on the edge alone, so both its sides agree, with no crack.

    `points` is (n, 3 or more), and starts with the position.
    """
    done = []
    while len(triangles):
        lengths, distances = np.zeros((2, 3, len(triangles)), np.float32)
        for axis in range(3):
            starts = (points[:, axis] - eye[axis]).astype(np.float32).take(triangles.T)
            ends = starts[[1, 2, 0]]
            lengths += (ends - starts) ** 2
            distances += (ends + starts) ** 2
        lengths *= lengths > np.maximum(distances / (2 * fineness) ** 2, _SHORTEST**2)
        is_cut = lengths.any(axis=0)
        done.append(triangles[~is_cut])
        rows = np.flatnonzero(is_cut)
        longest = lengths[:, rows].argmax(axis=0)
        a, b, c = (triangles[rows, (longest + step) % 3] for step in range(3))
        edges, middle = np.unique(np.minimum(a, b) * len(points) + np.maximum(a, b), return_inverse=True)
        first, second = np.divmod(edges, len(points))
        middle += len(points)
        points = np.vstack([points, (points[first] + points[second]) / 2])
        triangles = np.vstack([np.column_stack([a, middle, c]), np.column_stack([middle, b, c])])
    return points, np.vstack([triangles, *done])
