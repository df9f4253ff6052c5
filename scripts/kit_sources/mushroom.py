"""The mushroom kit. At scale 1, a stem is 10 cm long and 2 cm thick at the top, and a cap is 10 cm wide."""

from functools import partial

import numpy as np

from plants.geometry import hashing
from plants.geometry.combine import merge
from plants.geometry.model import Chains, Geometry
from plants.geometry.normals import flat
from plants.geometry.tables import Array
from plants.kitbash.kit import BASE, KitPart, Lathe, Socket
from scripts.kit_making.profiles import arc_shares, numbers, pairs, profile_rows
from scripts.kit_making.source import KitSource, Made, PartSource
from scripts.kit_making.surfaces import angles, fullness, lathe

JOINT = 0.01
LENGTH = 0.1
CAP_RADIUS = 0.05
_BASE = Socket(BASE, radius=JOINT)

# Radii, in joints, at these shares of the length. The first lies under the ground.
HEIGHTS = np.array([-0.05, 0.025, 0.09, 0.18, 0.31, 0.48, 0.66, 0.84, 1])
STEMS = {
    "straight": "1.0 1.05 1.03 1.0 1.0 1.0 1.0 1.0 1",
    "tapered": "1.5 1.65 1.62 1.54 1.42 1.27 1.12 1.0 1",
    "bulbous": "1.0 1.9 2.1 1.6 1.12 1.0 0.92 0.9 1",
    "onion": "1.3 2.5 2.2 1.3 1.02 0.94 0.9 0.9 1",
    "club": "1.0 1.6 1.9 1.95 1.7 1.28 1.0 0.92 1",
    "barrel": "0.8 1.15 1.42 1.6 1.68 1.6 1.38 1.12 1",
    "pear": "0.9 1.5 1.9 2.12 2.15 1.8 1.3 1.02 1",
    "spindle": "0.45 0.6 0.8 1.05 1.32 1.45 1.3 1.06 1",
    "rooting": "0.35 0.45 0.62 0.82 0.98 1.04 1.02 1.0 1",
    "trumpet": "0.48 0.5 0.5 0.52 0.56 0.62 0.7 0.83 1",
    "waisted": "1.4 1.3 1.1 0.92 0.76 0.68 0.7 0.82 1",
    "flared": "2.4 1.9 1.5 1.24 1.06 0.96 0.92 0.92 1",
    "footed": "1.9 1.8 1.05 0.94 0.9 0.9 0.92 0.95 1",
    "conical": "2.2 2.3 2.2 2.05 1.84 1.58 1.33 1.12 1",
    "knotted": "1.0 1.4 1.5 1.05 0.98 1.38 0.96 0.9 1",
    "shouldered": "0.9 0.95 0.9 0.86 0.88 1.0 1.22 1.3 1",
}


def stem(text: str, level: int) -> Made:
    sides, rings = ((10, range(9)), (6, (0, 1, 2, 3, 5, 7, 8)), (4, (0, 3, 6, 8)))[level]
    radii = numbers(text) * JOINT
    radius, z = radii[list(rings)] * fullness(sides, 10), HEIGHTS[list(rings)]
    mesh = lathe([0, *radius, 0], np.r_[z[0], z, 1] * LENGTH, np.r_[0, z.clip(0), 1], sides, "strip")
    t = z.clip(0)
    side = np.column_stack([np.interp(t, z, radius), t * LENGTH])
    sockets = [
        Socket(name, (0, 0, share * LENGTH), radius=float(np.interp(share, HEIGHTS, radii)))
        for name, share in (("top", 1), ("ring", 0.72), ("foot", 0))
    ]
    return Made(mesh, (_BASE, *sockets), Lathe(sides, {"side": profile_rows(side, t)}))


