"""Where each card of a clump stands, and how a picture is bent to lie on it."""

import numpy as np

from plants.clumps.pictures import GOLDEN_ANGLE, Pictures
from plants.clumps.settings import ClumpSettings
from plants.geometry import hashing
from plants.geometry.tables import Array, Table
from plants.graph.context import Context

_SUNK = 0.04  # of its height: how deep an upright card's foot is, so that none shows on uneven ground
_RIM = 0.25  # of its middle's height: where a flat card's rim is
_CLEAR = 0.01  # of its width: a flat card's least height, which keeps it from flickering with the ground
_COOL, _WARM = np.array([0.55, 0.42, 0.35]), np.array([0.0, 0.12, 0.6])


def arrange(clump: ClumpSettings, context: Context, plants: Array, pictures: Pictures) -> Table:
    """The cards of each of these plants. Any first few stand well apart."""
    plant, index = np.repeat(plants, clump.cards), np.tile(np.arange(clump.cards), len(plants))
    seeds = context.seeds("cards")[plant]
    table = {"id": hashing.hashed(seeds, index), "plant": plant, "index": index}
    table["count"] = np.full(len(plant), clump.cards)
    ids = table["id"]
    picture = ((seeds % np.uint64(clump.variants)).astype(np.intp) + index) % clump.variants
    size = (pictures.high - pictures.low)[:, ::2].max(axis=1).mean()
    bearing = hashing.uniform("bearing", seeds) * 2 * np.pi + index * GOLDEN_ANGLE
    bearing += 0.3 * hashing.signed("bearing", ids)
    out = ((0.45 + index * 2**0.5 + 0.15 * hashing.signed("out", ids)) % 1) ** 0.65 * (clump.cards > 1)
    cool, warm = (0.65 * hashing.uniform(t, seeds) + 0.35 * hashing.uniform(t, ids) for t in ("cool", "warm"))
    if clump.is_flat:
        form = {"lift": clump.lift.over(table)}
    else:
        form = {"lean": np.radians(clump.lean.over(table)), "droop": np.radians(clump.droop.over(table))}
    return {
        "plant": plant,
        "picture": picture,
        "foot": np.column_stack([np.cos(bearing), np.sin(bearing)])
        * (out * size * clump.radius.over(table))[:, None],
        "bearing": bearing + np.radians(clump.turn.over(table)),
        "scale": clump.scale.over(table),
        "width": np.where(hashing.uniform("mirror", ids) < 0.5, -1.0, 1.0),  # below zero, it is mirrored
        **form,
        "layer": 1 + (index + hashing.uniform("layer", ids)) / clump.cards,
        "colour": 1 - clump.tint.over(table)[:, None] * (cool[:, None] * _COOL + warm[:, None] * _WARM),
    }


def kept_cards(clump: ClumpSettings, cards: Table, count: int) -> Array:
    """The rows of `count` cards of each plant. Upright ones face apart, so that no side sees them all edge on."""
    bearings = cards["bearing"].reshape(-1, clump.cards)
    kept = np.arange(clump.cards) < np.full((len(bearings), 1), count if clump.is_flat else 1)
    facings = np.exp(2j * bearings)  # a card looks the same from behind
    for _ in range(0 if clump.is_flat else count - 1):
        imbalance = np.abs((facings * kept).sum(axis=1, keepdims=True) + facings)
        kept[np.arange(len(kept)), np.where(kept, np.inf, imbalance).argmin(axis=1)] = True
    return np.flatnonzero(kept)


def stood_up(cards: Table, pictures: Pictures, points: Array) -> tuple[Array, Array, Array]:
    """For (n, 3) points of pictures, and a row of `cards` for each: the position, the upper face's normal, and the
    share of the way up."""
    x, y, z = points.T
    height = pictures.high[cards["picture"], 2].clip(1e-6)
    up = z / height
    # The chord of an arc, whose direction is that at its middle.
    half = cards["droop"] * up.clip(0, 1) / 2
    chord, middle, end = z * np.sinc(half / np.pi), cards["lean"] + half, cards["lean"] + 2 * half
    out = chord * np.sin(middle) - y * np.cos(end)
    rise = chord * np.cos(middle) + y * np.sin(end) - _SUNK * height
    face = _turned(cards, 0 * x, -np.cos(end), np.sin(end))
    return _placed(cards, x, out, rise), face, up.clip(0, 1)


def laid_down(cards: Table, pictures: Pictures, points: Array, dome: Array) -> Array:
    """The same positions for a flat card, whose `dome` is 1 in its middle and 0 at its rim."""
    high, low = pictures.high[cards["picture"]], pictures.low[cards["picture"]]
    rise = high[:, 1].clip(0) * cards["lift"] * (_RIM + (1 - _RIM) * dome)
    return _placed(cards, points[:, 0], points[:, 2], rise + _CLEAR * (high - low)[:, 0] * cards["layer"])


def set_down(cards: Table, points: Array) -> Array:
    """And for the real plants of a flat card, which keep their own heights."""
    return _placed(cards, points[:, 0], points[:, 2], points[:, 1])


def _placed(cards: Table, across: Array, out: Array, up: Array) -> Array:
    positions = _turned(cards, across * cards["width"], out, up) * cards["scale"][:, None]
    positions[:, :2] += cards["foot"]
    return positions.astype(np.float32)


def _turned(cards: Table, across: Array, out: Array, up: Array) -> Array:
    cos, sin = np.cos(cards["bearing"]), np.sin(cards["bearing"])
    return np.column_stack([out * cos - across * sin, out * sin + across * cos, up])
