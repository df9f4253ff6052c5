"""Hanging twigs on stems: where each spray is, which way it points, and which twig it shows."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from plants.geometry import hashing, tables, vectors
from plants.geometry.tables import Array, Table
from plants.graph.context import Context
from plants.trees.clipping import skin_sprays
from plants.trees.envelope import Room
from plants.trees.settings import FoliageSettings
from plants.trees.shade import Shade
from plants.trees.sprouting import sprout, tipped
from plants.trees.stems import Stems
from plants.trees.twigs import TwigSet, measures, twig_set, twig_sets

_UP = np.array([0, 0, 1], np.float32)
_AT_THE_TIP = 0.3  # of its angle: the last spray carries its stem on


@dataclass(frozen=True, eq=False)
class Sprays:
    """The twigs of one Foliage node on one level."""

    foliage: FoliageSettings
    # Its `position`, unit `direction` and `face`, `scale`, `length` and `droop`; its `middle` and leaf `area`; the
    # centres of its `clump` and `crown`, with the crown's `stretch`; and its `twig`, counted through all the `sets`.
    table: Table
    sets: list[TwigSet]

    def __len__(self) -> int:
        return tables.rows(self.table)

    def subset(self, kept: Array, parents: Array) -> Sprays:
        """Only those of a mask, with new numbers for their parents."""
        table = self.table if kept.all() else tables.take(self.table, kept)
        return replace(self, table={**table, "parent": parents[table["parent"]]})


def place_sprays(
    foliage: FoliageSettings, context: Context, stems: Stems, limbs: Array, trees: Table, room: Room
) -> Sprays:
    """`limbs` has a number for each stem, which those that make one clump of foliage share."""
    if not context.sources():
        context.warn("it has no twig to show. Add a Branch with leaves, or a leafy Part, under it.")
    count, buds = tables.rows(trees), sprout(foliage, context, stems)
    is_dead = buds["vigour"] < 1 - buds["health"]
    buds["health"] = foliage.health.over(buds) * ~is_dead
    # Where things go is measured in high summer, so that neither season nor health moves them.
    summer = measures([twig_set(foliage, context, 0.5, 1.0)])
    variant = (hashing.hashed("variant", buds["id"]) % np.uint64(foliage.variants)).astype(np.intp)
    # A sapling's twigs are shorter.
    scale = foliage.scale.over(buds) * np.minimum(trees["scale"], 1)[buds["plant"]] ** 0.45
    length = (scale * summer["length"][variant]).astype(np.float32)
    degrees = foliage.angle.over(buds) + foliage.end_angle.over(buds) * buds["along"]
    is_last = (buds["index"] == buds["count"] - 1) & (foliage.end.over(buds) > 0.98)
    direction = tipped(buds, degrees * np.where(is_last, _AT_THE_TIP, 1))
    hang = foliage.hang.over(buds).astype(np.float32)[:, None]
    droop = np.radians(foliage.droop.over(buds)).astype(np.float32)
    direction = vectors.unit(direction * (1 - hang) - _UP * hang, -_UP)
    chord = vectors.unit(direction - _UP * np.tan(droop.clip(-2.6, 2.6) / 2)[:, None], -_UP)
    table = {
        **{name: buds[name] for name in ("id", "plant", "parent", "seat", "age", "health", "season", "sway")},
        "direction": direction if foliage.segments > 1 else chord,
        "droop": droop * (foliage.segments > 1),
        "scale": scale,
        "length": length,
        "variant": variant,
        "area": scale**2 * summer["cover"][variant],
        "limb": limbs[buds["parent"]],
        "bough": stems["id"][buds["parent"]],
        **{
            name: getattr(foliage, name).over(buds)
            for name in ("face_out", "roll", "tint", "flex", "pruning")
        },
    }
    table |= _inside(room, buds, chord, length)
    table = tables.take(table, length > 0)
    if room.mesh is not None and tables.rows(table):
        table = tables.concatenate([table, skin_sprays(table, foliage.fill.over(trees), room, context)])
    light = Shade(table["middle"], table["plant"], table["area"], count).light(
        table["middle"], table["plant"]
    )
    table["light"] = light
    table = tables.take(table, light >= table["pruning"] * (0.5 + hashing.uniform("shade", table["id"])))
    table |= _centres(table, count)
    sets, numbers = twig_sets(foliage, context, table["season"], table["health"])
    twig = numbers * foliage.variants + table["variant"]
    area = table["scale"] ** 2 * measures(sets)["cover"][twig] if sets else table["area"]
    return Sprays(foliage, table | {"face": _faces(table), "twig": twig, "area": area}, sets)


def _inside(room: Room, buds: Table, chord: Array, length: Array) -> dict[str, Array]:
    """The `position` and `middle` of each, drawn back until its tip is within the room, or as near as it can be."""
    tips = buds["position"] + chord * length[:, None]
    past = room.beyond(tips[:, None], buds["plant"], np.abs(buds["bulge"]) + 1)[:, 0]
    past = np.maximum(past, (room.floor[buds["plant"]] - tips[:, 2]) * (chord[:, 2] < 0))
    position = buds["position"] - chord * past.clip(0, 0.85 * length).astype(np.float32)[:, None]
    return {"position": position, "middle": position + chord * (np.float32(0.55) * length)[:, None]}


def _means(groups: Array, values: Array, count: int = 0) -> Array:
    """The mean of (n, 3) values in each row's group."""
    total = np.bincount(groups, minlength=count).clip(1)
    means = np.column_stack([np.bincount(groups, axis, count) / total for axis in values.T])
    return means.astype(np.float32).take(groups, axis=0)


def _centres(table: Table, count: int) -> dict[str, Array]:
    middle, plants = table["middle"], table["plant"]
    crown = _means(plants, middle, count)
    spread = _means(plants, (middle - crown) ** 2, count) + np.float32(1e-6)
    stretch = (2 * spread[:, 2] / (spread[:, 0] + spread[:, 1])).clip(0.3, 6)
    return {"crown": crown, "stretch": stretch, "clump": _means(table["limb"], middle)}


def _faces(table: Table) -> Array:
    """The unit way that each one's upper face looks."""
    direction, out = table["direction"], (table["middle"] - table["crown"]) * np.array([1, 1, 0], np.float32)
    share = table["face_out"].astype(np.float32)[:, None]
    out = vectors.unit(out, (1, 0, 0))
    wanted = out * share + _UP * (1 - share) + 8 * table.get("skin", np.float32(0))
    x = vectors.unit(vectors.cross(wanted, direction), vectors.cross(out, _UP))
    roll = np.radians(table["roll"]).astype(np.float32)[:, None]
    return np.asarray(vectors.unit(vectors.cross(direction, x)) * np.cos(roll) + x * np.sin(roll))
