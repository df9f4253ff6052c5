"""What the sources of the built-in kits are made with."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from plants.geometry.model import Chains, Geometry
from plants.geometry.tables import Array
from plants.kitbash.kit import KitPart, Lathe, Socket

LEVELS = 3


@dataclass(frozen=True)
class Made:
    """A shape at one level of detail. The sockets of level 0 are the ones kept."""

    mesh: Geometry
    sockets: tuple[Socket, ...] = ()
    lathe: Lathe | None = None


Maker = Callable[[int], Made]  # given the level of detail


@dataclass(frozen=True)
class PartSource:
    makers: Mapping[str, Maker]
    usage: KitPart = field(default_factory=KitPart)  # all but its shapes


@dataclass(frozen=True)
class KitSource:
    description: str
    parts: Mapping[str, PartSource]


def angles(sides: int) -> Array:
    return np.arange(sides) * (2 * np.pi / sides)


def fullness(sides: int, finest: int) -> float:
    """How much wider a polygon of few sides must be to look as wide as one of `finest` sides."""
    return float(finest * np.sin(np.pi / finest) / (sides * np.sin(np.pi / sides)))


def lathe(radius: ArrayLike, z: ArrayLike, along: ArrayLike, sides: int, layout: str) -> Geometry:
    """A surface round Z from (rings,) or (rings, sides) radii and heights, facing out where they rise.

    A ring of radius 0 is one point. `along` places each ring on the texture, which is a `disc` seen from
    above or a `strip` mirrored round the back: neither has a seam.
    """
    turn = angles(sides)
    radius, z, along = (np.asarray(a, float).reshape(len(np.asarray(a)), -1) for a in (radius, z, along))
    radius, z, along, turn = np.broadcast_arrays(radius, z, along, turn)
    positions = np.stack([radius * np.cos(turn), radius * np.sin(turn), z], axis=-1)
    if layout == "disc":
        uv = np.stack([np.cos(turn), np.sin(turn)], axis=-1) * along[..., None] / 2 + 0.5
    else:
        uv = np.stack([1 - np.abs(turn / np.pi - 1), along], axis=-1)
    is_point = ~radius.any(axis=1, keepdims=True)
    kept = ~is_point | (np.arange(sides) == 0)
    number = np.cumsum(kept).reshape(kept.shape) - 1
    a, d = number[:-1], number[1:]
    b, c = np.roll(a, -1, axis=1), np.roll(d, -1, axis=1)
    triangles = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
    proper = (triangles != np.roll(triangles, 1, axis=1)).all(axis=1)
    return Geometry.of(positions[kept], Chains.of(triangles[proper]), uv=uv[kept].astype(np.float32))


def arc_shares(profile: Array) -> Array:
    """How far along a (k, 2) profile each of its points is, from 0 to 1."""
    distance = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(profile, axis=0), axis=1))])
    return np.asarray(distance / distance[-1])


def profile_rows(profile: Array, t: Sequence[float] | Array) -> tuple[tuple[float, ...], ...]:
    """A profile as a `Lathe` stores it."""
    return tuple(map(tuple, np.column_stack([profile, t]).tolist()))
