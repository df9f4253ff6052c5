"""The mesh of one level's wood."""

import numpy as np

from plants.geometry import hashing, tables, vectors
from plants.geometry.colour import from_hex, to_linear
from plants.geometry.model import Chains, Geometry
from plants.geometry.tables import Array, Table
from plants.trees.budget import Plan
from plants.trees.cuts import limb_numbers
from plants.trees.rings import FLARE_FALL, LOBE_DEPTH
from plants.trees.stems import Stems
from plants.trees.tree import Level, Trees
from plants.trees.tubes import tube_triangles

_BLEND = 0.65  # how far the normals of a collar turn to its parent's
_SPLINTERS = 1.1  # radii by which the rim of a break is torn
_TWIG = (0.0012, 0.0055)  # of a tree's height: the radii between which wood takes the twigs' tint
_DEAD = np.array([0.8, 0.82, 0.85], np.float32)


def mesh_wood(trees: Trees, level: Level, plan: Plan) -> Geometry:
    """Its `plant` column holds each point's stem."""
    stems, rings = level.stems, plan.rings[level]
    if not tables.rows(rings):
        return Geometry()
    stem, sides = rings["stem"], rings["sides"]
    centres, sway = np.hsplit(_axis(level, plan), [3])
    x, y, z = stems.axes(stem, rings["share"])
    radii = (rings["radius"] * (1 + rings["swell"]) * ~rings["closes"]).astype(np.float32)
    repeats, offsets, rises = _bark_coordinates(level, rings)
    colours = _colours(trees, level, rings, centres)

    def spread(column: Array) -> Array:
        return np.repeat(column, sides + 1, axis=0)

    turns = tables.runs(np.zeros_like(sides), sides + 1).astype(np.float32)
    turns = (turns + spread(rings["closes"] * np.float32(0.5))) * spread(1 / sides.clip(1).astype(np.float32))
    angles = (turns % 1) * np.float32(2 * np.pi)
    normals = spread(x) * np.cos(angles)[:, None] + spread(y) * np.sin(angles)[:, None]
    points = {
        "position": spread(centres) + normals * spread(radii)[:, None],
        "normal": normals,
        "uv": np.stack([turns * spread(repeats) + spread(offsets), spread(rises)], axis=1),
        "colour": spread(colours),
        "plant": spread(stem.astype(np.int32)),
        "wind": spread(trees.bend_weights(centres[:, 2], rings["plant"])),
        "_sway": spread(sway),
    }
    ring_of = spread(np.arange(len(stem), dtype=np.int32))
    if level.parent is None:
        _flare(trees, stems, rings, points, ring_of, angles, z)
    else:
        _blend_joins(stems, level.parent.stems, rings, points, ring_of)
    _cap_ends(stems, rings, points, ring_of, angles, z)
    triangles, upper = tube_triangles(sides, rings["opens"])
    faces = {"_limb": limb_numbers(level.salt, stems["id"])[stem].take(upper)}
    return Geometry(points, Chains.of(triangles), face_data=faces).with_material(level.bark.material)


def _on_drawn_axis(rings: Table, drawn: Array, rows: Array, shares: Array, otherwise: Array) -> Array:
    """The `drawn` values of the rings, at places between them. A mesh cuts corners that its skeleton has."""
    keys, wanted = rings["stem"] * 4.0 + rings["share"].clip(-2), rows * 4.0 + shares
    after = np.searchsorted(keys, wanted, "right").clip(1, len(keys) - 1)
    is_drawn = (rings["stem"][after] == rows) & (rings["stem"][after - 1] == rows)
    past = (wanted - keys[after - 1]) / (keys[after] - keys[after - 1]).clip(1e-9)
    found = drawn[after - 1] + (drawn[after] - drawn[after - 1]) * past[:, None]
    return np.where(is_drawn[:, None], found, otherwise)


def _axis(level: Level, plan: Plan) -> Array:
    """(rings, 5) the centre and the sway of each. A stem starts in the very middle of what it grows from."""

    def measure() -> Array:
        stems, rings = level.stems, plan.rings[level]
        stem, share = rings["stem"], rings["share"]
        axis, opening = np.hstack(stems.at(stem, share, "centre", "sway")), np.flatnonzero(rings["opens"])
        tiers = stems["tier"][stem[opening]]
        rows = opening[tiers == 0]
        if level.parent is None:
            under = share[rows] * stems["length"][stem[rows]]
            axis[rows, :3] += stems.rings["tangent"][stem[rows], 0] * under[:, None]
        elif tables.rows(held := plan.rings[level.parent]):
            parents, seats = stems["parent"][stem[rows]], stems["seat"][stem[rows]]
            axis[rows] = _on_drawn_axis(held, _axis(level.parent, plan), parents, seats, axis[rows])
        for tier in range(1, tiers.max() + 1):
            rows = opening[tiers == tier]
            axis[rows] = _on_drawn_axis(rings, axis, stems["fork_of"][stem[rows]], share[rows], axis[rows])
        return axis

    return plan.memo.get(level, measure)


