"""The fern kit. At scale 1, a frond's stalk is 60 cm long, and a leaflet 6 cm."""

import numpy as np

from scripts.kit_making.foliage import CROWN, Leaf, Stalk, leaf, stalk
from scripts.kit_making.source import KitSource, Made, part
from scripts.kit_making.surfaces import tube

FRONDS = {
    "slender": Stalk(0.6, 0.0036, "0 1.5, .2 1, 1 0", (7, 4, 2)),
    "stout": Stalk(0.54, 0.005, "0 1.9, .2 1, .6 .6, 1 0", (7, 4, 2)),
    "wiry": Stalk(0.66, 0.0026, "0 1.1, .7 .8, 1 0", (7, 4, 2)),
}
# The first three are cards for the feathered outline. The rest need none.
LEAFLETS = {
    "tapered": Leaf(0.06, 0.0135, "0 1, .58 .72, 1 0", "1 0 0", 0, -0.05),
    "broad": Leaf(0.056, 0.017, "0 1, .6 .76, 1 0", "1 0 0", 0, -0.07),
    "twisted": Leaf(0.063, 0.013, "0 1, .55 .76, 1 0", "1 0 0", 0, -0.04, 35),
    "sword": Leaf(0.06, 0.0095, "0 .9, .65 .8, 1 0", "1 0 0", 0, -0.04),
    "diamond": Leaf(0.05, 0.016, "0 0, .3 1, 1 0", "1+ 1 0", 0.3),
}
# The height of the stalk, the radius of the coil, and its turns.
FIDDLEHEADS = {"tight": (0.17, 0.017, 1.7), "opening": (0.25, 0.022, 1.45), "crook": (0.31, 0.025, 1.1)}


def fiddlehead(recipe: tuple[float, float, float], level: int) -> Made:
    height, coil, turns = recipe
    steps, sides = ((12, 4), (7, 3), (4, 3))[level]
    t = np.linspace(0, 1, steps)
    angle, reach = t * min(turns, steps / 5) * 2 * np.pi, coil * (1 - 0.85 * t)
    curl = np.column_stack([0 * t, coil - reach * np.cos(angle), height + reach * np.sin(angle)])
    path = np.vstack([[0, 0, 0], [0, -0.008, height * 0.6], curl])
    radius = np.r_[0.004, 0.0034, 0.004 + 0.0028 * np.sin(t[:-1] * 2.4), 0]
    return Made(tube(path, radius, sides))


KIT = KitSource(
    "Fronds, leaflets and fiddleheads.",
    {
        "crown": CROWN,
        "frond": part(stalk, FRONDS, "strip"),
        "leaflet": part(leaf, LEAFLETS, "leaf", "side"),
        "fiddlehead": part(fiddlehead, FIDDLEHEADS, "strip"),
    },
)
