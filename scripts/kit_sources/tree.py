"""The tree kit, for twigs. A tree has a thousand of those, so every shape has as few triangles as it can.

At scale 1, a stem is 1 m long, a shoot 50 cm, a spur 20 cm, a frond 4 m, a leaflet 80 cm, and every card 10 cm.
"""

from scripts.kit_making.foliage import Leaf, Round, Stalk, leaf, round_body, stalk
from scripts.kit_making.source import KitSource, Made, part

STEMS = {"tapered": Stalk(1.0, 0.009, "0 1, .6 .65, 1 0", (4, 3, 2), crowding=0)}
SHOOTS = {"tapered": Stalk(0.5, 0.005, "0 1, .5 .75, 1 0", (2, 2, 1), crowding=0)}
SPURS = {"tapered": Stalk(0.2, 0.0035, "0 1, 1 0", (1, 1, 1), crowding=0)}
FRONDS = {"tapered": Stalk(4.0, 0.03, "0 2.4, .15 1.1, .6 .7, 1 0", (7, 4, 3), (4, 3, 3), 0)}


def cards(width: float) -> dict[str, Leaf]:
    """Rectangles to cut outlines from. A twist curves their normals at no cost."""
    return {
        name: Leaf(0.1, width, "0 1, 1 1", "0 0 0", 0, 0, twist)
        for name, twist in (("flat", 0), ("left", 28), ("right", -28))
    }


# A palm's, folded along its midrib. It needs no outline.
LEAFLETS = {"folded": Leaf(0.8, 0.085, "0 0, .3 1, 1 0", "1+ 1 1", 0.5, -0.03)}
FRUITS = {
    "berry": Round(0.011, "0 0, 1 .9, 0 2", (4, 3, 3), (1, 1, 1)),
    "acorn": Round(0.01, "0 0, 1 .7, 0 3", (4, 3, 3), (1, 1, 1)),
    "cone": Round(0.02, "0 0, 1 1, .85 3.6, 0 5.5", (4, 3, 3), (2, 1, 1)),
    "coconut": Round(0.12, "0 0, .8 .4, 1 1.15, .65 1.95, 0 2.35", (7, 5, 4), (3, 2, 1)),
}


def plain(form: Leaf | Stalk | Round, level: int) -> Made:
    """A maker that no hero maker refines: a hero tree draws every leaf, and cannot afford finer ones."""
    if isinstance(form, Leaf):
        return leaf(form, level)
    return stalk(form, level) if isinstance(form, Stalk) else round_body(form, level)


KIT = KitSource(
    "Stems, cards for leaves and blossom, palm fronds, and fruit.",
    {
        "stem": part(plain, STEMS, "strip", "side"),
        "shoot": part(plain, SHOOTS, "strip", "side"),
        "spur": part(plain, SPURS, "strip", "side"),
        "leaf": part(plain, cards(0.05), "leaf", "side"),
        "square": part(plain, cards(0.1), "leaf", "side"),
        "frond": part(plain, FRONDS, "strip"),
        "leaflet": part(plain, LEAFLETS, "leaf", "side"),
        "fruit": part(plain, FRUITS, "strip", "side"),
    },
)
