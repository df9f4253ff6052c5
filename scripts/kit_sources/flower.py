"""The flower kit. At scale 1, a stem is 25 cm long, a leaf about 8 cm, a petal 2.5 cm and a centre 1.4 cm wide."""

from dataclasses import replace

import numpy as np

from plants.geometry import hashing, vectors
from plants.geometry.combine import merge
from plants.geometry.tables import Array
from plants.kitbash.kit import Socket
from scripts.kit_making.foliage import CROWN, Leaf, Round, Stalk, leaf, round_body, stalk
from scripts.kit_making.profiles import pairs
from scripts.kit_making.source import KitSource, Made, part
from scripts.kit_making.surfaces import angles, fullness, round_z, sheet, triangles

STEMS = {
    "slender": Stalk(0.25, 0.0019),
    "stout": Stalk(0.25, 0.003, "0 1.3, .4 1, 1 .85", sides=(4, 3, 3)),
    "arching": Stalk(0.25, 0.0022, "0 1.3, .5 1, 1 .35", (7, 4, 3), crowding=0.65),
    "leafstalk": Stalk(0.08, 0.001, "0 1.1, 1 .7", (2, 1, 1), crowding=0),
}
LEAVES = {
    "lance": Leaf(0.085, 0.018, "0 0, .25 .85, .5 1, .78 .6, 1 0", "3+ 2 0"),
    "oval": Leaf(0.07, 0.034, "0 0, .2 .72, .46 1, .76 .68, 1 0", "3+ 2 0"),
    "heart": Leaf(0.065, 0.048, "0 0, .12 .85, .38 1, .72 .55, 1 0", "3+ 2 0"),
    "spoon": Leaf(0.07, 0.027, "0 0, .38 .24, .66 1, .89 .86, 1 0", "3+ 2 0", 0.35),
    "strap": Leaf(0.2, 0.013, "0 .6, .3 .95, .56 1, .78 .85, .93 .5, 1 0", "4 2 1", twist=30),
    "sword": Leaf(0.17, 0.032, "0 0, .2 .8, .48 1, .78 .62, 1 0", "3+ 2 0", 0.7, twist=25),
    "card": Leaf(0.085, 0.042, "0 .9, .5 1, 1 .7", "1+ 0 0", 0.25),  # for cut-out outlines
}
# Cards, for the round and heart outlines.
LEAFLETS = {
    "round": Leaf(0.02, 0.02, "0 .8, .55 1, 1 1", "1 0 V", 0, -0.06),
    "folded": Leaf(0.02, 0.02, "0 .9, 1 1", "0+ 0 V", 0.35),
    "oval": Leaf(0.025, 0.017, "0 .9, 1 1", "0+ 0 V", 0.3),
}
PETALS = {
    "ray": Leaf(0.025, 0.0062, "0 0, .52 1, .89 .85, 1 0", "2 0 0", 0, -0.04),
    "blunt": Leaf(0.025, 0.0068, "0 0, .66 1, 1 .55", "1 V V", 0, -0.05),
    "pointed": Leaf(0.027, 0.009, "0 0, .42 1, 1 0", "1+ 1 0", 0.45),
    "round": Leaf(0.022, 0.021, "0 0, .36 .75, .68 1, .92 .66, 1 0", "3+ 2 0", 0.3, 0.09),
    "fan": Leaf(0.024, 0.032, "0 0, .36 .7, .7 1, .93 .66, 1 0", "3+ 2 0", 0.42, 0.14),
    "wedge": Leaf(0.026, 0.0155, "0 0, .5 .85, .86 1, 1 .5", "2+ 1 V", 0.22, 0.04),
    "oval": Leaf(0.025, 0.0145, "0 0, .36 .95, .76 .85, 1 0", "2+ 2 0", 0.35, 0.05),
    "cupped": Leaf(0.03, 0.022, "0 0, .17 .72, .48 1, .82 .72, 1 0", "3+ 2+ 1", 0.55, 0.2),
    "lily": Leaf(0.036, 0.013, "0 0, .3 .7, .56 1, .8 .66, 1 0", "3+ 2 1", 0.4),
}
_DISC = ((8, 5, 4), (3, 1, 0), "disc")
CENTRES = {
    "button": Round(0.007, "1 0, .78 .42, 0 .62", *_DISC),
    "disc": Round(0.007, "1 0, .86 .22, 0 .16", (12, 7, 5), *_DISC[1:]),
    "cone": Round(0.007, "1 0, .92 .7, .55 1.35, 0 1.6", *_DISC),
}
CORONAS = {
    "trumpet": Round(0.007, ".55 0, .8 1.3, 1.25 2.2", (10, 6, 4), (1, 0, 0), star=0.16),
    "cup": Round(0.007, ".5 0, .95 .45, 1.2 1", (10, 6, 4), (1, 0, 0), star=0.2),
}
CALYXES = {
    "cup": Round(0.006, "0 -.9, 1.15 .05", (6, 4, 3)),
    "star": Round(0.006, "0 -.6, 1.9 .05", (10, 4, 3), star=0.55),
    "small": Round(0.0022, "0 -1.6, 1 .1", (4, 3, 3)),
    "wide": Round(0.015, "0 -.45, 1.25 -.02", (10, 6, 4), star=0.25),
    "urn": Round(0.006, "0 -1.7, .85 -1, .8 .05", (5, 4, 3), (1, 0, 0)),
}
BUDS = {
    "round": Round(0.005, "0 -.2, 1 .6, .85 1.5, 0 2", (5, 3, 3)),
    "pointed": Round(0.004, "0 -.2, 1 1.2, 0 4.4", (4, 3, 3)),
}
# The tube's profile in millimetres, the two rows of each lobe, and the number of lobes.
BELLS = {
    "bluebell": ("0 4, 3.2 6.5, 3.7 18", "5.6 21.5, 8 19.5", 6),
    "harebell": ("0 4, 5 8, 7 18", "10.5 23", 5),
    "thimble": ("0 1, 3.8 6, 6.2 23", "8.6 26.5", 5),
    "globe": ("0 5, 6 8.5, 5.2 15", "7.5 17.5", 6),
    "star": ("0 4, 2.6 8", "7.5 10, 10.5 10", 5),
}
# Florets, the radius and height of the head in millimetres, and how far the florets splay.
POMPOMS = {"globe": (42, 11, 11, 0.7), "egg": (42, 10, 13, 0.55), "spire": (38, 8, 36, 0.9)}
CORE = Round(1, "0 0, .7 .5, .64 1.35, 0 1.75", (5, 6, 5), (2, 2, 1))  # of a pompom, before it is stretched
# Filaments, their length in millimetres, and how widely they splay.
STAMENS = {"long": (6, 22, 0.32), "brush": (10, 8, 0.9)}


