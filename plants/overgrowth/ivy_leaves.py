"""Ivy's leaves. They face outwards with their tips down, and overlap like shingles."""

from dataclasses import replace

import numpy as np

from plants.base.detail import HERO
from plants.geometry import hashing, tables, vectors
from plants.geometry.combine import merge, relabel, repeat
from plants.geometry.model import Geometry
from plants.geometry.noise import noise
from plants.geometry.precision import stored_positions
from plants.geometry.tables import Array, Table
from plants.overgrowth.host import CARRIED
from plants.overgrowth.ivy_looks import GROWN, TURNED, WITHERED, YOUNG, IvyLooks
from plants.overgrowth.ivy_settings import IvySettings
from plants.overgrowth.tips import CLINGING, HANGING

_UP = np.array([0.0, 0.0, 1.0])
_SPACING = 0.46  # leaf lengths between one leaf and the next along a stem
_MOST_ON_A_NODE = 24
_TIP = 4.0  # leaf lengths behind a tip, within which leaves are still growing
_KEPT = {HERO: 1.0, 0: 1.0, 1: 0.42, 2: 0.17}  # the share of leaves at each level
_DRIFT = 5.0  # leaf lengths across a drift of one shade
_FLUTTER = 0.25  # of a leaf's length, at its tip


def place_leaves(ivy: IvySettings, nodes: Table, steps: Array, lengths: Array, level: int) -> Table:
    """Each leaf's `id`, `plant`, `position`, `rotation`, `length`, `look`, `colour` and `flutter`.

    `steps` and `lengths` are the metres between nodes, and along a grown leaf, for each plant.
    """
    on = _sprout(ivy, nodes, steps, lengths, level)
    plants, ids, grown = on["plant"], on["id"], on["grown"]
    side, lift, size = hashing.uniform(ids, np.arange(1, 4)[:, None])
    length = lengths[plants] * (0.5 + 0.5 * grown**0.7) * (0.78 + 0.5 * size)
    is_hanging = on["state"] == HANGING
    outward = _outward(on, ids, is_hanging)
    flat = outward[:, 2].clip(0)
    aside = vectors.unit(np.cross(outward, on["heading"]), (1, 0, 0)) * np.sign(side - 0.5)[:, None]
    spread = np.abs(side - 0.5) * np.where(is_hanging, 0.6, 1.3) * grown
    height = 0.16 + lift * (0.12 + 0.55 * grown * (1 - 0.35 * flat)) * np.where(is_hanging, 0.4, 1)
    # A thick mat billows, or a trunk would seem to wear a sleeve.
    billows = vectors.smoothstep(-0.1, 0.45, on["drift"][:, 0]) * on["crowding"].clip(0, 1) * (1 - flat)
    height = height + 0.9 * billows * lift * ~is_hanging
    stalk = (aside * spread[:, None] + outward * height[:, None]) * length[:, None]
    stray = hashing.signed(ids[:, None], "stray", np.arange(6))
    facing = vectors.unit(outward + 0.42 * _UP + (0.36 + 0.3 * flat[:, None]) * stray[:, :3])
    pointing = -_UP * (1 - np.abs(outward[:, 2:])) * 1.2 + 0.55 * aside + 0.35 * stray[:, 3:]
    pointing = vectors.unit(pointing - facing * vectors.dot(pointing, facing)[:, None], aside)
    widened = length * _KEPT[level] ** -0.44  # leaves overlap, so less than the area is enough
    return {
        **{name: on[name] for name in ("id", "plant", *CARRIED) if name in on},
        "position": on["position"] + stalk - pointing * (0.3 * widened)[:, None],
        "rotation": np.stack([np.cross(facing, pointing), facing, pointing], axis=2),
        "length": widened,
        "look": _looks(ivy, on),
        "colour": _tints(on, lift),
        "flutter": ivy.flutter.per_plant()[plants] * _FLUTTER * length,
    }