# The upper side from crown to rim, as radius and height in cap radii. The joint is at (0.2, 0).
CAPS = {
    "convex": "0 .46, .2 .435, .41 .355, .6 .245, .77 .12, .9 .01, .98 -.07, 1 -.14",
    "dome": "0 .6, .22 .58, .44 .5, .63 .38, .8 .2, .92 0, .985 -.17, 1 -.3",
    "bun": "0 .62, .26 .61, .5 .56, .7 .47, .85 .35, .95 .21, 1 .07, .98 -.06",
    "cushion": "0 .4, .3 .405, .56 .4, .76 .37, .9 .3, .975 .19, 1 .06, .97 -.06",
    "flat": "0 .25, .25 .25, .48 .24, .68 .22, .83 .19, .93 .15, .985 .09, 1 .03",
    "bossed": "0 .42, .11 .39, .21 .29, .4 .21, .62 .13, .82 .04, .96 -.04, 1 -.12",
    "nippled": "0 .62, .08 .55, .17 .33, .42 .23, .67 .06, .86 -.16, .97 -.38, 1 -.52",
    "conical": "0 .48, .1 .43, .26 .27, .45 .04, .64 -.2, .82 -.44, .96 -.63, 1 -.73",
    "witch": "0 1.0, .07 .88, .18 .52, .33 .16, .52 -.14, .74 -.36, .94 -.48, 1 -.57",
    "bell": "0 .36, .19 .32, .38 .19, .54 -.04, .66 -.35, .77 -.66, .92 -.9, 1 -1.03",
    "parabolic": "0 .38, .19 .345, .39 .22, .58 .01, .74 -.26, .87 -.55, .965 -.83, 1 -1.0",
    "thimble": "0 .55, .3 .5, .56 .28, .73 -.1, .82 -.65, .87 -1.25, .93 -1.8, 1 -2.1",
    "egg": "0 .55, .24 .48, .5 .26, .74 -.14, .92 -.62, 1 -1.1, .96 -1.5, .85 -1.78",
    "navel": "0 .24, .1 .27, .24 .39, .48 .39, .72 .28, .89 .12, .98 -.04, 1 -.16",
    "dished": "0 .24, .2 .26, .42 .33, .63 .41, .81 .44, .93 .41, .99 .34, 1 .26",
    "funnel": "0 .42, .14 .47, .32 .65, .53 .82, .73 .91, .89 .92, .98 .86, 1 .78",
    "vase": "0 .62, .13 .72, .28 1.05, .47 1.33, .68 1.48, .86 1.5, .97 1.42, 1 1.32",
    "sombrero": "0 .55, .16 .52, .3 .4, .43 .23, .62 .17, .82 .22, .96 .26, 1 .16",
}
_UNDER_T = np.linspace(0, 1, 4)
_ROUND = (20, 14, 7)  # sides of a cap at each level, which gills follow
_UNDER_RINGS = ([0, 1, 2, 3], [0, 2, 3], [0, 3])


def underside(upper: Array) -> Array:
    """From the joint to just inside the rim, with flesh that thins on the way."""
    lip = upper[-1] - (0.08, 0.035)
    rising = upper[: upper[:, 0].argmax() + 1]
    radius = np.interp(_UNDER_T, (0, 1), (0.2, lip[0]))
    if upper[-1, 1] > 0.5:  # a funnel leaves its stem steeply
        radius = 0.2 + (lip[0] - 0.2) * _UNDER_T**1.5
        return np.column_stack([radius, lip[1] * np.array([0, 0.4, 0.79, 1])])
    skin = np.interp(radius + 0.04, *rising.T)
    z = np.minimum(lip[1] * _UNDER_T**1.7 + 0.07 * np.sin(np.pi * _UNDER_T), skin - 0.13)
    return np.column_stack([radius, np.r_[0, z[1:3], lip[1]]])


def cap(text: str, level: int) -> Made:
    sides, wide = _ROUND[level], (fullness(_ROUND[level], _ROUND[0]), 1)
    whole = pairs(text)
    rings, under_rings = list((range(8), (0, 2, 4, 6, 7), (0, 2, 5, 7))[level]), _UNDER_RINGS[level]
    upper, t = whole[rings] * wide * CAP_RADIUS, arc_shares(whole)[rings]
    under, under_t = underside(whole)[under_rings] * wide * CAP_RADIUS, _UNDER_T[under_rings]
    under[-1, 1] -= 0.03 * level * CAP_RADIUS  # a coarser skin cuts corners, so its lip needs more room
    # The underside ends in a peg inside the stem, so that no light shows through the joint.
    outline = np.vstack([[0, -0.5 * JOINT], under, upper[::-1]])
    along = np.r_[0.88, 0.9 + 0.1 * under_t, 0.96 * t[::-1]]
    profiles = {"upper": profile_rows(upper, t), "under": profile_rows(under, under_t)}
    crown = Socket("top", (0, 0, whole[0, 1] * CAP_RADIUS))
    return Made(
        lathe(outline[:, 0], outline[:, 1], along, sides, "disc"), (_BASE, crown), Lathe(sides, profiles)
    )