def calyx(form: Round, level: int) -> Made:
    """It ends at the stem's tip, where the petals start."""
    return replace(round_body(form, level), sockets=(Socket("top"),))


def _ring(sides: int, row: Array, offset: float = 0.0) -> Array:
    return round_z(row[0], row[1], angles(sides) + offset * 2 * np.pi / sides)


def bell(recipe: tuple[str, str, int], level: int) -> Made:
    """A flower of joined petals, on a thread of a stalk. Lower levels have no lobes."""
    body, lobe, lobes = pairs(recipe[0]) / 1000, pairs(recipe[1]) / 1000, recipe[2]
    sides = (lobes, 4, 3)[level]
    if level:
        body = np.array([(0, 0), *body[1:-1][: 2 - level], lobe[0]]) * (fullness(sides, lobes), 1)
    rings = np.array([_ring(sides, row) for row in body])
    tube = sheet(
        rings, np.arange(sides) % 2, body[:, 1:] / body[-1, 1] * (0.9 if level else 0.75), closed=True
    )
    if level:
        return Made(tube)
    left, right, tip = rings[-1], _ring(sides, body[-1], 1), _ring(sides, lobe[-1], 0.5)
    near, far = _ring(sides, lobe[0], 0.16), _ring(sides, lobe[0], 0.84)
    flaps = [((left, right, tip), [(0, 0.75), (1, 0.75), (0.5, 1)])]
    if len(lobe) > 1:
        flaps = [
            ((left, right, far), [(0, 0.75), (1, 0.75), (1, 0.88)]),
            ((left, far, near), [(0, 0.75), (1, 0.88), (0, 0.88)]),
            ((near, far, tip), [(0, 0.88), (1, 0.88), (0.5, 1)]),
        ]
    thread = triangles([[(0, 0, 0), (0.0009, 0, body[1, 1]), (-0.0009, 0, body[1, 1])]], (0.5, 0))
    return Made(merge([tube, thread, *(triangles(np.stack(corners, axis=1), uv) for corners, uv in flaps)]))


