"""What a tree loses: stems that shade kills, that snap, and that are cut off."""

import numpy as np

from plants.geometry import hashing
from plants.geometry.tables import Array
from plants.trees import ageing
from plants.trees.cuts import limb_numbers
from plants.trees.settings import BranchSettings
from plants.trees.shade import Shade
from plants.trees.stems import Stems

# The leaf area that a limb, and a smaller branch, is taken to carry: so many times its length squared.
_LEAFINESS = {True: 0.6, False: 2.2}
_VETERAN_BREAKAGE = 0.1
_STUB = 2.5  # of its own radius: how much of a limb a cut leaves, outside its parent


def pruned(branch: BranchSettings, stems: Stems, trees: int, on_trunk: bool) -> Stems:
    """Without those that the rest of their level shades too deeply, or with stubs for them.

    What each will carry is estimated from its length, so that no edit to a later level can reach this one.
    """
    least, ids = branch.pruning.over(stems.table), stems["id"]
    if not least.any():
        return stems
    rows, begin, span = np.arange(len(stems)), stems.begin, stems["reach"] - stems.begin
    middle, tip = (stems.at(rows, begin + span * share, "centre")[0] for share in (0.6, 1))
    areas = _LEAFINESS[on_trunk] / 2 * (span * stems["length"]) ** 2
    shade = Shade(np.concatenate([middle, tip]), np.tile(stems["plant"], 2), np.tile(areas, 2), trees)
    light = (shade.light(middle, stems["plant"]) + shade.light(tip, stems["plant"])) / 2
    dead = light < least * (0.6 + 0.8 * hashing.uniform("shade", ids))
    is_stub = dead & (hashing.uniform("stub", ids) < branch.stubs.over(stems.table))
    bears = stems.with_forks_of(~dead)
    kept = bears | (is_stub & ((stems["fork_of"] < 0) | bears[stems["fork_of"]]))
    return stems.with_columns(is_stub=is_stub).subset(kept)


def snapped(branch: BranchSettings, salt: int, stems: Stems, parent: Stems | None) -> Stems:
    """With the `stop` of each. Both levels have their radii."""
    table, ids, rows, begin = stems.table, stems["id"], np.arange(len(stems)), stems.begin
    is_fork, span = stems["fork_of"] >= 0, stems["reach"] - begin
    chance = branch.breakage.over(table)
    chance = chance + _VETERAN_BREAKAGE * ageing.veteran(table) * (is_fork | (parent is not None))
    where = hashing.uniform("where", ids)
    stop = np.where(
        hashing.uniform("snaps", ids) < chance, begin + span * (0.2 + 0.55 * where), stems["reach"]
    )
    stop = np.where(stems["is_stub"], begin + span * (0.1 + 0.2 * where), stop)
    radius = stems.at(rows, begin, "radius")[0]
    buried = radius * 2
    if parent is not None:
        buried = np.where(is_fork, buried, parent.at(stems["parent"], stems["seat"], "radius")[0] * 1.4)
    shortest = np.minimum(begin + (buried + _STUB * radius) / stems["length"], begin + 0.9 * span)
    is_cut = np.isin(limb_numbers(salt, ids), [cut["limb"] for cut in branch.cuts])
    return stems.with_columns(stop=np.where(is_cut, shortest, np.maximum(stop, shortest)), is_cut=is_cut)


def still_held(seats: Array, rows: Array, parent: Stems, standing: Array) -> Array:
    """Which of the things at these places are on wood that is still there."""
    return np.asarray(standing[rows] & (seats <= parent["stop"][rows]) & ~parent["is_cut"][rows])


def standing(stems: Stems, parent: Stems | None, parents_standing: Array) -> Array:
    """Which stems have not gone with something that they grew on."""
    source = stems["fork_of"]
    kept = (source < 0) | ((stems.begin < stems["stop"][source]) & ~stems["is_cut"][source])
    if parent is not None:
        kept &= still_held(stems["seat"], stems["parent"], parent, parents_standing)
    return stems.with_forks_of(kept)