# How far they hang, in hundredths of their span, at the stem and a third and two thirds of the way out.
# Then how much of that is lost between blades, the spokes from one blade to the next, and how far the
# edge is drawn in between blades.
GILLS = {
    "free": "2 15 12.5 .5 2 0",
    "remote": "2 3 16 .55 2 0",
    "attached": "15 14 8 .45 2 0",
    "broad": "24 24 24 .8 2 .04",
    "narrow": "7 4 2 .3 2 0",
    "notched": "3 21 9 .5 2 0",
    "bellied": "3 12 28 .85 5 .16",
    "sloping": "27 13 13 .45 2 0",
    "descending": "40 16 5 .5 2 0",
    "ridges": "52 13 9 .85 2 0",
    "collared": "22 3 16 .6 4 .05",
    "arched": "30 3 3 .4 5 .1",
    "keeled": "12 27 4 .85 4 .1",
    "pores": "6 15 7 0 1 0",
    "sponge": "12 24 17 0 1 0",
    "smooth": "13 13 1.5 0 1 0",
}


def gills(text: str, level: int) -> Made:
    *depths, blades, period, scallop = numbers(text)
    rings = _UNDER_RINGS[level]
    sides = _ROUND[level] * (2 if blades and not level else 1)
    between = np.arange(sides) % period > 0 if not level else np.full(sides, 1 - 1 / period)
    depth = np.r_[depths, 0.3][rings, None] / 100 * (1 - blades * between)
    t = _UNDER_T[rings, None]
    t = np.where(t == 1, 1 - scallop * between, t)
    # The first ring lies inside the stem.
    radius = np.where(t > 0, JOINT + t * (CAP_RADIUS - JOINT), 0.7 * JOINT)
    return Made(lathe(radius, -depth * (CAP_RADIUS - JOINT), 0.16 + 0.82 * t, sides, "disc"), (_BASE,))


