"""Vines as stems: tubes where they are old and woody, and ribbons where they are thin."""

import numpy as np

from plants.base.detail import HERO
from plants.geometry import tables, vectors
from plants.geometry.model import Geometry
from plants.geometry.precision import stored_positions
from plants.geometry.tables import Array, Table
from plants.modelling.skin import Rings, skin
from plants.overgrowth.host import CARRIED

_THINNEST = 0.045  # of a step: the radius at a tip
_PER_METRE = 0.0036  # metres of radius for the root of each metre that a stem carries
_SHARP = 0.9  # where the cosine between one normal and the next is less, a stem is rounding an edge
# For each level: the steps in a segment, the fewest nodes that a shoot must carry to be drawn, and to be a
# tube, and a tube's sides.
_LEVELS = {HERO: (1, 0, 0, 6), 0: (2, 3, 45, 3), 1: (3, 16, 250, 3), 2: (6, 60, np.inf, 3)}


def stem_radii(nodes: Table, steps: Array, thickness: Array) -> Array:
    """By the pipe rule: a stem's section is the sum of those that it feeds."""
    step = steps[nodes["plant"]]
    return np.asarray(
        np.hypot(_THINNEST * step, _PER_METRE * (nodes["load"] * step) ** 0.5) * thickness[nodes["plant"]]
    )


def mesh_stems(nodes: Table, steps: Array, thickness: Array, level: int) -> Geometry:
    stride, fewest, woody, sides = _LEVELS[level]
    rows, sizes = _paths(nodes, stride, fewest)
    if not len(sizes):
        return Geometry()
    starts = tables.offsets_of(sizes)
    first, last = starts[:-1], starts[1:] - 1
    radii = stem_radii(nodes, steps, thickness)[rows]
    radii[first] = np.minimum(radii[first], 1.2 * radii[first + 1])  # a fork starts inside its parent
    normal = nodes["normal"][rows]
    centres = nodes["position"][rows] + normal * (0.9 * radii + 0.08 * steps[nodes["plant"][rows]])[:, None]
    is_root = nodes["parent"][rows] < 0
    centres[is_root] -= np.outer(
        steps[nodes["plant"][rows[is_root]]] * (1 - normal[is_root, 2].clip(0)) * 1.2, (0, 0, 1)
    )
    before, after = np.arange(len(rows)) - 1, np.arange(len(rows)) + 1
    before[first], after[last] = first, last
    ahead = vectors.unit(centres[after] - centres[before], nodes["heading"][rows])
    left = vectors.unit(np.cross(normal, ahead), (1, 0, 0))
    up = np.cross(ahead, left)
    is_tube = nodes["load"][rows[first + 1]] >= woody
    rings = Rings(sizes, np.where(is_tube, sides + 1, 2))
    row, tube = starts[rings.surface] + rings.ring, is_tube[rings.surface]
    angle = np.where(tube, (rings.place / sides + 0.25) * 2 * np.pi, rings.place * np.pi)
    out = left[row] * np.cos(angle)[:, None] + up[row] * np.sin(angle)[:, None]
    points = {
        **{name: nodes[name][rows[row]].astype(np.float32) for name in CARRIED if name in nodes},
        "position": stored_positions(centres[row] + out * radii[row, None]),
        "normal": vectors.unit(out + up[row] * ~tube[:, None] * 1.5).astype(np.float32),
        "plant": nodes["plant"][rows[row]].astype(np.int32),
    }
    # The tile runs from old wood to green shoot.
    youth = 1 / (1 + nodes["load"][rows[row]] / 8)
    uv = np.column_stack([0.5 + 0.45 * np.cos(angle), 0.05 + 0.9 * youth])
    never = np.zeros(len(sizes), bool)
    return skin(rings, points, uv, closed=is_tube, looped=never, pinched=np.zeros(len(row), bool), caps=None)


def _paths(nodes: Table, stride: int, fewest: int) -> tuple[Array, Array]:
    """The nodes of each shoot in turn, from the one that it forks off, and how many each has."""
    grown = np.flatnonzero(nodes["parent"] >= 0)
    shoots = tables.distinct_rows(nodes["plant"][grown], nodes["shoot"][grown])[1]
    order = np.argsort(shoots, kind="stable")
    grown, shoots = grown[order], shoots[order]
    rank, parents = tables.rank_within(shoots), nodes["parent"][grown]
    is_last = np.diff(shoots, append=-1) != 0
    bends = vectors.dot(nodes["normal"][grown], nodes["normal"][parents]) < _SHARP
    is_kept = (rank % stride == stride - 1) | is_last | (bends & ((stride < 3) | (rank % 2 == 0)))
    is_drawn = nodes["load"][grown[rank == 0]] >= fewest
    is_kept &= is_drawn[shoots]
    sizes = np.bincount(shoots[is_kept], minlength=len(is_drawn))[is_drawn]
    rows = np.insert(grown[is_kept], tables.offsets_of(sizes)[:-1], parents[rank == 0][is_drawn])
    return rows, sizes + 1
