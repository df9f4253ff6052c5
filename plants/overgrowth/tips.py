"""One step of a vine's tips: where they head, and what they hold on to."""

from dataclasses import dataclass

import numpy as np

from plants.geometry import hashing, vectors
from plants.geometry.schema import PLANT, Column, Schema
from plants.geometry.tables import Array, Table
from plants.overgrowth.supports import Supports, Touch

CLINGING, CREEPING, HANGING = 0, 1, 2
STEP = 0.85  # of a ball's radius
VISITED_CELLS = 2**14  # in each plant's hashed map of where vines have been

_UP = np.array([0.0, 0.0, 1.0])
_LEDGE = 0.45  # of the height
_CELL = 1.25  # radii across one of them
_PATIENCE = np.array([20.0, 4.0, 3.0, 2.5])  # how much crowding a shoot of each order bears

# Tips also have each column that their supports carry, as "carried NAME".
TIPS = Schema(
    plant=PLANT,
    shoot=Column("What its chances are drawn from.", "hash"),
    parent=Column("The node that it last left.", "whole"),
    order=Column("0 for a leader, and one more for each fork since.", "whole"),
    centre=Column("Of its ball, in metres.", shape=(3,)),
    normal=Column("Away from the surface that it holds, or from the last that it held.", shape=(3,)),
    heading=Column("The way that it is growing.", shape=(3,)),
    state=Column("`CLINGING`, `CREEPING` or `HANGING`.", "whole"),
    rising=Column("Whether it heads upwards. If not, it trails.", "flag"),
    life=Column("The steps that it has left."),
    pace=Column("The share of steps in which it grows."),
    crowding=Column("About how many others it has lately crossed."),
    crept=Column("The steps that it and its ancestors have taken over the ground."),
    spread=Column("The most of those, as a share of the plant's lifetime."),
)


@dataclass(frozen=True)
class Habit:
    """A value for each plant. Shares run from 0 to 1."""

    steps: Array  # that it has grown for
    lifetime: Array  # the steps of the oldest
    most_nodes: Array
    enough_nodes: Array  # at which they stop forking
    height: Array  # of what there is to climb, in metres
    branching: Array
    wander: Array
    climb: Array
    hang: Array
    creep: Array


def step_tips(
    tips: dict[str, Array], time: int, supports: Supports, habit: Habit, visits: Array
) -> dict[str, Array]:
    """The `TIPS` one step on. It counts them in `visits`, which is (plants, `VISITED_CELLS`)."""
    plants, state, order = tips["plant"], tips["state"], tips["order"]
    radii = supports.radii[plants]
    heading = _steered(tips, time, habit, visits, radii)
    start = tips["centre"]
    touch = supports.settle(
        plants, start + heading * (STEP * radii)[:, None], state == CLINGING, state == CREEPING
    )
    moved = {**tips, **_held(tips, touch, heading, radii, time, habit), "centre": touch.centre}
    travel = touch.centre - start
    is_stuck = vectors.lengths(travel) < 0.25 * radii
    is_hanging, is_creeping = moved["state"] == HANGING, moved["state"] == CREEPING
    # On meeting a wall, it has been pushed back the way that it came.
    turned = np.where(
        (is_creeping | (state != CREEPING))[:, None], travel, _UP * radii[:, None] + 0.6 * travel
    )
    turned = np.where(
        (is_creeping & (state != CREEPING))[:, None], turned + tips["normal"] * radii[:, None], turned
    )
    moved["heading"] = np.where(
        is_hanging[:, None], vectors.unit(travel, -_UP), along_surface(turned, moved["normal"], heading)
    )
    cells = _cells(touch.centre, radii)
    is_new = cells != _cells(start, radii)
    crowding = (
        0.85 * tips["crowding"] + visits[plants, cells] * is_new * np.where(is_hanging, 0.4, 1) + 2 * is_stuck
    )
    visits[plants[is_new], cells[is_new]] = np.minimum(visits[plants[is_new], cells[is_new]], 8) + 1
    crept = tips["crept"] + is_creeping
    farthest = (
        tips["spread"] * habit.lifetime[plants] * (0.35 + 0.65 * hashing.uniform(tips["shoot"], "creep"))
    )
    is_done = (crowding > _PATIENCE[order]) | (is_creeping & (crept > farthest))
    return moved | {"crowding": crowding, "crept": crept, "life": np.where(is_done, 0, moved["life"] - 1)}


