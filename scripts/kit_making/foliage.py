"""Makers that the foliage kits share: leaves, stalks and round bodies.

Everything grows along +Z from the origin. A leaf is wide along X, and its upper face looks towards +Y.
"""

from dataclasses import dataclass

import numpy as np

from plants.geometry.tables import Array
from plants.kitbash.kit import Lathe, Socket
from scripts.kit_making.profiles import arc_shares, pairs, profile_rows, simplified
from scripts.kit_making.source import Made, part
from scripts.kit_making.surfaces import angles, fullness, lathe, sheet, triangles


@dataclass(frozen=True)
class Leaf:
    length: float  # metres
    width: float
    outline: str  # pairs of a share of the length and a share of the width
    # For each level, how many rows lie between base and tip. With a + the leaf is folded along a midrib,
    # and V is a single triangle.
    levels: str = "3+ 2 1"
    fold: float = 0.3  # how far the edges rise, as a share of their distance from the midrib
    arch: float = 0.0  # how far the middle sinks away from the upper face, as a share of the length
    twist: float = 0.0  # degrees from base to tip


def _area(outline: Array) -> float:
    return float((np.diff(outline[:, 0]) * (outline[1:, 1] + outline[:-1, 1])).sum() / 2)


def leaf(form: Leaf, level: int) -> Made:
    """A leaf, a petal or a card. Its UVs are those of a picture laid flat on it."""
    whole, wanted = pairs(form.outline), form.levels.split()[level]
    rows = whole[simplified(whole, 0 if wanted == "V" else int(wanted.rstrip("+")))]
    if wanted == "V" or not rows[:, 1].any():
        # The triangle is wide at the end that the leaf is widest near.
        rows = np.array([[0, 0], [0.92, 1]] if whole[whole[:, 1].argmax(), 0] > 0.5 else [[0, 1.0], [1, 0]])
    t, across = rows[:, :1], rows[:, 1:] * np.array([0.5, 0, -0.5] if "+" in wanted else [0.5, -0.5])
    x = across * form.width * min(_area(whole) / _area(rows), 1.5)
    y = np.abs(x) * form.fold * (1 if "+" in wanted else 0.5) - form.arch * form.length * 4 * t * (1 - t)
    turn = np.radians(form.twist) * t
    points = np.broadcast_arrays(
        x * np.cos(turn) - y * np.sin(turn), x * np.sin(turn) + y * np.cos(turn), t * form.length
    )
    return Made(sheet(np.stack(points, axis=-1), 0.5 + across, t), (Socket("tip", (0, 0, form.length)),))


@dataclass(frozen=True)
class Stalk:
    length: float  # metres
    radius: float
    girth: str = "0 1.25, .3 1, 1 .7"  # pairs of a share of the length and a share of the radius
    pieces: tuple[int, int, int] = (4, 2, 1)  # along it, at each level
    sides: tuple[int, int, int] = (3, 3, 3)
    crowding: float = 0.3  # how much shorter the pieces are near the tip, where it bends most


def stalk(form: Stalk, level: int) -> Made:
    """A straight, open tube, which a Part bends."""
    girth, sides = pairs(form.girth), form.sides[level]
    t = np.linspace(0, 1, form.pieces[level] + 1)
    t = t + form.crowding * t * (1 - t)
    radius = np.interp(t, *girth.T) * form.radius * fullness(sides, form.sides[0])
    # Children sit on the flat of a side, not out at the corners.
    side = np.column_stack([radius * np.cos(np.pi / sides), t * form.length])
    mesh = lathe(radius, t * form.length, t, sides, "strip")
    return Made(mesh, (Socket("top", (0, 0, form.length)),), Lathe(sides, {"side": profile_rows(side, t)}))


@dataclass(frozen=True)
class Round:
    size: float  # metres
    profile: str  # pairs of radius and height, in sizes, from the bottom and outside to the top and inside
    sides: tuple[int, int, int] = (6, 4, 3)
    rings: tuple[int, int, int] = (9, 2, 1)  # the most that lie between the profile's ends
    layout: str = "strip"
    star: float = 0.0  # how far every other point of the last ring is drawn back towards the ring before


def round_body(form: Round, level: int) -> Made:
    whole, sides = pairs(form.profile), form.sides[level]
    rows = simplified(whole[:, ::-1] / np.abs(whole).max(), form.rings[level])
    along = arc_shares(whole)[rows]
    radius, z = (np.repeat(column[rows, None], sides, axis=1) * form.size for column in whole.T)
    if form.star and sides % 2 == 0:
        for column in (radius, z):
            column[-1, ::2] += (column[-2, ::2] - column[-1, ::2]) * form.star
    along = 1 - along if form.layout == "disc" else along
    mesh = lathe(radius * fullness(sides, form.sides[0]), z, along, sides, form.layout)
    return Made(mesh, (Socket("top", (0, 0, whole[:, 1].max() * form.size)),))


def _crown(size: float, _level: int) -> Made:
    corners = np.column_stack([np.cos(angles(3)), np.sin(angles(3)), np.full(3, -0.1)]) * size
    return Made(triangles([corners], [(0, 0), (1, 0), (0.5, 1)]), (Socket("top"),))


# Where leaves and stems leave the ground together. It is the first Part of a plant with no single trunk.
CROWN = part(_crown, {"point": 0.002}, "strip")
