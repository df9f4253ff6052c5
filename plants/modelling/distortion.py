"""Distorting whole plants. A point moves only by where it is and whose it is, so joints and seams stay shut."""

from dataclasses import dataclass, replace

import numpy as np

from plants.geometry import hashing, tables, vectors
from plants.geometry.blocks import ALONE, in_blocks
from plants.geometry.combine import socket_plants
from plants.geometry.model import Geometry
from plants.geometry.noise import noise_rows
from plants.geometry.precision import is_far
from plants.geometry.tables import Array
from plants.geometry.transform import deform, plant_bounds


@dataclass(frozen=True)
class Distortion:
    """The arrays have a row for each plant. Angles are in radians."""

    seeds: Array
    amount: Array  # a share of the plant's size
    frequency: Array  # bumps across the plant's size
    lean: Array
    bend: Array
    twist: Array
    octaves: int
    kind: str
    anchored: bool


def distort(geometry: Geometry, distortion: Distortion) -> Geometry:
    low, high = plant_bounds(geometry, len(distortion.seeds))
    size = np.maximum((high - low).max(axis=1), 1e-9)
    # A flat plant must not curl over within its own small height.
    height = np.maximum(high[:, 2], size / 2)
    lean_way, bend_way = (hashing.uniform(label, distortion.seeds) * 2 * np.pi for label in ("lean", "bend"))
    reach = np.tan(distortion.lean) * height / 2
    columns = np.array(
        [
            distortion.amount * size,
            distortion.frequency / size,
            *(hashing.uniform(axis, distortion.seeds) for axis in "xyz"),
            1 / height,
            4 / np.maximum(high[:, 2], 1e-9),
            distortion.twist,
            reach * np.cos(lean_way),
            reach * np.sin(lean_way),
            distortion.bend,
            np.cos(bend_way),
            np.sin(bend_way),
        ],
        np.float32,
    )
    result = deform(geometry, _distort_positions(geometry.positions, geometry.plants, columns, distortion))
    if not tables.rows(geometry.sockets):
        return result
    # A socket follows three points: its own, and one a little way along each of its Z and X.
    sockets, owners = geometry.sockets, socket_plants(geometry)
    arms = sockets["rotation"] * (0.02 * size[owners])[:, None, None]
    probes = sockets["position"] + np.stack([np.zeros((len(owners), 3)), arms[:, :, 2], arms[:, :, 0]])
    centre, up, side = _distort_positions(
        probes.reshape(-1, 3), np.tile(owners, 3), columns, distortion
    ).reshape(3, -1, 3)
    rotation = vectors.frames(vectors.unit(up - centre), side - centre)
    return replace(result, sockets={**sockets, "position": centre, "rotation": rotation})


def _distort_positions(positions: Array, plants: Array, columns: Array, distortion: Distortion) -> Array:
    result = np.empty(positions.shape, np.float64 if is_far(positions) else np.float32)
    seeds = distortion.seeds.astype(np.uint32)

    def work(block: slice) -> None:
        owners = plants[block].astype(np.intp)
        rows = np.take(columns, owners, axis=1)
        amount, frequency, per_height, per_foot, twist, lean_x, lean_y, bend, way_x, way_y = (
            *rows[:2],
            *rows[5:],
        )
        points = np.array(positions[block].T, result.dtype, order="C")
        if distortion.amount.any():
            if distortion.anchored:
                foot = np.clip(points[2] * per_foot, 0, 1)
                amount = amount * (foot * foot * (3 - 2 * foot))
            points += amount * noise_rows(
                points * frequency + rows[2:5], seeds[owners], distortion.octaves, distortion.kind, 3
            )
        x, y, z = points
        above = np.maximum(z, 0) if distortion.anchored else z
        up = above * per_height
        if distortion.twist.any():
            cos, sin = np.cos(twist * up), np.sin(twist * up)
            x, y = x * cos - y * sin, x * sin + y * cos
        if distortion.lean.any():
            # It leaves the ground at the full angle and is upright again at the top, so a cap stays level.
            held = np.clip(up, -1, 1)
            x, y = x + lean_x * held * (2 - np.abs(held)), y + lean_y * held * (2 - np.abs(held))
        if distortion.bend.any():
            half = bend * up * 0.5
            cos, sin = np.cos(half), np.sin(half)
            across = x * way_x + y * way_y
            # The chord of the arc, less what the point's distance from the axis takes off it.
            chord = above * (sin + 1e-12) / (half + 1e-12) - 2 * across * sin
            x, y, z = x + chord * sin * way_x, y + chord * sin * way_y, z - above + chord * cos
        result[block, 0], result[block, 1], result[block, 2] = x, y, z

    # Small blocks suit the cache, and larger ones leave threads less to wait for.
    in_blocks(len(positions), work, 8192 if len(positions) <= ALONE else 40_000)
    return result
