"""Growing vines. All tips step together, and no step depends on how many follow, so more age only adds."""

from collections.abc import Callable

import numpy as np

from plants.geometry import hashing, tables, vectors
from plants.geometry.schema import PLANT, Column, Schema
from plants.geometry.tables import Array, Table
from plants.overgrowth.supports import Supports
from plants.overgrowth.tips import (
    CLINGING,
    CREEPING,
    HANGING,
    TIPS,
    VISITED_CELLS,
    Habit,
    along_surface,
    cross_rows,
    step_tips,
)

# A node is where a tip was after one step. Each comes after its parent.
NODES = Schema(
    plant=PLANT,
    id=Column("What its leaves' chances are drawn from.", "hash"),
    shoot=Column("The id of the tip that left it.", "hash"),
    parent=Column("The node before it, or -1 at a root.", "whole"),
    time=Column("The step in which it grew.", "whole"),
    position=Column("On the surface, in metres.", shape=(3,)),
    **{name: TIPS[name] for name in ("normal", "heading", "crowding", "state")},
)

_UP = np.array([0.0, 0.0, 1.0])
_HASTE = 1.9  # how much faster than evenly a plant may spend its stem, which makes it thickest at the foot
_PACE = np.array([1.0, 0.72, 0.55, 0.45])  # for a shoot of each order: the share of steps in which it grows
_FORKS = np.array([0.8, 0.46, 0.24, 0.0])  # and in which it forks, at full branching
_SPAN = np.array([9.0, 0.5, 0.22, 0.12])  # its longest life, as a share of the plant's steps


def grow_vines(
    supports: Supports, roots: Table, habit: Habit, report: Callable[[float, int], None]
) -> dict[str, Array]:
    """`NODES`, with the supports' carried columns. `report` is told the share done, and the nodes so far."""
    tips = _first_tips(supports, roots, habit)
    nodes, total = [_nodes(tips, 0, supports.radii)], tables.rows(tips)
    tips["parent"] = np.arange(total)
    TIPS.select(tips)
    counts = np.bincount(tips["plant"], minlength=len(habit.steps))
    visits = np.zeros((len(habit.steps), VISITED_CELLS), np.uint8)
    last = int(habit.steps.max(initial=0))
    for time in range(1, last + 1):
        is_growing = (time <= habit.steps) & (counts < habit.most_nodes)
        tips = tables.take(tips, is_growing[tips["plant"]] & (tips["life"] > 0))
        if not tables.rows(tips):
            break
        report(time / last, total)
        awake = hashing.uniform(tips["shoot"], time, "pace") < tips["pace"]
        if not awake.any():
            continue
        moved = step_tips(tables.take(tips, awake), time, supports, habit, visits)
        nodes.append(_nodes(moved, time, supports.radii))
        moved["parent"] = total + np.arange(tables.rows(moved))
        total += tables.rows(moved)
        counts += np.bincount(moved["plant"], minlength=len(counts))
        forks = _forks(moved, time, habit.branching * _thrift(tips, counts, time, habit), habit)
        tips = tables.concatenate([tables.take(tips, ~awake), moved, forks])
    return tables.concatenate(nodes)


def _nodes(tips: Table, time: int, radii: Array) -> Table:
    own = {
        "id": hashing.hashed(tips["shoot"], time),
        "time": np.full(tables.rows(tips), time),
        "position": tips["centre"] - tips["normal"] * radii[tips["plant"], None],
    }
    carried = {name.removeprefix("carried "): tips[name] for name in tips if name.startswith("carried ")}
    return {**NODES.select({**tips, **own}), **carried}


