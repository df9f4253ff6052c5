"""Stems, caps with a rolled margin, and the gills that hang from them."""

import numpy as np

from plants.geometry.combine import merge
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.geometry.vectors import smoothstep
from plants.kitbash.hero_meshes import HeroMesh
from plants.kitbash.kit import Lathe
from scripts.hero_sources import hero_of
from scripts.kit_making.curves import Curve, chances, eased, streaks
from scripts.kit_making.profiles import numbers, pairs, profile_rows
from scripts.kit_making.surfaces import angles, lathe, sheet
from scripts.kit_sources import mushroom
from scripts.kit_sources.mushroom import CAP_RADIUS, JOINT, LENGTH

_ROUND = 64  # sides of a cap, which gills follow
_UNDER_T = np.linspace(0, 1, 9)
_SPAN = CAP_RADIUS - JOINT
_IN_STEM = -0.3 * JOINT / _SPAN  # where gills start, as a share of their span
_DOWN_STEM = -0.55 * JOINT / _SPAN  # and ridges, which run down to where a stem is thinner
_CLEAR = 0.008  # of the span: how far the gills' backing stays from the cap's flesh
# The margin's way from the rim, round underneath, to the edge of the gills, in cap radii.
_ROLL = np.array([(-0.009, -0.032), (-0.034, -0.054), (-0.063, -0.053)])


@hero_of(mushroom.stem)
def stem(text: str) -> HeroMesh:
    sides, radii = 32, numbers(text) * JOINT
    z = np.r_[-0.05, -0.025, np.linspace(0, 1, 19) ** 1.5]
    radius = eased(z, mushroom.HEIGHTS, radii)
    fibres = streaks(angles(sides), z[:, None] * 2.5, 11, text) * smoothstep(1, 0.75, z)[:, None]
    rings = np.pad(radius[:, None] * (1 + 0.03 * fibres), ((1, 1), (0, 0)))
    mesh = lathe(rings, np.r_[z[0], z, 1] * LENGTH, np.r_[0, z.clip(0), 1], sides, "strip")
    return HeroMesh(mesh, Lathe(sides, {"side": profile_rows(np.c_[radius, z * LENGTH][2:], z[2:])}))


@hero_of(mushroom.cap)
def cap(text: str) -> HeroMesh:
    whole = pairs(text)
    skin = Curve(whole, level=(True, False))
    t = skin.shares(20, 0.3)  # rings all the way out, since age bends even a flat cap
    upper, coarse = skin(t), mushroom.underside(whole)
    under = np.column_stack([eased(_UNDER_T, np.linspace(0, 1, len(coarse)), column) for column in coarse.T])
    # A wide stem pushes an underside out against the skin of a closed cap. The thinnest needs more flesh for that.
    under[:, 1] -= 0.075 * np.sin(np.pi * _UNDER_T) * (whole[:, 1].max() < 0.3)
    outline = np.vstack([[0, -0.5 * JOINT / CAP_RADIUS], under, whole[-1] + _ROLL[::-1], upper[::-1]])
    along = np.r_[0.88, 0.9 + 0.1 * _UNDER_T, 0.99, 0.98, 0.97, 0.96 * t[::-1]]
    mesh = lathe(outline[:, 0] * CAP_RADIUS, outline[:, 1] * CAP_RADIUS, along, _ROUND, "disc")
    profiles = {
        "upper": profile_rows(upper * CAP_RADIUS, t),
        "under": profile_rows(under * CAP_RADIUS, _UNDER_T),
    }
    return HeroMesh(mesh, Lathe(_ROUND, profiles))


def _hanging(t: Array, turn: Array, depth: Array, shade: Array | float, closed: bool = False) -> Geometry:
    """A sheet under a flat cap, from arrays that broadcast to (rows outwards, columns anticlockwise)."""
    t, turn, depth = np.broadcast_arrays(t, turn, depth)
    radius, along = JOINT + t * _SPAN, (0.16 + 0.82 * t.clip(0)) / 2
    points = np.stack([radius * np.cos(turn), radius * np.sin(turn), -depth * _SPAN], axis=-1)
    return sheet(points, 0.5 + along * np.cos(turn), 0.5 + along * np.sin(turn), closed, False, shade)


def _depth(depths: list[float], t: Array) -> Array:
    """How far the gills hang, in spans, with their ends rounded off."""
    stem, near, far = np.array(depths) / 100
    smooth = eased(t, (_IN_STEM, 1 / 3, 2 / 3, 1), (stem, near, far, far * 0.45))
    return np.asarray(np.maximum(smooth, 0.015) * np.sqrt(1 - smoothstep(0.66, 1.34, t) * 2).clip(0))


def _generations(count: int) -> list[tuple[Array, float]]:
    """The angles of the full gills and of two sets of shorter ones between them, and where each set starts."""
    step = 2 * np.pi / count
    return [(angles(count), _IN_STEM), (angles(count) + step / 2, 0.24), (angles(2 * count) + step / 4, 0.6)]