def _bark_coordinates(level: Level, rings: Table) -> tuple[Array, Array, Array]:
    """For each ring: the whole repeats round it, the U of its seam, and its V.

    V advances by length over girth, so texels stay square as a stem narrows.
    """
    stems, stem, painter = level.stems, rings["stem"], level.bark.settings
    girths = 2 * np.pi * stems.at(np.arange(len(stems)), stems.begin, "radius")[0]
    repeats = np.rint(girths * 0.85 / painter.bark_size).clip(1)[stem]
    radii = rings["radius"] * (1 + rings["swell"] + rings["flare"] / 2)
    radii = np.maximum((radii + np.roll(radii, 1)) / 2, 1e-9)
    lengths = np.diff(rings["share"], prepend=0) * stems["length"][stem] + rings["closes"] * rings["radius"]
    steps = np.where(rings["opens"], 0, lengths * repeats / (2 * np.pi * radii * level.bark.aspect))
    total = np.cumsum(steps)
    rises = total - total[np.flatnonzero(rings["opens"])][np.cumsum(rings["opens"]) - 1]
    offsets, starts = (hashing.uniform(label, stems["id"])[stem] for label in ("bark u", "bark v"))
    return repeats.astype(np.float32), offsets.astype(np.float32), (rises + starts).astype(np.float32)


def _colours(trees: Trees, level: Level, rings: Table, centres: Array) -> Array:
    """(rings, 3) linear multipliers: the tints, and the crown's shade."""
    painter, stems, heights = level.bark.settings, level.stems, trees.table["height"][rings["plant"]]
    colours = np.repeat(trees.brightness(centres, rings["plant"])[:, None] ** 0.7, 3, axis=1)
    low = vectors.smoothstep(max(painter.foot_reach, 1e-6), 0.4 * painter.foot_reach, centres[:, 2] / heights)
    thin = vectors.smoothstep(_TWIG[1], _TWIG[0], rings["radius"] / heights)
    dead = (stems["is_stub"] | (stems["vigour"] < 1 - stems["health"]))[rings["stem"]]
    tints = (to_linear(from_hex(painter.foot_tint)), to_linear(from_hex(painter.twig_tint)), _DEAD)
    for tint, share in zip(tints, (low * (painter.foot_reach > 0), thin, dead), strict=True):
        colours *= 1 + (tint - 1).astype(np.float32) * share.astype(np.float32)[:, None]
    return colours.astype(np.float32)


def _flare(
    trees: Trees, stems: Stems, rings: Table, points: Table, ring_of: Array, angles: Array, axes: Array
) -> None:
    """Widens each foot into roots of unequal size and spacing."""
    rows = np.flatnonzero(((rings["flare"] > 0.01) & ~rings["closes"])[ring_of])
    ring, angle = ring_of[rows], angles[rows]
    ids, lobes = stems["id"][rings["stem"][ring]], trees.table["lobes"][rings["plant"][ring]]
    first, second, third = (hashing.uniform("lobes", number, ids) * 2 * np.pi for number in range(3))

    def ridges(turn: Array) -> Array:
        crest = (0.5 + 0.5 * np.cos(lobes * (turn + 0.25 * np.sin(turn + first)) + second)) ** 1.5
        return np.asarray(1 + LOBE_DEPTH * (lobes > 0) * (crest * (1.7 + 0.3 * np.sin(2 * turn + third)) - 1))

    flare, ridge = rings["flare"][ring], ridges(angle)
    out, axis, wider = points["normal"][rows], axes[ring], 1 + flare * ridge
    points["position"][rows] += out * (rings["radius"][ring] * (wider - 1))[:, None]
    sideways = flare * (ridges(angle + 0.06) - ridges(angle - 0.06)) / 0.12 / wider
    upwards = flare * ridge / FLARE_FALL * (rings["share"][ring] >= 0)
    turned = out - vectors.cross(axis, out) * sideways[:, None] + axis * upwards[:, None]
    points["normal"][rows] = vectors.unit(turned)
    # Little sky reaches the clefts between the roots.
    points["colour"][rows] *= (1 - 0.6 * np.minimum(flare * 1.5, 1) * (1 - ridge).clip(0))[:, None]


def _blend_joins(stems: Stems, parent: Stems, rings: Table, points: Table, ring_of: Array) -> None:
    """Turns the normals of each collar to those of the parent's skin, so that no crease shows."""
    rows = np.flatnonzero((rings["swell"] > 0)[ring_of])
    stem = rings["stem"][ring_of[rows]]
    centre, axis = parent.at(stems["parent"][stem], stems["seat"][stem], "centre", "tangent")
    offsets = points["position"][rows] - centre
    skin = vectors.unit(offsets - axis * vectors.dot(offsets, axis)[:, None])
    points["normal"][rows] = vectors.unit(points["normal"][rows] * (1 - _BLEND) + skin * _BLEND, skin)


def _cap_ends(stems: Stems, rings: Table, points: Table, ring_of: Array, angles: Array, axes: Array) -> None:
    """A tip points along its stem. The rim of a break is torn, round a dark hollow; that of a cut is flat."""
    tips = np.flatnonzero(rings["closes"][ring_of])
    ring = ring_of[tips]
    points["normal"][tips] = axes[ring]
    is_broken = (stems["stop"] < stems["reach"])[rings["stem"]]
    points["position"][tips] += (
        axes[ring] * (rings["radius"][ring] * np.where(is_broken[ring], 0, 0.6))[:, None]
    )
    points["colour"][tips[is_broken[ring] & ~stems["is_cut"][rings["stem"][ring]]]] *= 0.3
    is_rim = np.roll(rings["closes"], -1) & is_broken & ~stems["is_cut"][rings["stem"]]
    rows = np.flatnonzero(is_rim[ring_of])
    ring, angle = ring_of[rows], angles[rows]
    ids = stems["id"][rings["stem"][ring]]
    slant = 0.5 + 0.5 * np.cos(angle + hashing.uniform("slant", ids) * 2 * np.pi)
    torn = slant * (0.6 + 1.6 * hashing.uniform("torn", ids, (angle * 20).astype(np.intp)) ** 2)
    points["position"][rows] += axes[ring] * (torn * _SPLINTERS * rings["radius"][ring])[:, None]
