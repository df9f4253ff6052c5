"""The kit of grasses and reeds. At scale 1, a blade is 25 cm long, and a reed's leaf 1 m."""

import numpy as np

from plants.geometry.combine import merge
from plants.geometry.transform import transform
from plants.geometry.vectors import about
from scripts.kit_making.foliage import CROWN, Leaf, Round, Stalk, leaf, round_body, stalk
from scripts.kit_making.source import KitSource, Made, part

BLADES = {
    "tapered": Leaf(0.25, 0.011, "0 .9, .42 .95, .75 .62, 1 0", "2 1 0", 0),
    "broad": Leaf(0.21, 0.016, "0 .55, .42 1, .76 .72, 1 0", "2 1 0", 0),
    "fine": Leaf(0.28, 0.007, "0 1, .45 .85, .77 .55, 1 0", "2 1 0", 0),
    "twisted": Leaf(0.26, 0.011, "0 .8, .42 1, .75 .7, 1 0", "2 1 0", 0, twist=70),
}
_STRAP = "0 .8, .3 1, .55 .95, .74 .75, .89 .45, 1 0"
REED_LEAVES = {
    "strap": Leaf(1.0, 0.028, _STRAP, "4 2 1", 0),
    "twisted": Leaf(1.05, 0.028, _STRAP, "4 2 1", 0, twist=130),
    "sword": Leaf(0.85, 0.038, "0 .7, .3 1, .6 .85, .83 .5, 1 0", "3 2 0", 0, twist=-45),
    "pennant": Leaf(0.42, 0.034, "0 .2, .25 1, .55 .85, .8 .45, 1 0", "3 1 0", 0, twist=25),
}
STALKS = {
    "straw": Stalk(0.3, 0.0014, "0 1.2, 1 .8", (2, 1, 1)),
    "cane": Stalk(1.15, 0.0055, "0 1.6, .35 1, 1 .75", (4, 2, 1), (4, 3, 3)),
}
# Length and width of the crossed cards that take the plume and ear outlines.
HEADS = {"spike": (0.075, 0.013), "panicle": (0.095, 0.036), "tuft": (0.055, 0.022)}
_CATTAIL = ((7, 4, 3), (5, 3, 2))
CATTAILS = {
    "cigar": Round(0.018, "0 -.2, .8 .2, 1 1, 1 8.6, .75 9.4, .16 9.7, 0 15.5", *_CATTAIL),
    "plump": Round(0.022, "0 -.2, .75 .2, 1 1.2, .98 5.6, .7 6.4, .13 6.7, 0 11", *_CATTAIL),
    "slender": Round(0.013, "0 -.2, .8 .2, 1 1, .95 15, .7 16, .22 16.4, 0 24", *_CATTAIL),
}


def head(size: tuple[float, float], level: int) -> Made:
    card = leaf(Leaf(*size, "0 1, .55 1, 1 1", "1 0 0", 0), level).mesh
    return Made(merge([card, transform(card, about((0, 0, 1), np.pi / 2))]) if level < 2 else card)


KIT = KitSource(
    "Blades, stalks and seed heads of grasses, and the leaves and cattails of reeds.",
    {
        "crown": CROWN,
        "blade": part(leaf, BLADES, "leaf"),
        "leaf": part(leaf, REED_LEAVES, "leaf"),
        "stalk": part(stalk, STALKS, "strip"),
        "head": part(head, HEADS, "leaf"),
        "cattail": part(round_body, CATTAILS, "strip"),
    },
)