# Sleeves: a section in stem radii from where it leaves the stem below to where it meets it above; then the
# number of waves round it, and how far they move its edge out and up.
RINGS = {
    "skirt": (".6 -.5, 1.62 -1.45, 1.75 -1.35, 1.3 -.4, .6 .5", 5, 0.14, 0.14),
    "long-skirt": (".6 -1.2, 1.42 -2.5, 1.55 -2.4, 1.32 -1.2, 1.2 -.1, .6 .4", 4, 0.12, 0.22),
    "flared": (".6 -.35, 2.2 -1.0, 2.25 -.88, 1.35 -.45, .6 .7", 3, 0.15, 0.2),
    "frill": (".6 -.25, 1.9 -.6, 1.95 -.48, 1.4 -.05, .6 .25", 7, 0.2, 0.22),
    "bell": (".6 -.3, 1.55 -1.3, 1.7 -1.2, 1.68 -.4, 1.35 .05, .6 .2", 4, 0.05, 0.06),
    "tattered": (".6 -.3, 1.4 -1.1, 1.52 -1.0, 1.28 -.2, .6 .25", 7, 0.08, 0.6),
    "band": (".6 -.42, 1.25 -.38, 1.28 0, 1.25 .38, .6 .42", 2, 0.02, 0.08),
    "bead": (".6 -.6, 1.35 -.3, 1.6 0, 1.35 .3, .6 .6", 3, 0.04, 0.04),
    "double": (".6 -.6, 1.85 -.55, 1.35 -.08, 1.75 .35, 1.2 .5, .6 .5", 5, 0.1, 0.07),
    "disc": (".6 -.3, 1.2 -.1, 2.1 -.04, 2.1 .06, 1.2 .12, .6 .3", 3, 0.1, 0.16),
    "cup": (".6 -1.1, 1.25 -.6, 1.8 .4, 1.68 .45, .6 -.2", 4, 0.1, 0.1),
    "sheath": (".6 -3.2, 1.14 -2.6, 1.2 -.5, 1.7 .3, 1.58 .36, .6 -.1", 3, 0.08, 0.12),
    "crown": (".6 -.55, 1.35 -.35, 1.55 .45, 1.42 .45, .6 0", 7, 0.1, 0.5),
    "slanted": (".6 -.3, 1.6 -.55, 1.65 -.4, 1.3 .05, .6 .25", 1, 0.2, 0.7),
    "tiered": (".6 -1.2, 1.95 -1.6, 1.2 -.75, 1.6 -.65, 1.15 .1, .6 .3", 6, 0.1, 0.08),
    "saucer": (".6 -.55, 1.5 -.35, 2.3 .12, 2.22 .2, .6 -.1", 2, 0.12, 0.1),
}
VOLVAS = {
    "sack": (".6 -.5, 1.5 -.1, 1.8 .9, 1.65 2.0, 1.75 2.8, 1.55 2.7, .6 1.5", 3, 0.1, 0.55),
    "cup": (".6 -.5, 1.4 -.2, 1.85 .5, 2.0 1.4, 1.82 1.42, .6 .7", 4, 0.06, 0.12),
    "egg": (".6 -.5, 1.55 -.1, 2.05 .9, 1.95 1.9, 1.5 2.7, 1.36 2.6, .6 2.0", 6, 0.03, 0.25),
    "ruffed": (".6 -.5, 1.35 -.1, 1.55 .7, 1.15 .85, 1.42 1.35, 1.08 1.5, 1.3 2.0, .6 2.15", 5, 0.08, 0.1),
    "bulb": (".6 -.5, 1.45 -.15, 1.75 .5, 1.6 1.15, 1.15 1.7, .6 2.0", 2, 0.04, 0.03),
    "rimmed": (".6 -.5, 1.3 -.2, 1.9 .5, 2.1 1.0, 1.5 1.05, .6 1.15", 3, 0.06, 0.05),
    "sock": (".6 -.5, 1.25 -.2, 1.3 1.5, 1.22 3.0, 1.42 3.6, 1.28 3.6, .6 3.1", 2, 0.04, 0.25),
    "collar": (".6 -.5, 1.55 -.2, 1.6 .55, 1.2 1.1, 1.55 1.5, 1.2 1.75, .6 1.6", 3, 0.04, 0.05),
    "star": (".6 -.5, 1.4 -.1, 1.7 .5, 2.7 .95, 1.55 .85, .6 .7", 6, 0.7, 0.25),
    "petalled": (".6 -.5, 1.35 -.1, 1.55 1.0, 2.2 2.1, 2.02 2.1, .6 1.0", 6, 0.3, 0.6),
    "torn": (".6 -.5, 1.5 -.1, 1.7 .8, 1.7 2.0, 1.52 1.9, .6 .9", 2, 0.15, 1.0),
    "slipper": (".6 -.5, 1.5 -.1, 1.75 .6, 1.6 1.7, 1.42 1.65, .6 .7", 1, 0.1, 1.1),
    "mound": (".6 -.5, 2.7 -.2, 2.25 .25, 1.6 .6, 1.15 1.05, .6 1.3", 5, 0.3, 0.05),
    "roots": (".6 -.5, 2.5 -.25, 1.7 .2, 1.25 .9, 1.05 2.0, .6 2.4", 6, 0.85, 0.0),
    "urn": (".6 -.5, 1.4 -.2, 2.0 .7, 1.35 1.7, 1.95 2.6, 1.78 2.65, .6 1.9", 5, 0.1, 0.08),
    "stepped": (".6 -.5, 2.1 -.2, 2.05 .5, 1.6 .6, 1.55 1.3, 1.25 1.4, 1.2 2.1, .6 2.2", 3, 0.05, 0.06),
}


def free_edge(section: Array, is_volva: bool) -> tuple[int, Array, Array]:
    """The row of a section that waves; how much of that each row shares; and each row's V."""
    # It is the highest of a sack, or the widest of a skirt or a mound.
    rises = section[-1, 1] < section[:, 1].max()
    free = int(section[:-1, 1].argmax() if rises else section[:, 0].argmax())
    distance = np.linalg.norm(section - section[free], axis=1)
    weight = (1 - distance / distance.max() * 1.4).clip(0) * (section[:, 0] > 1)
    # A volva is painted from the ground up, and a ring from the stem out.
    return free, weight, arc_shares(section) ** 0.8 if is_volva else 1 - distance / distance.max()


def sleeve_wave(waves: int, sides: int) -> Array:
    turn = angles(sides)
    return np.asarray(np.cos(waves * turn) * (2 * waves <= sides) + 0.35 * np.sin(2 * turn + waves))


def sleeve(recipe: tuple[str, int, float, float], is_volva: bool, level: int) -> Made:
    text, waves, outward, upward = recipe
    section = pairs(text)
    last, widest = len(section) - 1, int(section[:, 0].argmax())
    free, weight, along = free_edge(section, is_volva)
    sides = ((12, 8, 5) if is_volva else (14, 10, 5))[level]
    shallow = sorted({0, widest, free, last})
    rings = (list(range(last + 1)), sorted({*shallow, 1, last - 1} if last > 5 else shallow), shallow)[level]
    wave = sleeve_wave(waves, sides)
    radius = section[:, :1] + weight[:, None] * wave * outward
    radius = np.where(section[:, :1] > 1, np.maximum(radius, 1.06), radius)
    z = section[:, 1:] + weight[:, None] * wave * upward
    return Made(lathe(radius[rings] * JOINT, z[rings] * JOINT, along[rings], sides, "strip"), (_BASE,))


