"""What is left of a mushroom's veils: rings, volvas, warts and scales."""

import numpy as np

from plants.geometry.combine import merge
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.geometry.vectors import smoothstep
from plants.kitbash.hero_meshes import HeroMesh
from scripts.hero_sources import hero_of
from scripts.kit_making.curves import Curve, chances, streaks
from scripts.kit_making.profiles import pairs
from scripts.kit_making.surfaces import angles, lathe, sheet
from scripts.kit_sources import mushroom

_SIDES = 84
_LIP = 0.25  # stem radii: a section with two points this near each other at its free edge is a membrane
_THICKNESS = 0.055  # of a membrane, in stem radii


def _tears(name: str, count: int, deepest: float) -> Array:
    """(sides,) shares of a membrane that are left, after a few rips and much fraying."""
    turns, (place, depth, width) = angles(_SIDES), chances(name, 3, count, 1)
    middles = np.rint((np.arange(count)[:, None] + 0.8 * place) / count * _SIDES) * 2 * np.pi / _SIDES
    away = (turns - middles + np.pi) % (2 * np.pi) - np.pi
    # A rip is steep on one side, and leaves a flap on the other.
    rips = (0.25 + 0.75 * depth**2) * (1 - np.maximum(-away / 0.09, away / (0.1 + 0.25 * width))).clip(0)
    frayed = 0.08 * streaks(turns, 0, 13, name) + 0.05 * (chances(f"{name} fray", _SIDES) - 0.5)
    return np.asarray(1.02 - deepest * rips.max(axis=0) + frayed)


def _membrane(rows: Array, free: int, name: str, is_volva: bool) -> tuple[Array, Array]:
    """A thin, pleated and torn skin where the section's outside is: (rings, sides, columns) rows, and their shade."""
    lip = np.linalg.norm(rows[:, :2] - rows[free, :2], axis=1) < _LIP
    rises, number = rows[-1, 1] < rows[:, 1].max(), np.arange(len(rows))
    outside = rows[~lip & (number < free)] if rises else rows[~lip & (number > free)][::-1]
    curve = Curve(np.vstack([outside, rows[lip].mean(axis=0)]))
    t = np.r_[0, np.linspace(0.2, 1, 8) ** 0.9][:, None]
    left = _tears(name, *((5, 0.26) if is_volva else (7, 0.3)))
    shares = t * (1 + (left - 1) * t)
    skin, out = curve(shares), curve.normals(shares) * (1 if rises else -1)
    turns = angles(_SIDES)
    wander = 2.6 * streaks(turns, shares * 0.8, 7, name)
    folds = 0.6 * streaks(turns, shares * 2, 12, name) if is_volva else np.sin(17 * turns + wander)
    pleats = folds * smoothstep(0.25, 1, shares) * (0.09 + 0.06 * streaks(turns, 0, 5, f"{name} depth"))
    skin[..., :2] += out * pleats[..., None]
    lining = skin.copy()
    lining[..., :2] -= out * (_THICKNESS * (1.6 - t) * (1 + 0.6 * is_volva))[..., None]
    kept = [8, 7, 6, 5, 4, 3, 0] if is_volva else [8, 7, 6, 4, 2, 0]
    shade = np.vstack([0.93 + 0.07 * np.tanh(pleats * 14), (0.5 + 0.45 * shares**3)[kept]])
    rings = np.vstack([skin, lining[kept]])
    return (rings, shade) if rises else (rings[::-1], shade[::-1])


def _collar(rows: Array, name: str) -> tuple[Array, Array]:
    """The whole section rounded, with its ledges broken into scurfy teeth."""
    curve = Curve(rows, taut=True)
    t = np.unique(np.r_[curve.knots, (curve.knots[1:] + curve.knots[:-1]) / 2, curve.knots[1:-1] - 0.025])
    smooth, turns = curve(t), angles(_SIDES)
    jut = (smooth[:, 0] - (curve((t - 0.09).clip(0))[:, 0] + curve((t + 0.09).clip(max=1))[:, 0]) / 2)[
        :, None
    ]
    above = smoothstep(-0.1, 0.4, smooth[:, 1:2]) if rows[0, 1] == -0.5 else 1
    ledge = smoothstep(0.04, 0.25, jut) * (smooth[:, :1] > 1) * above
    teeth = streaks(turns, t[:, None] * 5, 19, name) + 0.5 * streaks(turns, t[:, None] * 5, 40, name)
    rings = np.repeat(smooth[:, None], _SIDES, axis=1)
    rings[..., 0] += ledge * 0.11 * teeth + 0.04 * streaks(turns, t[:, None] * 9, 12, name) * (
        smooth[:, :1] > 1
    )
    rings[..., 1] += ledge * 0.17 * teeth + 0.1 * streaks(turns, t[:, None] * 2, 5, name)
    return rings, 1 - 0.25 * smoothstep(0, -0.2, jut) + 0 * turns


