"""A section carried along a path."""

from dataclasses import replace

import numpy as np

from plants.geometry import tables, vectors
from plants.geometry.model import Geometry
from plants.geometry.precision import stored_positions
from plants.geometry.tables import Array
from plants.modelling import lines
from plants.modelling.attributes import inherited_columns
from plants.modelling.frames import line_frames
from plants.modelling.skin import Rings, skin

_LONGEST_MITRE = 3.0  # times the section's size; a sharper corner is left a little thin


def triangles_for(paths: Geometry, sections: Geometry) -> float:
    """About how many triangles `sweep` would make."""
    count = max(paths.plants.max(initial=0), sections.plants.max(initial=0)) + 1
    rings, rims = (np.bincount(g.plants[g.lines.indices], minlength=count) for g in (paths, sections))
    return 2 * float(rings.astype(float) @ rims)


def sweep(
    paths: Geometry,
    sections: Geometry,
    scale: Array,
    twist: Array | float = 0.0,
    *,
    caps: bool = True,
    upright: bool = False,
    metric_uv: bool = False,
) -> Geometry:
    """Each section, drawn in X and Y, along each path of the same plant. Every segment must have a length.

    `scale`, and `twist` in radians, have a value for each corner of the paths. U runs round the
    section and V along the path: from 0 to 1, or in metres.
    """
    sections = _counter_clockwise(sections)
    path, section = _pairs(paths.plants[paths.lines.firsts], sections.plants[sections.lines.firsts])
    if not len(path):
        return Geometry()
    rings = Rings(paths.lines.sizes[path], sections.lines.sizes[section])
    row = paths.lines.offsets[path][rings.surface] + rings.ring
    column = sections.lines.offsets[section][rings.surface] + rings.place
    points = {
        **tables.take(inherited_columns(sections.points), sections.lines.indices[column]),
        **tables.take(inherited_columns(paths.points), paths.lines.indices[row]),
    }
    outline = sections.positions[sections.lines.indices[column], :2] * scale[row, None]
    left, up = _mitred_axes(paths, upright, twist)
    positions = points["position"] + left[row] * outline[:, :1] + up[row] * outline[:, 1:]
    across, along = lines.arc_lengths(sections), lines.arc_lengths(paths)
    uv = np.column_stack(
        [measured[0 if metric_uv else 1][at] for measured, at in ((across, column), (along, row))]
    )
    share = along[1][row].astype(np.float32)
    return skin(
        rings,
        {**points, "position": stored_positions(positions), "along": share, "_ring": 1 + share},
        uv,
        closed=lines.is_closed(sections.lines)[section],
        looped=lines.is_closed(paths.lines)[path],
        pinched=scale[row] == 0,
        caps=(outline if metric_uv else uv) if caps else None,
    )


def _counter_clockwise(sections: Geometry) -> Geometry:
    chains = sections.lines
    x, y = sections.positions[chains.indices, :2].T.astype(float)
    after = chains.following
    area = np.bincount(chains.owners, x * y[after] - y * x[after], len(chains))
    backwards = (area < 0) & lines.is_closed(chains)
    return replace(sections, lines=lines.reverse(chains, backwards)) if backwards.any() else sections


def _pairs(first: Array, second: Array) -> tuple[Array, Array]:
    """The row numbers of every pair of equal values, one from each array."""
    order = np.argsort(second, kind="stable")
    start, end = (np.searchsorted(second[order], first, side) for side in ("left", "right"))
    return np.repeat(np.arange(len(first)), end - start), order[tables.runs(start, end - start)]


def _mitred_axes(paths: Geometry, upright: bool, twist: Array | float) -> tuple[Array, Array]:
    """The section's two axes, stretched across each corner so that the tube keeps its thickness."""
    ahead, left, up, leaving = line_frames(paths, upright, twist)
    cos = vectors.dot(ahead, leaving)[:, None]
    inward = vectors.unit(leaving - ahead * cos, 0)
    stretch = inward * (1 / np.maximum(cos, 1 / _LONGEST_MITRE) - 1)
    return left + stretch * vectors.dot(left, inward)[:, None], up + stretch * vectors.dot(up, inward)[
        :, None
    ]