def _sprout(ivy: IvySettings, nodes: Table, steps: Array, lengths: Array, level: int) -> Table:
    """Each leaf's node, with its own `id` and `position`, two noises as `drift`, and how `grown` it is, up to 1."""
    each = np.minimum(ivy.leafiness.per_plant() * steps / (_SPACING * lengths), _MOST_ON_A_NODE)[
        nodes["plant"]
    ]
    # Old wood has lost many of its leaves, which lets it show.
    wood = vectors.smoothstep(4, 25, nodes["load"] * steps[nodes["plant"]])
    counts = (each * (1 - 0.65 * wood) + hashing.uniform(nodes["id"], "leaves")).astype(int)
    counts += (nodes["to_tip"] == 0) & (each > 0)
    rows = np.repeat(np.arange(len(counts)), counts * (nodes["parent"] >= 0))
    ranks = tables.rank_within(rows)
    ids = hashing.hashed(nodes["id"][rows], ranks)
    fallen = ivy.sheds.per_plant() * vectors.smoothstep(0.6, 1, ivy.season.per_plant())
    left = (0.3 + 0.7 * ivy.health.per_plant() ** 0.6) * (1 - fallen)
    is_kept = hashing.uniform(ids, "shed") < left[nodes["plant"][rows]]
    is_kept &= hashing.uniform(ids, "level") < _KEPT[level]
    on, ids = tables.take(nodes, rows[is_kept]), ids[is_kept]
    back = hashing.uniform(ids, 0) * ((on["to_tip"] > 0) | (ranks[is_kept] > 0))  # one is on the very tip
    behind = (on["to_tip"] + back) * (steps / (_TIP * lengths))[on["plant"]]
    return on | {
        "drift": noise(on["position"] / (_DRIFT * lengths[on["plant"], None]), channels=2),
        "id": ids,
        "position": on["position"] + (nodes["position"][on["parent"]] - on["position"]) * back[:, None],
        # A shoot that ended in the thick of others has long stopped growing.
        "grown": (behind + 0.45 * on["crowding"]).clip(0, 1),
    }


def _looks(ivy: IvySettings, on: Table) -> Array:
    def by_shoot(key: str) -> Array:
        """About even from 0 to 1, and alike along a shoot, so that leaves turn in drifts."""
        chance = 0.55 * hashing.uniform(on["id"], key) + 0.45 * hashing.uniform(on["shoot"], key)
        return vectors.smoothstep(0, 1, chance)

    health, season, autumn = (each.per_plant()[on["plant"]] for each in (ivy.health, ivy.season, ivy.autumn))
    spring = np.maximum(0, 1 - 2 * season)
    conditions = [
        by_shoot("withers") < 1 - health,
        by_shoot("turns") < autumn * vectors.smoothstep(0.5, 1, season),
        on["grown"] + 0.7 * hashing.uniform(on["id"], "young") < 0.55 + 0.75 * spring,
    ]
    return np.select(conditions, [WITHERED, TURNED, YOUNG], GROWN)


def _tints(on: Table, lift: Array) -> Array:
    """(n, 3) linear multipliers. The lower a leaf lies in a mat on a wall, the less light reaches it."""
    shade, coolness = hashing.uniform(on["id"], np.arange(4, 6)[:, None])
    drift = vectors.smoothstep(-0.35, 0.35, on["drift"])
    buried = (1 - lift) * np.where(on["state"] == CLINGING, 0.42, 0.25)
    dark = (buried + 0.24 * (1 - drift[:, 0])) * on["grown"] + 0.2 * shade
    return np.asarray((1 - dark[:, None]) * (1 - np.outer(coolness + drift[:, 1], (0.19, 0.04, 0.0))))


def _outward(on: Table, ids: Array, is_hanging: Array) -> Array:
    """Away from the support. A strand that hangs clear of everything has leaves all round."""
    turn = hashing.uniform(ids, "round") * 2 * np.pi
    level = np.column_stack([np.cos(turn), np.sin(turn), np.zeros(len(turn))])
    return np.where(is_hanging[:, None], vectors.unit(on["normal"] * (1, 1, 0) + 0.6 * level), on["normal"])


def mesh_leaves(leaves: Table, looks: IvyLooks) -> Geometry:
    numbers = (hashing.uniform(leaves["id"], "card") * len(looks.cards)).astype(int)
    pieces = []
    for number in np.unique(numbers):
        card, own = looks.cards[number], tables.take(leaves, numbers == number)
        turned = own["rotation"].transpose(0, 2, 1)
        positions = own["position"][:, None] + card.positions @ turned * own["length"][:, None, None]
        columns = {
            name: np.repeat(own[name], len(card), axis=0) for name in (*CARRIED, "colour") if name in own
        }
        columns["normal"] = (card.points["normal"] @ turned).reshape(-1, 3)
        columns["_flutter"] = np.outer(own["flutter"], card.positions[:, 2].clip(0, 1)).reshape(-1)
        used, look = np.unique(own["look"], return_inverse=True)
        copies = relabel(repeat(card, np.arange(len(look))), own["plant"]).with_points(
            position=stored_positions(positions.reshape(-1, 3)),
            **{name: column.astype(np.float32) for name, column in columns.items()},
        )
        copies = copies.with_faces(material=np.repeat(look.astype(np.int32), len(card.faces)))
        pieces.append(replace(copies, materials=tuple(looks.leaf(number, int(each)) for each in used)))
    return merge(pieces)