def _first_tips(supports: Supports, roots: Table, habit: Habit) -> dict[str, Array]:
    """Three from each root: a leader, and two runners, which creep or trail."""
    rows, member = np.divmod(np.arange(3 * tables.rows(roots)), 3)
    plants, is_top = roots["plant"][rows], roots["is_top"][rows]
    ids = hashing.hashed(roots["id"][rows], member)
    always = np.ones(len(rows), bool)
    touch = supports.settle(plants, roots["centre"][rows], always, ~is_top)
    climbs = (member == 0) & touch.on_prop & ~is_top
    is_free = is_top | ~touch.on_prop  # all three lead
    turn = (hashing.uniform(roots["id"][rows], "turn") + member / 3) * 2 * np.pi
    level = np.column_stack([np.cos(turn), np.sin(turn), np.zeros(len(rows))])
    away = np.where(is_free[:, None], level, touch.normal + 0.9 * level)
    creeps = ~climbs & touch.on_ground
    normal = np.where(creeps[:, None], touch.ground_normal, touch.normal)
    tips = {
        "plant": plants,
        "shoot": ids,
        "parent": np.full(len(rows), -1),
        "order": np.where(climbs | is_free, 0, 1),
        "centre": touch.centre,
        "normal": normal,
        "heading": along_surface(np.where(climbs[:, None], _UP + 0.4 * level, away), normal, level),
        "state": np.where(creeps, CREEPING, CLINGING),
        "rising": ~is_top,
        "life": habit.lifetime[plants] * _SPAN[0],
        "pace": 0.55 + 0.45 * hashing.uniform(ids, "vigour") ** 0.7,
        "crowding": np.zeros(len(rows)),
        "crept": np.zeros(len(rows)),
        "spread": np.where(is_free & creeps, 0.6 + habit.creep[plants], 0.36 * habit.creep[plants]),
        **{f"carried {name}": column for name, column in touch.carried.items()},
    }
    return tables.take(tips, (climbs | is_free | creeps) & (~creeps | (tips["spread"] > 0)) | (member == 0))


def _thrift(tips: Table, counts: Array, time: int, habit: Habit) -> Array:
    """For each plant, from 1 to 0 as its stem runs short. Forks give way, so that leaders still go all the way."""
    steps_left = np.maximum(habit.lifetime - time, 0.15 * habit.lifetime)
    afforded = np.maximum(_HASTE * (habit.enough_nodes - counts) / steps_left, 1e-9)
    return vectors.smoothstep(1.25, 0.7, np.bincount(tips["plant"], tips["pace"], len(counts)) / afforded)


def _forks(tips: Table, time: int, branching: Array, habit: Habit) -> dict[str, Array]:
    chance = _FORKS[tips["order"]] * branching[tips["plant"]]
    # Runners stay sparse where there is something better to do.
    creeping = np.where(habit.height[tips["plant"]] > 0, 0.5, 1.2)
    chance = chance * np.choose(tips["state"], [1.0, creeping, 0.12]) * (tips["life"] > 2)
    chance = chance * vectors.smoothstep(3.2, 0.8, tips["crowding"])  # what is covered needs no more
    # On a narrow top, a vine has few steps in which to send shoots over both edges.
    chance = np.where((tips["state"] == CLINGING) & (tips["normal"][:, 2] > 0.7), 1.4 * chance, chance)
    new = tables.take(tips, hashing.uniform(tips["shoot"], time, "fork") < chance)
    ids, order = hashing.hashed(new["shoot"], time, "shoot"), new["order"] + 1
    angle, span, vigour = hashing.uniform(ids, np.arange(3, 6)[:, None])
    angle = (np.sign(angle - 0.5) * (0.6 + 1.8 * np.abs(angle - 0.5)))[:, None]
    life = 3 + habit.lifetime[new["plant"]] * _SPAN[order] * (0.15 + 0.85 * span**1.5)
    return new | {
        "shoot": ids,
        "order": order,
        "heading": vectors.unit(
            new["heading"] * np.cos(angle) + cross_rows(new["normal"], new["heading"]) * np.sin(angle)
        ),
        "life": np.where(new["state"] == HANGING, np.minimum(life, new["life"]), life),
        "pace": _PACE[order] * (0.7 + 0.45 * vigour),
        "crowding": np.zeros(len(ids)),
        "spread": new["spread"] * 0.9,
    }


def measure_vines(nodes: Table) -> dict[str, Array]:
    """For each node: its `load`, the nodes that it carries, and `to_tip`, the most steps from it to a tip."""
    parents, times = nodes["parent"], nodes["time"]
    load, to_tip = np.ones(len(times)), np.zeros(len(times))
    for rows in np.split(np.arange(len(times)), np.flatnonzero(np.diff(times)) + 1)[:0:-1]:
        np.add.at(load, parents[rows], load[rows])
        np.maximum.at(to_tip, parents[rows], to_tip[rows] + 1)
    return {"load": load, "to_tip": to_tip}
