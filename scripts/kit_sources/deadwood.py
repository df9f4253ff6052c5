"""The kit of dead wood and what lies round it. At scale 1, a log is 1.2 m long and 24 cm thick.

A log stands along Z about its middle, like every other shape, and its Part tips it over.
"""

from dataclasses import dataclass

import numpy as np

from plants.geometry import hashing
from plants.geometry.combine import merge
from plants.geometry.normals import flat
from plants.kitbash.kit import BASE, Lathe, Socket
from scripts.kit_making.curves import lumps
from scripts.kit_making.foliage import CROWN, Leaf, Round, leaf, round_body
from scripts.kit_making.profiles import pairs, profile_rows, simplified
from scripts.kit_making.source import KitSource, Made, aimed_socket, part
from scripts.kit_making.surfaces import angles, fullness, lathe, round_z, sheet, tube

RADIUS = 0.12


@dataclass(frozen=True)
class Trunk:
    profile: str  # pairs of a height in metres and a share of the radius
    roots: int = 0  # how many buttresses spread from its foot
    ragged: float = 0.02  # metres by which the bark's ends are torn


LOGS = {
    "straight": Trunk("-.6 1.04, -.4 1.02, -.2 1, 0 1, .2 .97, .4 .95, .6 .93"),
    "tapered": Trunk("-.7 1.3, -.52 1.1, -.28 1, 0 .94, .25 .88, .5 .82, .72 .76", ragged=0.04),
    "burred": Trunk("-.55 1, -.36 .98, -.18 1.08, -.02 1.2, .16 1.02, .36 .94, .55 .96", ragged=0.03),
    "billet": Trunk("-.36 1.2, -.24 1.21, -.12 1.2, 0 1.18, .12 1.19, .24 1.17, .36 1.16", ragged=0.008),
}
STUMPS = {
    "low": Trunk("-.03 1.5, .025 1.3, .08 1.1, .16 1.02, .24 1, .32 1", 5, 0.012),
    "tall": Trunk("-.03 1.35, .03 1.15, .1 .97, .22 .9, .36 .86, .5 .84", 4, 0.02),
    "broad": Trunk("-.03 1.7, .02 1.5, .07 1.3, .14 1.2, .21 1.16, .28 1.15", 6, 0.012),
}
STUBS = {
    "snag": Trunk("-.03 .42, .03 .3, .09 .24, .15 .22"),
    "knot": Trunk("-.03 .5, .02 .38, .04 .31, .06 .29", ragged=0.005),
    "branch": Trunk("-.03 .34, .04 .22, .16 .17, .3 .12"),
}
# Pairs of radius and height in joint radii, from the rim to the middle; and how far splinters stand out.
ENDS = {
    "sawn": ("1 -.1, .93 .04, .5 .05, 0 .05", 0.0),
    "broken": ("1 -.1, .9 .02, .66 .1, .35 .14, 0 .1", 0.8),
    "hollow": ("1 -.1, .9 .12, .68 .06, .55 -1.1, 0 -1.4", 0.22),
}
# How far a cushion of moss reaches across and along a log, and its thickness, in metres.
MOSSES = {"cushion": (0.095, 0.11, 0.018), "sheet": (0.14, 0.19, 0.012), "strip": (0.09, 0.21, 0.014)}
# Cards, for the cut-out outlines.
_CARD = "0 .75, .5 1, 1 .75"
LEAVES = {
    "flat": Leaf(0.095, 0.058, _CARD, "1+ 0 0", 0.15, -0.05),
    "cupped": Leaf(0.09, 0.056, _CARD, "1+ 0 0", 0.5, 0.05),
    "arched": Leaf(0.1, 0.056, _CARD, "1+ 0 0", -0.3, -0.14),
    "twisted": Leaf(0.1, 0.055, _CARD, "1+ 0 0", 0.3, -0.08, 30),
    "broad": Leaf(0.11, 0.105, "0 .7, .5 1, 1 .7", "1+ 0 0", 0.2, -0.05),
}
# Each stick is pairs of sideways and along, in metres.
TWIGS = {
    "crooked": ("0 0, .012 .07, -.004 .14, .014 .23",),
    "forked": ("0 0, -.006 .08, .006 .14, .035 .22", ".0 .11, -.03 .15, -.04 .2"),
    "spurred": (
        "0 0, .01 .1, .0 .19, .012 .3",
        ".008 .08, .04 .12, .05 .16",
        ".002 .18, -.025 .21, -.03 .24",
    ),
}
NUTS = {
    "acorn": Round(0.009, "0 0, .95 .35, 1.1 1.05, .88 1.1, .8 2.2, 0 2.9", (5, 4, 3), (4, 2, 1)),
    "cone": Round(0.016, "0 0, 1 .5, .7 .9, .95 1.3, .55 1.8, .65 2.2, 0 3.1", (5, 4, 3), (5, 2, 1)),
}


