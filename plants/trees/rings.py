"""Which rings of a skeleton are meshed, and with how many sides: all from one tolerance for each tree."""

from collections.abc import Sequence

import numpy as np

from plants.geometry import tables, vectors
from plants.geometry.tables import Array, Table
from plants.trees.stems import Stems
from plants.trees.tree import Level, Trees

_BEND = 3.0  # a centre line may stray this many times further than a section may from its circle
_THINNEST = 0.3  # of the tolerance: the radius of the thinnest stem that is drawn
_MOST_SIDES = 48
_ALWAYS = 1e30
_SLOPE = np.radians(35)  # on which the foot stays buried
_FOOT = np.array([0.3, 0.75, 1.4, 2.3, 3.6])  # radii up the trunk, at which the flare has rings
_FOOT_WORTH = np.array([0.25, 1, 0.45, 0.2, 0.3])  # of the flare's width: what leaving each out would cost
FLARE_FALL = 1.05  # radii over which the flare falls to 1 / e
LOBE_DEPTH = 0.7  # of the flare
_SWELL = 1.4


def candidates(trees: Trees, level: Level) -> dict[str, Array]:
    """Every ring that a level could have, in order along each stem.

    Each has its `stem`, `plant`, `share`, `radius`, `swell` and `flare`, and whether it `opens` or `closes` its stem.
    It is `worth` keeping below some tolerance, and is meshed at `fine` times its tree's.
    """
    stems, rows = level.stems, np.arange(len(level.stems))
    begin, stop, step = stems.begin, stems["stop"], 1 / stems.segments
    girth, last = (stems.at(rows, share, "radius")[0] for share in (begin, stop))
    always = np.full(len(stems), _ALWAYS)
    inner = (stems.shares > begin[:, None] + step / 2) & (stems.shares < stop[:, None] - step / 4)
    held, ring = np.nonzero(inner)
    # What ends blunt needs a ring there, and not only a point.
    blunt = np.flatnonzero((last > 0.15 * girth) | (stop < stems["reach"]))
    pieces = [
        {"stem": rows, "share": begin, "worth": always, "opens": np.ones(len(rows), bool)},
        {"stem": held, "share": ring * step, "worth": _errors(stems)[held, ring] / _BEND},
        {"stem": blunt, "share": stop[blunt], "worth": always[blunt]},
        {"stem": rows, "share": stop, "worth": always, "closes": np.ones(len(rows), bool)},
        *(_collars(stems, level.parent.stems, girth) if level.parent else _feet(trees, stems, girth)),
    ]
    rings = tables.concatenate(pieces)
    rings = tables.take(rings, np.argsort(rings["stem"] * 4.0 + rings["share"].clip(-2), kind="stable"))
    stem = rings["stem"]
    centre, radius = stems.at(stem, rings["share"], "centre", "radius")
    plant = stems["plant"][stem]
    # Players stand at the foot.
    fine = 0.4 + 1.3 * (centre[:, 2] / trees.table["height"][plant]).clip(0, 1)
    rings |= {"plant": plant, "radius": radius, "swell": rings.get("swell", np.zeros(len(stem)))}
    rings["flare"] = np.zeros(len(stem))
    if level.parent is None:
        above = rings["share"] * stems["length"][stem] / (FLARE_FALL * girth[stem].clip(1e-9))
        is_main = stems["fork_of"][stem] < 0
        # Under the ground it spreads only a little further.
        rings["flare"] = trees.table["flare"][plant] * np.exp(-np.maximum(above, -0.25)) * is_main
        rings["opens"] &= ~is_main | (rings["share"] < 0)
    thinnest = np.where((stems["fork_of"] < 0) & (level.parent is None), _ALWAYS, girth / _THINNEST)
    return rings | {"fine": fine, "worth": np.minimum(rings["worth"] / fine, thinnest[stem])}


