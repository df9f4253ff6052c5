"""Polygons of few corners round what a card shows. A twig's has a midrib along x = 0. Points are x and z, in metres."""

from itertools import pairwise

import numpy as np

from plants.geometry.tables import Array

_SIDES = (-1, 1)
_CORNERS = np.array([(0, 0), (0, 1), (1, 0), (1, 1)], bool)
_TRIES = 12  # places tried for each end of a kite, and widths for each edge point
_HEIGHTS = 5  # and heights for each edge point
_OVERSHOOT = 0.03  # of its length, by which a finer outline's ends clear the twig
_SLIM = 1e-3  # of its length: the least width of a side, so that no triangle is without area


def bands_around(points: Array, height: float, margin: float) -> Array:
    """(n, 4, 2) corners of a rectangle round the (m, 2) points in each band of z, with a margin."""
    points = points[np.argsort(points[:, 1])]
    starts = np.flatnonzero(np.diff(np.floor(points[:, 1] / height), prepend=-np.inf))
    low, high = np.minimum.reduceat(points, starts) - margin, np.maximum.reduceat(points, starts) + margin
    return np.where(_CORNERS, high[:, None], low[:, None])


def kite_around(bands: Array, low: Array, high: Array) -> Array:
    """(4, 2) base, tip, and the -x and +x corners of the least kite round some bands, within a box."""
    points = bands.reshape(-1, 2)
    bottom, top = points[:, 1].min(), points[:, 1].max()
    shares = np.linspace(0, 1, _TRIES + 1)[1:] ** 2
    bases, tips = bottom + (low[1] - bottom) * shares, top + (high[1] - top) * shares
    lengths, corners, excess = tips - bases[:, None], [], 0
    for side, room in zip(_SIDES, (-low[0], high[0]), strict=True):
        out = np.maximum(side * points[:, 0], _SLIM * (top - bottom))
        # How far up each edge goes for each metre outwards.
        rising = ((points[:, 1] - bases[:, None]) / out).min(axis=1)[:, None]
        falling = ((tips[:, None] - points[:, 1]) / out).min(axis=1)
        reach = lengths / (rising + falling)
        corners.append(np.stack([side * reach, bases[:, None] + reach * rising], axis=-1))
        excess = excess + (reach - room).clip(0)
    widths = (corners[1] - corners[0])[..., 0]
    # Its area, times its longer side, since that sets the size of a texel.
    cost = widths * lengths * np.maximum(widths, lengths)
    base, tip = np.unravel_index(np.lexsort((cost.ravel(), np.ravel(excess)))[0], cost.shape)
    return np.array([(0, bases[base]), (0, tips[tip]), *(own[base, tip] for own in corners)]).clip(low, high)


def outline_around(bands: Array, low: Array, high: Array, segments: int) -> tuple[Array, Array]:
    """The corners of an outline round some bands and within a box, and its triangles, which face +Y.

    The corners are the midrib's `segments` + 1, then `segments` on the -x side and on the +x side, from the base.
    """
    if segments == 1:
        corners = kite_around(bands, low, high)
    else:
        bottom, top = bands[..., 1].min(), bands[..., 1].max()
        ends = np.clip(
            np.array([bottom, top]) + np.array([-1, 1]) * _OVERSHOOT * (top - bottom), low[1], high[1]
        )
        midrib = np.linspace(ends[0], ends[1], segments + 1)
        sides = [
            _edge_points(bands * (side, 1), midrib, room) * (side, 1)
            for side, room in zip(_SIDES, (-low[0], high[0]), strict=True)
        ]
        corners = np.concatenate([np.column_stack([np.zeros_like(midrib), midrib]), *sides])
    rib, edge = np.arange(segments), np.arange(segments) + segments + 1
    left = np.concatenate([np.column_stack([rib, edge, rib + 1]), np.column_stack([rib, edge - 1, edge])[1:]])
    return corners, np.concatenate([left, np.where(left > segments, left + segments, left)[:, ::-1]])


