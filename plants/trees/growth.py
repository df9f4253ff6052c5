"""Growing stems from their starts, ring by ring, with their forks."""

import numpy as np

from plants.geometry import hashing, tables, vectors
from plants.geometry.tables import Array, Table
from plants.graph.context import Context
from plants.trees import ageing
from plants.trees.settings import BranchSettings
from plants.trees.stems import Stems

_UP = np.array([0, 0, 1], np.float32)
_LAST_FORK = 0.85  # of the way along
_MEMORY = 0.45  # how much of one step's kink is left in the next
_SWAY = 0.04  # of its length: how far the tip of a stem with a flex of 1 swings in a breeze


def grow(branch: BranchSettings, context: Context, starts: Table, is_trunk: bool) -> Stems:
    """The `starts` and their forks at full length. They have no radius yet."""
    table = _with_forks(branch, context, starts)
    steps = _steps(branch, table, is_trunk)
    centres = np.empty((len(steps), branch.segments + 1, 3), np.float32)
    centres[:, 0], centres[:, 1:] = table["position"], steps
    np.cumsum(centres, axis=1, out=centres)
    directions = vectors.unit(steps)
    tangents = np.concatenate(
        [directions[:, :1], directions[:, :-1] + directions[:, 1:], directions[:, -1:]], 1
    )
    tangents = vectors.unit(tangents)
    rings = {"centre": centres, "tangent": tangents, "across": _carried(tangents)}
    kept = tables.without(table, "direction", "position", "axis", "out", "sway", "steps")
    kept["is_stub"] = np.zeros(len(steps), bool)
    return Stems(kept, rings | {"sway": _sway(branch, table, is_trunk)})


def _with_forks(branch: BranchSettings, context: Context, starts: Table) -> dict[str, Array]:
    """The starts, and after them a copy for each fork. At each `tier`, every stem so far may fork once."""
    count, segments = tables.rows(starts), branch.segments
    whole = np.zeros(count, np.intp)
    table = {**starts, "fork_of": whole - 1, "first": whole, "tier": whole, "reach": np.ones(count)}
    table |= {"forks": branch.forks.over(starts), "fork_start": branch.fork_start.over(starts)}
    wanted = table["forks"] * ageing.factor("forks", starts)
    context.reserve(float((2**wanted).sum()) * segments)
    table["wanted"] = wanted
    for tier in range(int(np.ceil(wanted.max(initial=0)))):
        ids = hashing.hashed("fork", table["id"], tier)
        late = (tier + hashing.uniform("late", ids) * (0.7 if tier else 0.35)) / np.ceil(table["forks"]).clip(
            1
        )
        share = table["fork_start"] + (_LAST_FORK - table["fork_start"]).clip(0) * late
        ring = np.maximum(np.rint(share * segments).astype(np.intp), table["first"] + 1)
        fits = ring < table["reach"] * segments - 0.5
        rows = np.flatnonzero(fits & (hashing.uniform("forks", ids) < table["wanted"] - tier))
        forks, ids, begin = tables.take(table, rows), ids[rows], ring[rows] / segments
        forks |= {
            "id": ids,
            "fork_of": rows,
            "first": ring[rows],
            "tier": np.full(len(rows), tier + 1),
            "reach": begin + (1 - begin) * (1 - 0.25 * hashing.uniform("shorter", ids)),
            "bulge": 0.6 * forks["bulge"] + 0.6 * hashing.signed("bulge", ids),
        }
        table = tables.concatenate([table, forks])
    return tables.without(table, "wanted", "forks", "fork_start")


def _steps(branch: BranchSettings, table: Table, is_trunk: bool) -> Array:
    """(n, segments, 3) steps from ring to ring. Before it begins, a fork has those of the stem that it leaves."""
    count, segments = tables.rows(table), branch.segments
    middles = (np.arange(segments, dtype=np.float32) + 0.5) / segments
    sag = np.radians(branch.sag.over(table)) * ageing.factor("sag", table)
    light, outward = (np.radians(setting.over(table)) for setting in (branch.light, branch.outward))
    # Weight bends a stem most near its middle, where it is thin and still carries much. Light turns the tip.
    lifts = np.outer(light, 3 * middles**2) - np.outer(sag, 6 * middles * (1 - middles))
    lifts, outward = (lifts / segments).astype(np.float32), (outward / segments).astype(np.float32)[:, None]
    kinks, sides = _kinks(branch, table), _fork_turns(branch, table, is_trunk)
    stride = (table["length"] / segments).astype(np.float32)[:, None]
    heading, position = table["direction"].astype(np.float32), table["position"].astype(np.float32)
    stray, steps = np.zeros_like(heading), np.empty((count, segments, 3), np.float32)
    drawn = np.flatnonzero(table["fork_of"] < 0) if "steps" in table else None
    for ring in range(segments):
        if ring and len(forks := np.flatnonzero(table["first"] == ring)):
            sources = table["fork_of"][forks]
            position[forks], steps[forks, :ring] = position[sources], steps[sources, :ring]
            heading[forks], heading[sources] = _parted(heading[sources], sides[forks])
            stray[forks] = stray[sources]
        heading[:, 2] += lifts[:, ring]
        if outward.any():
            heading[:, :2] += vectors.unit(position[:, :2], 0) * outward
        heading = vectors.unit(heading)
        stray = stray * np.float32(_MEMORY) + kinks[:, ring]
        steps[:, ring] = vectors.unit(heading + stray) * stride
        if drawn is not None:
            steps[drawn, ring] = table["steps"][drawn, ring]
            heading[drawn] = vectors.unit(steps[drawn, ring])
        position += steps[:, ring]
    return steps