def _blades(text: str, depths: list[float], count: int, scallop: float) -> list[Geometry]:
    pieces = []
    for order, (turns, start) in enumerate(_generations(count)):
        for turn, (stray, sway, deep) in zip(
            turns, chances(f"{text} {order}", len(turns), 3) - 0.5, strict=True
        ):
            first = start + 0.16 * stray * bool(order)
            inner = _UNDER_T[1:-1][_UNDER_T[1:-1] > first + 0.1]
            t = np.r_[first, first + 0.06, inner, 0.95, 1][:, None]
            # Even the narrowest stand clear of their backing, and a short one rises from it in a curve.
            depth = np.maximum(_depth(depths, t), 0.075 * np.sin(np.pi * t.clip(0, 1)).clip(0) ** 0.5)
            if order:
                depth = depth * np.sqrt(smoothstep(first, first + 0.3, t)) * (0.94 - 0.1 * order - scallop)
            depth = depth * (1 + 0.05 * deep)
            way = turn + 0.14 / count * np.sin(t * 7 + sway * 9)
            half = np.minimum(0.00055 / (JOINT + t * _SPAN), 0.9 / count) * np.array([1, 0.75, 0])
            # From most ways only a blade's edge shows, so the light must fall off close behind it.
            shade = np.array([0.42, 0.66, 1]) + np.array([0.22, 0.08, 0]) * t.clip(0)
            hang = np.column_stack([0 * depth, depth - np.minimum(0.4 * depth, 0.04), depth]) + 1e-3
            # Each face is a piece of its own, so that the edge between them is sharp.
            pieces.append(_hanging(t, way - half, hang, shade))
            pieces.append(_hanging(t, (way + half)[:, ::-1], hang[:, ::-1], shade[:, ::-1]))
    return pieces


def _floor(depths: list[float], t: Array) -> Array:
    """How far the flesh between ridges hangs. It runs down the stem and melts into it."""
    return np.asarray(
        eased(t, (_DOWN_STEM, 0, 0.125, 1 / 3, 1), (depths[0] / 100 * 0.62, 0.1, 0.07, 0.05, 0))
    )


def _trough(t: Array) -> Array:
    """The shade between ridges, which fades out at the stem."""
    return np.asarray(1 - 0.36 * smoothstep(_DOWN_STEM * 0.8, 0.1, t))


def _ridges(text: str, depths: list[float]) -> list[Geometry]:
    """Blunt folds that wander, and fork twice on their way out."""
    count, pieces = 14, []
    for order, (turns, start) in enumerate(_generations(count)):
        for turn, (stray, side) in zip(turns, chances(f"{text} {order}", len(turns), 2) - 0.5, strict=True):
            first = start * (1 + 0.8 * stray) - 0.1
            first = first if order else _DOWN_STEM
            t = np.r_[first, _UNDER_T[:-1][_UNDER_T[:-1] > first + 0.04], 0.95, 1][:, None]
            parted = smoothstep(first, first + 0.36, t) if order else np.ones_like(t)
            # A fork leaves one of its two neighbours. A short one leaves the full one, which is always there.
            to_full = (np.rint(turn * count / (2 * np.pi)) * 2 * np.pi / count - turn) if order == 2 else 0
            way = turn + (to_full or np.sign(side) * np.pi / count) * (1 - parted)
            way = way + 0.07 * streaks(way, t * 3.5, 9, text)
            half = 0.00095 / (JOINT + t * _SPAN) * (0.75 + 0.35 * np.sin(np.pi * t.clip(0)))
            height = 0.06 * smoothstep(1.02, 0.8, t) * (0.55 + 0.45 * parted) * smoothstep(_DOWN_STEM, 0.1, t)
            depth = _floor(depths, t) + np.array([0, 1, 1, 0]) * height + 2e-3
            shade = 1 - np.array([1, 0, 0, 1]) * (1 - _trough(t))
            pieces.append(_hanging(t, way + half * np.array([-1.25, -0.45, 0.45, 1.25]), depth, shade))
    return pieces


@hero_of(mushroom.gills)
def gills(text: str) -> HeroMesh:
    *depths, blades, period, scallop = numbers(text)
    turns = angles(_ROUND)
    if not blades:
        t = np.r_[_IN_STEM, 0, 0.06, _UNDER_T[1:-1], 0.95, 1][:, None]
        return HeroMesh(_hanging(t, turns, _depth(depths, t) + _CLEAR, 1.0, closed=True))
    t = np.r_[_IN_STEM, _UNDER_T][:, None]
    if text == mushroom.GILLS["ridges"]:
        t = np.r_[_DOWN_STEM, _UNDER_T][:, None]
        backing = _hanging(t, turns, _floor(depths, t) + _CLEAR, _trough(t), closed=True)
        return HeroMesh(merge([backing, *_ridges(text, depths)]), relief="lines")
    count = 14 if period > 2 else 18 if max(depths) < 10 else 28
    backing = _hanging(t, turns, np.array(_CLEAR), 0.42 + 0.25 * t.clip(0), closed=True)
    return HeroMesh(merge([backing, *_blades(text, depths, count, scallop)]), relief="lines")
