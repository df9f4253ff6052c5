"""The cactus kit. At scale 1, a column is 2 m tall, a barrel 50 cm, and a pad 28 cm.

On a ribbed body, V runs from each furrow to the crest beside it. So the base colour lies in the furrows, the
tip colour on the crests, and the areoles pattern dots the crests and colours the spines.
"""

from dataclasses import dataclass

import numpy as np

from plants.geometry import hashing, vectors
from plants.geometry.combine import merge
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.kitbash.kit import Lathe, Socket
from scripts.kit_making.profiles import arc_shares, pairs, profile_rows, simplified
from scripts.kit_making.source import KitSource, Made, aimed_socket, part
from scripts.kit_making.surfaces import along_path, angles, sheet, triangles


@dataclass(frozen=True)
class Ribbed:
    radius: float  # metres
    profile: str  # pairs of a distance along the path in metres, and a share of the radius
    ribs: int
    spine: float  # metres
    path: str = "0 0, 0 9"  # pairs of out and up, in metres


_COLUMN = "-.05 .8, .25 .9, .55 .98, .85 1.02, 1.15 1.02, 1.45 1, 1.72 .95, 1.88 .8, 1.97 .48, 2 0"
BODIES = {
    "column": Ribbed(0.17, _COLUMN, 10, 0.04),
    "club": Ribbed(
        0.19, "-.05 .6, .25 .7, .55 .82, .85 .93, 1.15 1, 1.42 1, 1.6 .85, 1.71 .5, 1.75 0", 11, 0.04
    ),
    "pipe": Ribbed(0.085, "-.05 .8, .18 .95, .4 1, .6 .9, .8 1, 1 1, 1.12 .85, 1.18 .5, 1.2 0", 7, 0.035),
    "barrel": Ribbed(
        0.21, "-.03 .7, .05 .87, .13 .96, .22 1, .31 .97, .39 .87, .46 .68, .505 .38, .51 0", 14, 0.055
    ),
    "globe": Ribbed(
        0.23, "-.03 .62, .03 .84, .1 .97, .17 1, .24 .94, .3 .79, .345 .57, .365 .3, .35 0", 16, 0.055
    ),
}
_ELBOW = "0 0, .12 0, .22 .025, .3 .09, .34 .19, .35 .32, .35 9"
_SWEEP = "0 0, .13 .05, .25 .16, .32 .33, .35 .55, .36 9"
_SHOULDER = "-.06 .62, .12 .76, .24 .9, .35 .98, .48 1"
ARMS = {
    "long": Ribbed(0.115, f"{_SHOULDER}, .72 1, .97 .95, 1.09 .7, 1.14 0", 8, 0.035, _ELBOW),
    "short": Ribbed(0.11, f"{_SHOULDER}, .58 1, .68 .95, .78 .68, .82 0", 8, 0.035, _ELBOW),
    "rising": Ribbed(0.11, f"{_SHOULDER}, .68 1, .86 .94, .96 .68, 1 0", 8, 0.035, _SWEEP),
}
# Length and width in metres, and pairs of a share of each.
PADS = {
    "oval": (0.28, 0.19, "-.06 .16, .14 .56, .4 .92, .64 1, .84 .8, .96 .42, 1 0"),
    "round": (0.24, 0.215, "-.06 .16, .12 .62, .36 .96, .62 1, .85 .74, .97 .35, 1 0"),
    "long": (0.32, 0.15, "-.06 .2, .15 .58, .42 .88, .7 1, .89 .74, .975 .36, 1 0"),
}


def _spines(roots: Array, outward: Array, length: float, each: int) -> Geometry:
    """`each` thin triangles that splay from every root."""
    roots, outward = np.repeat(roots, each, axis=0), np.repeat(outward, each, axis=0)
    stray = hashing.signed("spine", np.arange(roots.size)).reshape(-1, 3)
    way = vectors.unit(outward + 0.75 * stray)
    side = vectors.unit(np.cross(way, np.roll(stray, 1, axis=1))) * length * 0.07
    return triangles(np.stack([roots - side, roots + side, roots + way * length], axis=1), (0.5, 1))


