"""The succulent kit. At scale 1, a leaf is about 7 cm long."""

from dataclasses import dataclass

import numpy as np

from scripts.kit_making.foliage import Stalk, stalk
from scripts.kit_making.profiles import pairs, simplified
from scripts.kit_making.source import KitSource, Made, part
from scripts.kit_making.surfaces import angles, sheet


@dataclass(frozen=True)
class Fleshy:
    length: float  # metres
    width: float
    thickness: float
    outline: str  # pairs of a share of the length and a share of the width
    hollow: float = 0.2  # how far the upper face sinks, in thicknesses; below zero it bulges


LEAVES = {
    "spoon": Fleshy(0.07, 0.043, 0.01, "0 .35, .38 .74, .68 1, .88 .66, 1 0"),
    "fan": Fleshy(0.066, 0.052, 0.008, "0 .25, .42 .66, .76 1, .93 .7, 1 0", 0.45),
    "pointed": Fleshy(0.075, 0.034, 0.011, "0 .6, .3 .94, .56 1, .8 .58, 1 0", 0.05),
    "plump": Fleshy(0.055, 0.028, 0.015, "0 .35, .4 .86, .72 1, .93 .6, 1 0", -0.42),
    "dagger": Fleshy(0.17, 0.032, 0.012, "0 .9, .2 1, .48 .76, .76 .4, 1 0", 0.25),
    "sword": Fleshy(0.16, 0.044, 0.009, "0 .66, .25 .8, .52 1, .78 .62, 1 0", 0.7),
}
STEMS = {
    "squat": Stalk(0.028, 0.008, "0 1.2, 1 .1", (1, 1, 1), (5, 4, 3), 0),
    "tall": Stalk(0.06, 0.008, "0 1.2, 1 .1", (2, 1, 1), (5, 4, 3), 0),
}


def fleshy(form: Fleshy, level: int) -> Made:
    """A closed leaf with a keel. U is 0 and 1 at the edges of every row, so a margin can be painted there."""
    whole = pairs(form.outline)
    rows = whole[simplified(whole, (3, 1, 1)[level])]
    if level == 2:
        rows = np.array([[0, 0], rows[1], [1, 0]])
    # Round the section: one edge, the upper face, the other edge, and the keel.
    across, depth = np.array([[1, 0, -1, 0], [0.3, 0.3 - form.hollow, 0.3, -0.7 - max(form.hollow, 0)]])
    if form.hollow < 0 and not level:
        across, depth = np.cos(angles(6)), np.sin(angles(6)) * (0.5 - form.hollow / 2)
    elif level == 2:
        across, depth = across[[0, 2, 3]], depth[[0, 2, 3]]
    t, share = rows[:, :1], rows[:, 1:] * (1.15 if level else 1)
    x, y = across * share * form.width / 2, depth * np.sqrt(share) * form.thickness
    points = np.stack(np.broadcast_arrays(x, y, t * form.length), axis=-1)
    return Made(sheet(points, 0.5 + across * (0.5, 0.46, 0.3)[level], t, closed=True))


KIT = KitSource(
    "Fleshy leaves, and the short stems of their rosettes.",
    {"stem": part(stalk, STEMS, "strip"), "leaf": part(fleshy, LEAVES, "leaf", "side")},
)