def _errors(stems: Stems) -> Array:
    """(n, rings) metres by which a stem would be out without each ring, were it halved and halved again."""
    shape = np.concatenate([stems.rings["centre"], stems.rings["radius"][..., None] * 2], axis=2)
    count = stems.segments
    errors, span = np.zeros(shape.shape[:2], np.float32), 1
    while span < count:
        middle = np.arange(span, count, 2 * span)
        before, after = middle - span, np.minimum(middle + span, count)
        past = (span / (after - before)).astype(np.float32)[:, None]
        own = vectors.lengths(shape[:, middle] - shape[:, before] * (1 - past) - shape[:, after] * past)
        if span > 1:
            finer = np.maximum(
                errors[:, middle - span // 2], errors[:, np.minimum(middle + span // 2, count)]
            )
            own = np.maximum(own, finer)
        errors[:, middle], span = own, span * 2
    return errors


def _collars(stems: Stems, parent: Stems, girth: Array) -> list[Table]:
    """A swollen ring where each stem comes through its parent's skin, and a plain one beyond."""
    rows = np.flatnonzero(stems["fork_of"] < 0)
    axis, around = parent.at(stems["parent"][rows], stems["seat"][rows], "tangent", "radius")
    sine = vectors.lengths(vectors.cross(axis, stems.rings["tangent"][rows, 0])).clip(0.45)
    girth, length = girth[rows], stems["length"][rows]
    skin, beyond = 0.8 * around / sine / length, (around / sine + 2.2 * girth) / length
    swell = np.minimum(_SWELL, 0.92 * around / girth.clip(1e-9)).clip(1) - 1
    fits = beyond < 0.9 * stems["stop"][rows]
    collar = {"stem": rows, "worth": girth * 0.16}
    return [
        tables.take({**collar, "share": skin, "swell": swell + 1e-6}, fits),
        tables.take({**collar, "share": beyond}, fits),
    ]


def _feet(trees: Trees, stems: Stems, girth: Array) -> list[Table]:
    """The rings of each trunk's flare, and one under the ground."""
    rows = np.flatnonzero(stems["fork_of"] < 0)
    girth, length, flare = girth[rows], stems["length"][rows], trees.table["flare"][stems["plant"][rows]]
    widest = girth * (1 + flare * np.exp(0.25) * (1 + LOBE_DEPTH))
    lean = np.arccos(stems.rings["tangent"][rows, 0, 2].clip(-1, 1))
    aside = vectors.lengths(stems.rings["centre"][rows, 0, :2]).clip(0, 2 * girth)
    depth = (widest + aside) * np.tan(np.minimum(_SLOPE + lean, np.radians(78))) * 1.1
    shares = np.outer(girth / length, _FOOT)
    worth = np.outer(girth * flare, _FOOT_WORTH) / _BEND
    fits = shares < 0.9 * stems["stop"][rows, None]
    return [
        {"stem": rows, "share": -depth / length, "worth": girth * 0 + _ALWAYS, "opens": girth > -1},
        {"stem": np.repeat(rows, len(_FOOT))[fits.reshape(-1)], "share": shares[fits], "worth": worth[fits]},
    ]


def sides(rings: Table, tolerances: Array) -> Array:
    """How many each ring has at its own tolerance: none where it closes its stem, and -1 where it is left out."""
    # The lobes of a flare need more than a circle does.
    radius = rings["radius"] * (1 + 5 * rings["flare"])
    needed = np.rint(np.pi * np.sqrt(radius / (2 * tolerances * rings["fine"]))).clip(3, _MOST_SIDES)
    return np.where(rings["worth"] > tolerances, needed.astype(np.int32) * ~rings["closes"], -1)


def triangle_counts(levels: Sequence[Table], tolerances: Array) -> Array:
    """Those of each tree's wood. A ring shares its sides with the band before it and with the one after."""
    total = np.zeros(len(tolerances))
    for rings in levels:
        each = sides(rings, tolerances[rings["plant"]]).clip(0) * (2 - rings["opens"])
        total += np.bincount(rings["plant"], each, len(total))
    return total


def fitted_tolerances(levels: Sequence[Table], finest: Array, budgets: Array) -> Array:
    """For each tree, the least tolerance from its `finest` up that meets its budget, or else comes nearest."""
    over = triangle_counts(levels, finest) > budgets
    low, high = np.zeros(len(finest)), np.where(over, 10.0, 0)  # in octaves
    for _ in range(8 if over.any() else 0):
        middle = (low + high) / 2
        over = triangle_counts(levels, finest * 2**middle) > budgets
        low, high = np.where(over, middle, low), np.where(over, high, middle)
    return np.asarray(finest * 2**high)