def ribbed(form: Ribbed, level: int) -> Made:
    whole, route = pairs(form.profile), pairs(form.path)
    rows = whole[simplified(whole / (whole[-1, 0], 1), (99, 5, 3)[level])]
    if level and len(route) > 2:  # an arm spends its rings on its elbow
        rows = np.delete(whole, ([], [1, -4], [1, 3, -4, -3])[level], axis=0)
    distances = arc_shares(route) * np.linalg.norm(np.diff(route, axis=0), axis=1).sum()
    # The path starts a little before the origin, inside whatever it grows from.
    route, distances = np.vstack([-route[1] / distances[1], route]), np.r_[-1, distances]
    out, up = (np.interp(rows[:, 0], distances, column) for column in route.T)
    path = np.column_stack([0 * out, -out, up])
    sides = 2 * (form.ribs, (form.ribs * 2 + 1) // 3, max(form.ribs * 2 // 5, 3))[level]
    crest = 1 - np.arange(sides) % 2
    depth = 0.24 if level < 2 else 0.1
    radius = rows[:, 1:] * form.radius * (1 - 0.07 * (level == 2) - depth * (1 - crest))
    # The rings at a dimpled tip must not turn over with the path.
    steady = path + np.outer(np.arange(len(path)), (0, 0, 0.03)) * (not out.any())
    points = along_path(steady, radius, angles(sides)) - (steady - path)[:, None]
    pieces = [sheet(points, np.arange(len(rows))[:, None] % 2, crest, closed=True)]
    if not level:
        crests = points[:, ::2]
        roots = (crests[1:] + crests[:-1]) / 2
        outward = vectors.unit(
            np.cross(np.roll(roots, -1, 1) - np.roll(roots, 1, 1), np.diff(crests, axis=0))
        )
        each = 4 if form.ribs > 12 else 1
        pieces.append(_spines(roots.reshape(-1, 3), outward.reshape(-1, 3), form.spine, each))
    top, shoulder = path[-1], points[-2]
    blooms = [(shoulder[n * sides // 5] * 0.8 + top * 0.2) for n in range(5)]
    sockets = [
        aimed_socket(f"flower.{n + 1}", at, (at - top) * (1, 1, 0) / form.radius + (0, 0, 1))
        for n, at in enumerate(blooms)
    ]
    side = np.column_stack([rows[:, 1] * form.radius * 0.7, np.maximum.accumulate(up.clip(0))])
    lathe = Lathe(sides, {"side": profile_rows(side, side[:, 1] / side[-1, 1])})
    return Made(merge(pieces), (Socket("top", tuple(top)), *sockets), lathe)


def pad(recipe: tuple[float, float, str], level: int) -> Made:
    """A prickly pear's joint, with sockets round its edge for more pads and for flowers."""
    length, width, whole = recipe[0], recipe[1], pairs(recipe[2])
    rows = whole[simplified(whole, (5, 3, 2)[level])]
    turn = angles((6, 4, 4)[level])
    t, half = rows[:, :1], rows[:, 1:] / 2
    thickness = 0.02 * np.minimum(rows[:, 1:] * 3, 1)
    points = np.stack(
        np.broadcast_arrays(half * width * np.cos(turn), thickness * np.sin(turn), t * length), -1
    )
    pieces = [sheet(points, 0.5 + half * np.cos(turn), t.clip(0) * 0.88, closed=True)]
    if not level:
        roots = points[2:-1].reshape(-1, 3)
        outward = vectors.unit((roots - (0, 0, length / 2)) * (1, 12, 1))
        pieces.append(_spines(roots, outward, 0.026, 1))

    def on_edge(name: str, share: float, side: int, lean: float, depth: float) -> Socket:
        x = side * np.interp(share, *whole.T) * width / 2
        return aimed_socket(name, (x * depth, 0, share * length * (1 + depth) / 2), (side * lean, 0, 1))

    sockets = (
        *(on_edge("pad.1", 0.86, 1, 0.85, 0.9), on_edge("pad.2", 0.94, -1, 0.55, 0.9)),
        *(on_edge("flower.1", 0.97, 1, 0.3, 0.97), on_edge("flower.2", 0.8, -1, 1, 0.97)),
    )
    return Made(merge(pieces), (Socket("top", (0, 0, length)), *sockets))


KIT = KitSource(
    "Ribbed columns and barrels, their arms, and the pads of prickly pears.",
    {
        "body": part(ribbed, BODIES, "strip"),
        "arm": part(ribbed, ARMS, "strip", "side"),
        "pad": part(pad, PADS, "leaf"),
    },
)