def pompom(recipe: tuple[int, float, float, float], level: int) -> Made:
    """A head of tiny florets round a core, as on clover. At lower levels, the core swells in their place."""
    count, radius, height, splay = recipe
    size = np.array([radius, radius, height]) / 1000
    core = round_body(CORE, level).mesh
    slim = (radius / height) ** 0.25
    swollen = size * ((1.3, 1.3, 1.1) if level else (slim, slim, 1))
    u, v = core.points["uv"].T
    core = core.with_points(
        position=(core.positions * swollen).astype(np.float32),
        uv=np.column_stack([u, 0.15 + 0.6 * v if level else 0.1 + 0.3 * v]),
    )
    if level:
        return Made(core)
    number = np.arange(count) + 0.5
    z, turn = 1 - 1.9 * number / count, number * np.pi * (3 - np.sqrt(5))
    around = round_z(1, 0, turn)
    out = around * np.sqrt(1 - z * z)[:, None] + np.outer(z, (0, 0, 1))
    # They overlap upwards like tiles, and `splay` lifts their tips off the core.
    upward = np.outer(np.sqrt(1 - z * z), (0, 0, 1)) - around * z[:, None]
    floret = size[0] / slim**1.3
    root = (out * (0.6 * slim, 0.6 * slim, 0.7) + (0, 0, 0.88)) * size - upward * 0.3 * floret
    way = vectors.unit(upward + out * (splay + 0.9 * z.clip(0)[:, None] ** 2)) * floret
    way *= 0.72 + 0.14 * hashing.uniform("floret", np.arange(count))[:, None]
    side = np.cross((0, 0, 1), around) * floret * 0.2
    shoulder = root + way * 0.68 + out * floret * 0.1
    top = (0.78 + 0.22 * z)[:, None]
    florets = [
        triangles(np.stack(corners, axis=1), np.stack(np.broadcast_arrays(u, top * v), axis=-1))
        for corners, u, v in (
            ((root, shoulder + side, shoulder - side), (0.5, 1, 0), (0.1, 0.85, 0.85)),
            ((shoulder + side, root + way, shoulder - side), (1, 0.5, 0), (0.85, 1, 0.85)),
        )
    ]
    return Made(merge([core, *florets]))


def stamens(recipe: tuple[int, float, float], level: int) -> Made:
    count, length, splay = recipe[0] // (1 + level), recipe[1] / 1000, recipe[2]
    turn = angles(count)
    out, side = round_z(1, 0, turn), round_z(1, 0, turn + np.pi / 2)
    tip = vectors.unit(out * splay + (0, 0, 1)) * length
    half = side * 0.0011 * (1 + level)
    return Made(triangles(np.stack([0 * tip, tip + half, tip - half], axis=1), [(0.5, 0), (1, 1), (0, 1)]))


KIT = KitSource(
    "Stems, leaves, petals, centres, calyxes, bells and buds, and clover's leaflets and heads.",
    {
        "crown": CROWN,
        "stem": part(stalk, STEMS, "strip"),
        "leaf": part(leaf, LEAVES, "leaf"),
        "leaflet": part(leaf, LEAFLETS, "leaf"),
        "calyx": part(calyx, CALYXES, "strip"),
        "petal": part(leaf, PETALS, "leaf"),
        "centre": part(round_body, CENTRES, "disc"),
        "corona": part(round_body, CORONAS, "strip"),
        "stamens": part(stamens, STAMENS, "leaf"),
        "bell": part(bell, BELLS, "strip"),
        "bud": part(round_body, BUDS, "strip"),
        "pompom": part(pompom, POMPOMS, "strip"),
    },
)