def trunk(form: Trunk, level: int) -> Made:
    """Bark alone. It turns in at each end, round the wood that an `end` shape puts there."""
    whole = pairs(form.profile)
    thick = whole[:, 1].max() > 0.6
    sides = ((20 if form.roots else 16, 12, 8) if thick else (6, 4, 4))[level]
    span = np.ptp(whole[:, 0])
    rows = whole[simplified(whole / (span, 1), (9, 2, 1)[level] if thick else 2 - level)]
    turn, z = angles(sides), rows[:, :1] + np.zeros(sides)
    round_ = round_z(1, z * 1.5, turn)
    radius = rows[:, 1:] * RADIUS * (1 + 0.11 * lumps(round_, 1.6, form.profile)) * fullness(sides, 16)
    if form.roots:
        radius *= 1 + 0.55 * np.exp(-z.clip(0) / 0.045) * (np.cos(form.roots * turn) * 0.6 + 0.4)
    lying = whole[0, 0] < -0.1
    for row in (0, -1) if lying else (-1,):
        z[row] += form.ragged * 1.6 * lumps(round_[row], 3.1, "torn")
    # The bark's picture is mirrored to and fro, which keeps it sharp on a large shape.
    v = np.abs((rows[:, 0] - rows[0, 0]) / span * (2 if lying else 1) - lying)
    ends = [(-1, 1), *([(0, -1)] if lying else [])]
    for row, way in ends:
        at = len(z) if row else 0
        radius = np.insert(radius, at, rows[row, 1] * RADIUS * 0.8, axis=0)
        z, v = np.insert(z, at, rows[row, 0] - way * rows[row, 1] * 0.004, axis=0), np.insert(v, at, 0.97)
    points = round_z(radius, z, turn)
    u = np.abs(np.arange(sides) / sides * (4 if sides % 4 == 0 and thick else 2) % 2 - 1)
    sockets = tuple(
        aimed_socket(f"end.{n + 1}", (0, 0, whole[row, 0]), (0, 0, way), whole[row, 1] * RADIUS * 0.9)
        for n, (row, way) in enumerate(ends)
    )
    side = np.column_stack([whole[:, 1] * RADIUS, whole[:, 0]])
    profile = profile_rows(side, (whole[:, 0] - whole[0, 0]) / span)
    return Made(sheet(points, u, v[:, None], closed=True), sockets, Lathe(sides, {"side": profile}))


def end(recipe: tuple[str, float], level: int) -> Made:
    """It grows to fill a wider socket, so its Part makes it narrow."""
    whole, sides, joint = pairs(recipe[0]), (12, 7, 5)[level], RADIUS * 0.9
    hollow = whole[-1, 1] < -0.5
    rows = whole[simplified(whole, (3, 2, 2)[level] if hollow else (3, 1 + (recipe[1] > 0), 1)[level])]
    splinters = hashing.uniform("splinter", np.arange(len(rows) * sides)).reshape(-1, sides) ** 3
    z = rows[:, 1:] + recipe[1] * splinters * ((rows[:, 1:] > 0) & (rows[:, :1] > 0))
    along = np.where(rows[:, 1] < -0.5, rows[:, 0] * 0.1, rows[:, 0])
    mesh = lathe(rows[:, 0] * joint, z * joint, along, sides, "disc")
    return Made(flat(mesh) if recipe[1] > 0.5 else mesh, (Socket(BASE, radius=joint),))


def moss(size: tuple[float, float, float], level: int) -> Made:
    """A cushion for the ragged outline. It faces -Y, and wraps round a log behind it."""
    sides, reach = ((10, (1, 0.68, 0.35, 0)), (8, (1, 0.55, 0)), (6, (1, 0)))[level]
    turn, out = angles(sides), np.array(reach)[:, None]
    plan = round_z(out, 0, turn)
    wrap, z = plan[..., 0] * size[0] / RADIUS, plan[..., 1] * size[1]
    rise = size[2] * (1 - out**3) * (1 + 0.8 * lumps(plan, 2.3, str(size)))
    radius = RADIUS * (1.02 + 0.04 * level) + rise
    points = np.stack([radius * np.sin(wrap), RADIUS * 0.85 - radius * np.cos(wrap), z], axis=-1)
    return Made(sheet(points, 0.5 + plan[..., 0] / 2, 0.5 + plan[..., 1] / 2, closed=True))


def twig(sticks: tuple[str, ...], level: int) -> Made:
    pieces = []
    for number, text in enumerate(sticks[: (3, 2, 1)[level]]):
        line = pairs(text)
        line = line[[0, -1]] if level + bool(number) > 1 else line[[0, 2, 3]] if level else line
        path = np.column_stack([np.zeros(len(line)), line])
        mesh = tube(path, np.r_[np.linspace(0.0048, 0.0034, len(line) - 1), 0] * (0.7 if number else 1), 3)
        # It is drawn across Y, and turned to lie in a leaf's plane.
        pieces.append(
            mesh.with_points(position=mesh.positions[:, [1, 0, 2]] * np.array([-1, 1, 1], np.float32))
        )
    return Made(merge(pieces))


KIT = KitSource(
    "Logs, stumps, their ends and stubs, moss, fallen leaves, twigs and nuts.",
    {
        "crown": CROWN,
        "log": part(trunk, LOGS, "strip"),
        "stump": part(trunk, STUMPS, "strip"),
        "stub": part(trunk, STUBS, "strip", "side"),
        "end": part(end, ENDS, "disc"),
        "moss": part(moss, MOSSES, "disc", "side"),
        "leaf": part(leaf, LEAVES, "leaf"),
        "twig": part(twig, TWIGS, "strip"),
        "nut": part(round_body, NUTS, "strip"),
    },
)