@hero_of(mushroom.sleeve)
def sleeve(recipe: tuple[str, int, float, float], is_volva: bool) -> HeroMesh:
    text, waves, outward, upward = recipe
    section = pairs(text)
    free, weight, along = mushroom.free_edge(section, is_volva)
    rows = np.column_stack([section, weight, along])
    is_thin = (np.linalg.norm(section - section[free], axis=1) < _LIP).sum() > 1
    rings, shade = _membrane(rows, free, text, is_volva) if is_thin else _collar(rows, text)
    radius, z, weight, along = np.moveaxis(rings, -1, 0)
    wave = mushroom.sleeve_wave(waves, _SIDES) * weight.clip(0, 1)
    radius = np.maximum(radius + wave * outward, np.minimum(radius, 1.06))
    z = z + wave * upward
    return HeroMesh(
        lathe(radius * mushroom.JOINT, z * mushroom.JOINT, along.clip(0, 1), _SIDES, "strip", shade)
    )


_CAP_CURVE = 1 / 90  # how far a usual cap falls away, in millimetres for each millimetre squared


def _flake(name: str, radius: float, foot: float, top: float, sides: int, at: Array, tone: float) -> Geometry:
    """One ragged layer of veil between two heights, with a soft edge. All is in millimetres."""
    turns = angles(sides)
    outline = 0.95 + 0.5 * streaks(turns, 0.3, 6, name) + 0.3 * (chances(name, sides) - 0.5)
    rows = [0, 1, 2, 3, 4] if sides > 12 else [0, 1, 4]
    reach, rise, shade = np.array([[1, 1, 0.88, 0.5, 0], [0, 0.55, 0.9, 1, 1.05], [0.5, 0.9, 1, 0.68, 0.6]])[
        :, rows, None
    ]
    z = top * rise * (1 + 0.3 * streaks(turns, reach * 3, 9, f"{name} rise") * (reach > 0))
    z[0] = foot
    shade = shade if sides > 12 else np.array([[0.4], [0.9], [1]])
    mesh = lathe(reach * outline * radius, z, tone + 0.3 * rise, sides, "strip", shade)
    points = mesh.positions + np.r_[at, 0]
    points[:, 2] -= (points[:, :2] ** 2).sum(axis=1) * _CAP_CURVE
    return mesh.with_points(position=(points / 1000).astype(np.float32))


@hero_of(mushroom.wart)
def wart(name: str) -> HeroMesh:
    """A patch of veil that has cracked into smaller flakes on top, and a crumb or two that has broken off."""
    foot, top, height, rough = mushroom.WARTS[name]
    pieces = [_flake(name, foot, -1.2, 0.14 + 0.2 * height, 22, np.zeros(2), 0.3)]
    if top < foot / 3:  # a pointed one is a stack
        layers = [(share, level, np.zeros(2)) for share, level in ((0.66, 0.55), (0.4, 0.8), (0.2, 1))]
    else:
        ways = (np.arange(3) + 0.5 * chances(f"{name} ways", 3)) * 2 * np.pi / 3
        places = np.column_stack([np.cos(ways), np.sin(ways)]) * foot * np.array([[0.28], [0.46], [0.52]])
        layers = list(zip((0.5, 0.36, 0.25), (0.62, 0.5, 0.44), places, strict=True))
    for number, (share, level, at) in enumerate(layers):
        pieces.append(_flake(f"{name} {number}", foot * share, 0, 0.1 + height * level, 10, at, 0.68))
    for number, (way, size) in enumerate(chances(f"{name} crumbs", round(rough * 4), 2)):
        at = np.array([np.cos(number + way / 3), np.sin(number + way / 3)]) * foot * (1.3 + 0.2 * number)
        pieces.append(_flake(f"{name} crumb {number}", foot * (0.1 + 0.1 * size), -1.2, 0.35, 6, at, 0.5))
    return HeroMesh(merge(pieces))


@hero_of(mushroom.scale)
def scale(name: str) -> HeroMesh:
    """A tuft of fibres that peels up in a curve, and frays into three points."""
    width, length, lift = mushroom.SCALES[name]
    across, t = np.linspace(-1, 1, 7), np.array([0, 0.4, 0.65, 0.85, 1])[:, None]
    frayed = np.array([0.62, 0.9, 0.72, 1, 0.7, 0.84, 0.58])
    along = t * (1 + (frayed - 1) * t**2)
    x = across * width / 2 * np.array([0.3, 1, 0.92, 0.72, 0.52])[:, None]
    y = length * (0.45 - along)
    z = -0.5 + (lift + 0.5) * along**2 + 0.9 * (1 - across**2) * np.sin(np.pi * along) ** 0.7
    upper = np.stack([x, y, z + 0.12 * (frayed - 0.75) * 6 * t], axis=-1)
    under = (upper - np.sin(np.pi * t)[..., None] * (0, 0, 0.7) * (1 - across**2)[:, None])[[0, 2, 3, 4]]
    u = x / width + 0.5
    top = sheet(upper[:, ::-1] / 1000, u[:, ::-1], along[:, ::-1], shade=1.0)
    return HeroMesh(merge([top, sheet(under / 1000, u[[0, 2, 3, 4]], along[[0, 2, 3, 4]], shade=0.75)]))
