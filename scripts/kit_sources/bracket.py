"""The kit of bracket fungi. At scale 1, a shelf reaches 11 cm from inside its trunk, towards -Y."""

from dataclasses import dataclass

import numpy as np

from plants.geometry.tables import Array
from scripts.kit_making.profiles import pairs
from scripts.kit_making.source import KitSource, Made, part
from scripts.kit_making.surfaces import sheet

REACH = 0.11


@dataclass(frozen=True)
class Shelf:
    section: str  # pairs of out and up, in reaches: along the top from the trunk, and back underneath
    width: float = 1.0  # beside its reach
    lobes: int = 3
    ruffle: float = 0.05  # how far the rim wanders, in reaches


_THIN = "0 .16, .6 .1, .94 .05, 1 0, .9 -.04, 0 -.24"
SHELVES = {
    "fan": Shelf(_THIN, 1.0, 5, 0.05),
    "kidney": Shelf("0 .28, .6 .17, .94 .08, 1 0, .92 -.06, 0 -.25", 1.25, 2, 0.07),
    "ruffled": Shelf(_THIN, 1.1, 7, 0.085),
    "hoof": Shelf("0 .8, .6 .42, .93 .16, 1 0, .92 -.09, 0 -.2", 0.9, 2, 0.02),
    "plate": Shelf("0 .34, .6 .2, .95 .13, 1 .03, .93 -.05, 0 -.34", 1.15, 3, 0.04),
    "dished": Shelf("0 .02, .6 .22, .94 .26, 1 .2, .88 .13, 0 -.34", 0.95, 4, 0.06),
}


def shelf_points(form: Shelf, out: Array, up: Array, turn: Array) -> Array:
    """(rows, columns, 3) points, for a section's rows at (columns,) angles."""
    wave = form.ruffle * out**2
    radius = out * (0.86 + 0.14 * np.cos(turn)) + wave * np.cos(form.lobes * turn + 0.5)
    z = up + wave * np.sin(form.lobes * turn * 0.8 + 1) - 0.1 * out * (1 - np.cos(turn)) / 2
    points = np.stack([-radius * np.sin(turn) * form.width, -radius * np.cos(turn), z], axis=-1)
    return np.asarray(points * REACH)


def shelf(form: Shelf, level: int) -> Made:
    """Most of a disc, whose missing part is inside the trunk. The underside takes the rim's colour."""
    whole = pairs(form.section)
    rows = np.array(([0, 1, 2, 3, 4, 5], [0, 2, 3, 5], [0, 3, 5])[level])
    turn = np.linspace(-1.95, 1.95, (17, 10, 6)[level])
    out, up = whole[rows, :1], whole[rows, 1:]
    points = shelf_points(form, out, up, turn)
    along = np.where(rows[:, None] > 3, 1, out * 0.97) / 2
    return Made(sheet(points, 0.5 + along * np.sin(turn), 0.5 + along * np.cos(turn)))


KIT = KitSource(
    "Shelves and hoofs that grow on the side of a trunk.", {"shelf": part(shelf, SHELVES, "disc", "side")}
)