# Radius at the foot and at the top, and height, in millimetres; and how uneven it is.
WARTS = {
    "crumb": (3.6, 2.0, 2.0, 0.3),
    "patch": (5.2, 4.0, 1.1, 0.35),
    "pyramid": (3.4, 0.7, 3.0, 0.15),
    "pearl": (3.4, 2.3, 1.7, 0.0),
    "flake": (4.2, 2.8, 1.4, 0.5),
    "spike": (2.6, 0.3, 6.0, 0.1),
}


def wart(name: str, level: int) -> Made:
    foot, top, height, rough = WARTS[name]
    sides = (5, 5, 3)[level]
    uneven = 1 + rough * hashing.signed(name, np.arange(sides))

    def band(*outline: tuple[float, float], along: tuple[float, float]) -> Geometry:
        radius, z = np.array(outline).T / 1000
        return lathe(radius[:, None] * uneven, z, along, sides, "strip")

    if level:
        return Made(band((foot * 1.5, -1.2), (0, height * 1.2), along=(0, 1)))
    # Two pieces, so that the edge round the top is hard.
    shoulder = (top, height * 0.8)
    return Made(
        merge(
            [band((foot * 1.15, -1.2), shoulder, along=(0, 0.5)), band(shoulder, (0, height), along=(0.5, 1))]
        )
    )


# Width, length and how far the tip lifts, in millimetres. A scale lies on its back, with its tip towards -Y.
SCALES = {
    "shingle": (7, 8, 1.6),
    "shaggy": (5.5, 12, 4.0),
    "curled": (6, 7, 5.0),
    "broad": (10, 6, 1.5),
    "bristle": (2.5, 9, 4.5),
}


def scale(name: str, level: int) -> Made:
    width, length, lift = SCALES[name]
    half = width / 2
    root, tip = (0, length * 0.45, -0.5), (0, -length * 0.55, lift)
    if level:
        points = [(-half, root[1], -0.5), tip, (half, root[1], -0.5), (0, 0, -1)]
        faces, along = [[0, 1, 2], [0, 3, 1], [1, 3, 2]][: 3 if level == 1 else 1], [0, 1, 0, 0.3]
    else:
        points = [
            root,
            (-half, 0, -0.1),
            tip,
            (half, 0, -0.1),
            (0, 0, 0.5 + lift * 0.25),
            (0, -length * 0.15, -1),
        ]
        faces = [[0, 1, 4], [1, 2, 4], [2, 3, 4], [3, 0, 4], [1, 5, 2], [2, 5, 3]]
        along = [0, 0.4, 1, 0.4, 0.45, 0.8]
    used = max(map(max, faces)) + 1
    uv = np.column_stack([np.array(points)[:, 0] / width + 0.5, along]).astype(np.float32)
    return Made(flat(Geometry.of(np.array(points)[:used] / 1000, Chains.of(faces), uv=uv[:used])))


KIT = KitSource(
    "Stems, caps, gills, rings and volvas, with warts and scales.",
    {
        "stem": PartSource({n: partial(stem, text) for n, text in STEMS.items()}, KitPart(layout="strip")),
        "cap": PartSource(
            {n: partial(cap, t) for n, t in CAPS.items()}, KitPart(socket="top", layout="disc")
        ),
        "gills": PartSource(
            {n: partial(gills, text) for n, text in GILLS.items()}, KitPart(fit="underside", layout="disc")
        ),
        "ring": PartSource(
            {n: partial(sleeve, recipe, False) for n, recipe in RINGS.items()},
            KitPart(socket="ring", fit="sleeve", layout="strip"),
        ),
        "volva": PartSource(
            {n: partial(sleeve, recipe, True) for n, recipe in VOLVAS.items()},
            KitPart(socket="foot", fit="sleeve", layout="strip"),
        ),
        "wart": PartSource({n: partial(wart, n) for n in WARTS}, KitPart(on="upper", layout="strip")),
        "scale": PartSource({n: partial(scale, n) for n in SCALES}, KitPart(on="upper", layout="strip")),
    },
)