def _steered(tips: Table, time: int, habit: Habit, visits: Array, radii: Array) -> Array:
    """Each tip's next heading: its last, turned by chance, by gravity and away from covered ground."""
    plants, heading, normal, shoot = tips["plant"], tips["heading"], tips["normal"], tips["shoot"]
    side = cross_rows(normal, heading)
    phase, rate, lean = hashing.uniform(shoot, np.arange(3)[:, None])
    winding = (
        np.sin(time * (0.35 + 0.4 * rate) + 7 * phase) * 0.5 + hashing.signed(shoot, time, "wander") * 0.6
    )
    ahead = tips["centre"] + (1.3 * heading + side * np.array([1.0, -1.0])[:, None, None]) * radii[:, None]
    left, right = visits[plants, _cells(ahead, radii)].astype(float)
    turn = winding * habit.wander[plants] * 0.9 + 0.22 * np.sign(right - left)
    pull = np.where(tips["rising"], habit.climb[plants], -0.6) * np.where(
        tips["order"] == 0, 0.36, 0.26 * lean - 0.03
    )
    pull = pull * (tips["state"] == CLINGING)
    holding = along_surface(heading + side * turn[:, None] + _UP * pull[:, None], normal, heading)
    swing = hashing.signed(shoot[:, None], time, np.arange(3)) * (0.05 + 0.16 * habit.wander[plants, None])
    return np.where((tips["state"] == HANGING)[:, None], vectors.unit(0.6 * heading - _UP + swing), holding)


def _held(
    tips: Table, touch: Touch, heading: Array, radii: Array, time: int, habit: Habit
) -> dict[str, Array]:
    """What each tip now holds on to, and whether it still rises."""
    plants, was, shoot = tips["plant"], tips["state"], tips["shoot"]
    rise = touch.normal[:, 2]
    meets = touch.on_prop & (vectors.dot(heading, touch.normal) < -0.3)
    clings = np.select(
        [was == CLINGING, was == CREEPING],
        [touch.on_prop & ~(touch.on_ground & (heading[:, 2] < -0.05)), meets],
        touch.on_prop & (rise > 0.6),
    )
    state = np.where(clings, CLINGING, np.where(touch.on_ground, CREEPING, HANGING))
    is_high = touch.height > 3 * radii
    # Once it has come over the top, there is nowhere to go but down. A leader does not take a ledge for the top.
    is_over = clings & (tips["normal"][:, 2] > 0.6) & (heading[:, 2] < -0.25) & (touch.height > 1.6 * radii)
    is_over &= (tips["order"] > 0) | (touch.height > _LEDGE * habit.height[plants])
    rising = (tips["rising"] | (state == CREEPING)) & ~is_over
    at_edge = (~rising & (rise < 0.2) & (tips["normal"][:, 2] >= 0.2)) | (rise < -0.55)
    is_loose = hashing.uniform(shoot, "hang") < habit.hang[plants] * np.where(
        rising & (tips["order"] == 0), 0.3, 1
    )
    state = np.where(clings & at_edge & is_high & is_loose, HANGING, state)
    drops = (state == HANGING) & (was != HANGING)
    drop = 3 + habit.lifetime[plants] * habit.hang[plants] * 0.55 * hashing.uniform(shoot, "drop") ** 1.4
    last_normal = np.where(clings[:, None], touch.normal, tips["normal"])
    held = {
        "state": state,
        "rising": rising & (state != HANGING),
        "normal": np.where((state == CREEPING)[:, None], touch.ground_normal, last_normal),
        "life": np.where(drops, drop, tips["life"]),
        "pace": np.where(drops, 1.0, tips["pace"]),
    }
    for name, column in touch.carried.items():
        shape = (-1,) + (1,) * (column.ndim - 1)
        kept = tips[f"carried {name}"] * (state != CREEPING).reshape(shape)
        held[f"carried {name}"] = np.where(clings.reshape(shape), column, kept)
    return held


def along_surface(way: Array, normal: Array, otherwise: Array) -> Array:
    """Unit vectors in the surface."""
    return vectors.unit(way - normal * vectors.dot(way, normal)[:, None], otherwise)


def cross_rows(a: Array, b: Array) -> Array:
    """For a few rows, numpy's own spends most of its time on checks."""
    return np.asarray(a[:, [1, 2, 0]] * b[:, [2, 0, 1]] - a[:, [2, 0, 1]] * b[:, [1, 2, 0]])


def _cells(places: Array, radii: Array) -> Array:
    x, y, z = np.moveaxis(np.floor(places / (_CELL * radii[:, None])).astype(np.int64), -1, 0)
    return np.asarray((x * 73_856_093 ^ y * 19_349_663 ^ z * 83_492_791) % (VISITED_CELLS - 3))
