"""The shrub kit. At scale 1, a bough is 70 cm long, a twig 30 cm, and a sprig of leaves 20 cm."""

import numpy as np

from plants.geometry import vectors
from plants.geometry.combine import merge
from plants.geometry.model import Geometry
from plants.geometry.transform import transform
from scripts.kit_making.foliage import CROWN, Leaf, Round, Stalk, leaf, round_body, stalk
from scripts.kit_making.source import KitSource, Made, part
from scripts.kit_making.surfaces import angles

BOUGHS = {
    "slender": Stalk(0.7, 0.011, "0 1.4, .25 1, 1 0", (4, 2, 2), (4, 3, 3), 0),
    "stout": Stalk(0.62, 0.016, "0 1.6, .25 1, .7 .55, 1 0", (4, 2, 2), (5, 3, 3), 0),
}
TWIGS = {
    "long": Stalk(0.32, 0.0045, "0 1, 1 0", (2, 1, 1), crowding=0),
    "short": Stalk(0.23, 0.0045, "0 1, 1 0", (2, 1, 1), crowding=0),
}
# Cards, for the sprig and pinnate outlines.
SPRIGS = {
    "flat": Leaf(0.2, 0.105, "0 .8, .5 1, 1 .75", "1 0 0", 0, -0.09),
    "twisted": Leaf(0.21, 0.105, "0 .8, .5 1, 1 .75", "1 0 0", 0, -0.06, 45),
    "broad": Leaf(0.17, 0.115, "0 .8, .5 1, 1 .75", "1 0 0", 0, -0.12, -25),
}
BERRY = Round(0.011, "0 0, .95 .55, .95 1.45, 0 2", (4, 3, 3), (2, 1, 1))
PETAL = Leaf(0.026, 0.022, "0 0, .58 1, 1 .45", "1 0 0", 0)
BERRIES = {"single": 1, "bunch": 3}
BLOSSOMS = {"five": 5, "four": 4}


def sprig(form: Leaf, level: int) -> Made:
    """Larger at the lowest level, where a bush has lost twigs as well as leaves."""
    return Made(transform(leaf(form, level).mesh, np.eye(3) * (1, 1, 1.2)[level]))


def bunch(berry: Geometry, count: int, kept: int) -> Geometry:
    turns = vectors.about((0, 0, 1), angles(count)) @ vectors.about((1, 0, 0), 0.9 * (count > 1))
    return merge(transform(berry, turn, turn[:, 2] * 0.002) for turn in turns[:kept])


def berries(count: int, level: int) -> Made:
    return Made(bunch(round_body(BERRY, level).mesh, count, max(count - level, 1)))


def whorl(petal: Geometry, count: int) -> Geometry:
    turns = vectors.about((0, 0, 1), angles(count)) @ vectors.about((1, 0, 0), np.radians(68))
    return merge(transform(petal, turn, turn[:, 2] * 0.0002) for turn in turns)


def blossom(count: int, level: int) -> Made:
    return Made(whorl(leaf(PETAL, level).mesh, count))


KIT = KitSource(
    "Boughs, twigs, sprigs of leaves, blossom and berries.",
    {
        "crown": CROWN,
        "bough": part(stalk, BOUGHS, "strip"),
        "twig": part(stalk, TWIGS, "strip", "side"),
        "sprig": part(sprig, SPRIGS, "leaf", "side"),
        "berry": part(berries, BERRIES, "strip"),
        "blossom": part(blossom, BLOSSOMS, "leaf"),
    },
)