def strip_around(bands: Array, low: Array, high: Array, segments: int) -> tuple[Array, Array]:
    """The least trapezoid round some bands and within a box, in `segments` rows of two triangles that face +Y."""
    x, z = bands.reshape(-1, 2).clip(low, high).T
    up, edges = (z - z.min()) / np.ptp(z), []
    for side, room in zip(_SIDES, (-low[0], high[0]), strict=True):
        feet = np.linspace((side * x)[up == 0].max(), room, 2 * _TRIES)
        heads = feet + ((side * x - feet[:, None])[:, up > 0] / up[up > 0]).max(axis=1)
        best = np.lexsort((feet + heads, (heads - room).clip(1e-9)))[0]
        edges.append(side * np.linspace(feet[best], heads[best], segments + 1))
    heights = np.linspace(z.min(), z.max(), segments + 1)
    rows = 2 * np.arange(segments)[:, None, None] + np.array([(0, 2, 1), (1, 2, 3)])
    return np.column_stack([np.column_stack(edges).ravel(), np.repeat(heights, 2)]), rows.reshape(-1, 3)


def fan_around(bands: Array, low: Array, high: Array, sides: int) -> tuple[Array, Array]:
    """The middle of some bands, then the corners of a polygon round them and within a box; and triangles facing +Y.

    `sides` is 4 or 8, so that the box's own sides are among the polygon's.
    """
    points, angles = bands.reshape(-1, 2).clip(low, high), np.arange(sides) * 2 * np.pi / sides
    outward, corner = np.column_stack([np.cos(angles), np.sin(angles)]), np.arange(sides)
    reach, pairs = (points @ outward.T).max(axis=0), np.column_stack([corner, np.roll(corner, -1)])
    corners = np.linalg.solve(outward[pairs], reach[pairs][..., None])[..., 0]
    return np.vstack([corners.mean(axis=0), corners]), np.column_stack([corner * 0, pairs[:, ::-1] + 1])


def _edge_points(bands: Array, midrib: Array, room: float) -> Array:
    """One point beside each step of the midrib, for the least area on the +x side, by Viterbi's method."""
    reach, levels = bands[..., 0].max(axis=1), bands[:, :2, 1]
    order = np.argsort(levels, axis=None)
    x, z = reach[order // 2], levels.ravel()[order]
    least, widest = _SLIM * (midrib[-1] - midrib[0]), max(x.max(), 0)
    # The last width but one clears everything, so there is always a way.
    widths = np.append(np.linspace(0, widest, 2 * _TRIES), widest * 1.15) + least
    stages = [np.array([(0, midrib[0])])]
    for number in range(len(midrib) - 1):
        shares = np.linspace(0.15 * (number > 0), 1 - 0.15 * (number < len(midrib) - 2), _HEIGHTS)
        heights = midrib[number] * (1 - shares) + midrib[number + 1] * shares  # exact at the ends
        tried = np.stack(np.meshgrid(widths.clip(max=max(room, widest)), heights), axis=-1).reshape(-1, 2)
        within = (tried[:, :1] < reach) & (tried[:, 1:] >= levels[:, 0]) & (tried[:, 1:] <= levels[:, 1])
        stages.append(tried[~within.any(axis=1)])
    stages.append(np.array([(0, midrib[-1])]))
    costs, choices = np.zeros(1), []
    for before, after in pairwise(stages):
        near = slice(np.searchsorted(z, before[0, 1]), np.searchsorted(z, after[-1, 1], "right"))
        rises = z[near] - before[:, 1:]
        slopes = np.where(rises >= 0, (x[near] - before[:, :1]) / rises.clip(1e-12), -1e12)
        # For each start, the least slope that clears all points up to each end.
        needed = np.maximum.accumulate(np.hstack([np.full((len(before), 1), -1e12), slopes]), axis=1)
        needed = needed[:, np.searchsorted(z[near], after[:, 1], "right")]
        gain, rise = after[:, 0] - before[:, :1], after[:, 1] - before[:, 1:]
        clear = (gain >= needed * rise) | (rise <= 0)
        totals = costs[:, None] + np.where(clear, (after[:, 0] + before[:, :1]) * rise, np.inf)
        choices.append(totals.argmin(axis=0))
        costs = totals.min(axis=0)
    chosen, path = 0, []
    for stage, choice in zip(stages[-2:0:-1], choices[::-1], strict=False):
        chosen = choice[chosen]
        path.append(stage[chosen])
    return np.array(path[::-1])