def _kinks(branch: BranchSettings, table: Table) -> Array:
    """(n, segments, 3) sideways pushes: most are slight, and a few sharp. A stem leaves its parent straight."""
    segments = branch.segments
    words = hashing.hashed("kink", table["id"][:, None], np.arange(segments))
    draws = words.view(np.int16).reshape(-1, segments, 4) * np.float32(2**-15)
    amount = branch.crookedness.over(table) * ageing.factor("crookedness", table)
    eased = np.minimum(np.arange(segments, dtype=np.float32) / max(segments / 5, 1), 1)
    sharp = (0.35 + draws[..., 3] ** 2) * eased * amount.astype(np.float32)[:, None]
    return np.asarray(draws[..., :3] * sharp[..., None])


def _fork_turns(branch: BranchSettings, table: Table, is_trunk: bool) -> Array:
    """(n, 4) for each fork: the way that it leaves, as sideways and upward shares; its angle, and its source's."""
    ids = table["id"]
    bearing = hashing.uniform("side", ids) * 2 * np.pi
    angle, own = np.radians(branch.fork_angle.over(table)), 0.5 + 0.18 * hashing.uniform("own", ids)
    # A stem that leans forks mostly to the side, so that neither shades the other.
    rise = np.where(is_trunk & (table["tier"] == 1), 1, 0.45)
    way = vectors.unit(np.column_stack([np.cos(bearing), np.sin(bearing) * rise]), (1, 0))
    return np.column_stack([way, angle * own, angle * (own - 1)]).astype(np.float32)


def _parted(headings: Array, turns: Array) -> list[Array]:
    """The headings of forks, and of the stems that they leave."""
    x = vectors.unit(vectors.cross(_UP, headings), (1, 0, 0))
    side = x * turns[:, :1] + vectors.cross(headings, x) * turns[:, 1:2]
    return [headings * np.cos(angle) + side * np.sin(angle) for angle in (turns[:, 2:3], turns[:, 3:])]


def _carried(tangents: Array) -> Array:
    """A unit vector across each ring: level at the first, and carried on with no twist."""
    across = np.empty_like(tangents)
    last = vectors.cross(_UP, tangents[:, 0])
    for ring in range(tangents.shape[1]):
        tangent = tangents[:, ring]
        across[:, ring] = last = vectors.unit(last - tangent * vectors.dot(last, tangent)[:, None], (1, 0, 0))
    return across


def _sway(branch: BranchSettings, table: Table, is_trunk: bool) -> Array:
    """(n, rings, 2): its parent's sway at the join, and its own from there on. So no join opens."""
    shares = np.linspace(0, 1, branch.segments + 1, dtype=np.float32)
    phase = hashing.uniform("phase", table["id"]) * 2 * np.pi
    amplitude = _SWAY * branch.flex.over(table) * table["length"]
    if is_trunk:  # which bends as a whole, by the bend weight
        amplitude = amplitude * (table["fork_of"] >= 0)
    own = (amplitude[:, None] * np.column_stack([np.cos(phase), np.sin(phase)])).astype(np.float32)
    free = (shares - (table["first"] / branch.segments).astype(np.float32)[:, None]).clip(0)
    sway = own[:, None] * (free * free)[..., None]
    sway += table["sway"].astype(np.float32)[:, None] * (table["fork_of"] < 0)[:, None, None]
    for tier in range(1, table["tier"].max(initial=0) + 1):
        rows = np.flatnonzero(table["tier"] == tier)
        sway[rows] += sway[table["fork_of"][rows], table["first"][rows]][:, None]
    return np.asarray(sway)
