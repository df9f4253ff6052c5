"""Where on its parent each of a Part's elements sits."""

import numpy as np

from plants.geometry import hashing, tables, vectors
from plants.geometry.tables import Array, Table
from plants.kitbash.parent import Parent

ARRANGEMENTS = ("spiral", "circle", "whorls", "opposite", "alternate", "pinnate", "one-sided", "random")

_GOLDEN = np.pi * (3 - np.sqrt(5))  # 137.5°
_RANK_STEP = 0.286  # far from small multiples of that turn, so that a spiral thins on all sides
_SUNK = 0.85  # of the radius: a flat facet lies inside the circle through its corners
_Z = (0, 0, 1)


def spawn_elements(
    anchors: Table, counts: Array, salt: int, arrangement: str, whorl: int, jitter: Array
) -> dict[str, Array]:
    """`counts` elements for each anchor, each with an `id`, its `along` from 0 to 1, and its `azimuth`.

    Those whose `rank` is under any share are spread evenly among the rest.
    """
    owner = np.repeat(np.arange(len(counts)), counts)
    table = tables.take(anchors, owner)
    index, count, jitter = tables.runs(np.zeros_like(counts), counts), counts[owner], jitter[owner]
    ids = hashing.hashed(salt, table["id"], index)
    group = {"whorls": whorl, "opposite": 2, "pinnate": 2}.get(arrangement, 1)
    tier, tiers, member = index // group, (count + group - 1) // group, index % group
    side = 1 - 2 * (index % 2)
    step = {"spiral": _GOLDEN, "circle": 2 * np.pi / count}.get(arrangement, 2 * np.pi / group)
    if arrangement in ("spiral", "circle"):
        azimuth = index * step
    elif arrangement in ("whorls", "opposite"):
        azimuth = (member + tier / 2) * step
    elif arrangement == "random":
        azimuth = hashing.uniform("azimuth", ids) * 2 * np.pi
    else:
        azimuth = side * np.pi / 2 * (arrangement != "one-sided")
    stray = hashing.signed("azimuth", ids) * jitter * np.minimum(step / 2, 0.6)
    along = (tier + hashing.signed("along", ids) * jitter / 2) / np.maximum(tiers - 1, 1)
    return {
        **table,
        "id": ids,
        "index": index,
        "count": count,
        "side": side,
        "along": along.clip(0, 1),
        "azimuth": azimuth + stray,
        "rank": (hashing.uniform("rank", table["id"]) + (tier if group < 3 else index) * _RANK_STEP) % 1,
        # Leaflets lie in the plane of their frond.
        "flatten": -side * np.pi / 2 * (arrangement == "pinnate"),
    }


def on_sockets(elements: Table, spread: Array, arrangement: str) -> dict[str, Array]:
    """Turned round their socket, and moved out from it by `spread`. A spiral or random ones fill that disc."""
    rotation = elements["rotation"] @ vectors.about(_Z, elements["azimuth"])
    outward = -rotation[:, :, 1]
    if arrangement in ("spiral", "random"):
        spread = spread * np.sqrt((elements["index"] + 0.5) / elements["count"])
    if arrangement == "random":
        # Like fallen leaves, they point any way, wherever they lie.
        bearing = hashing.uniform("bearing", elements["id"])[:, None] * 2 * np.pi
        outward = outward * np.cos(bearing) + rotation[:, :, 0] * np.sin(bearing)
    return {**elements, "rotation": rotation, "position": elements["position"] + outward * spread[:, None]}


def on_side(parent: Parent, elements: Table, t: Array) -> dict[str, Array]:
    """Just under the parent's skin, with Z along the parent and -Y pointing out."""
    rows, azimuth = elements["parent"], elements["azimuth"]
    radius, distance = parent.sides.sections(rows, t[:, None])
    points = parent.sides.points(rows, t[:, None], distance, _SUNK * radius, azimuth[:, None] - np.pi / 2)
    turns = parent.sides.frames(rows, t) @ vectors.about(_Z, azimuth)
    return {**elements, **parent.anchors(rows, points[:, :, 0], turns), "distance": distance[:, 0]}


def on_surface(parent: Parent, name: str, elements: Table, t: Array) -> dict[str, Array]:
    """On the `upper` or `under` side, with Z along its normal and -Y towards the rim."""
    rows, azimuth = elements["parent"], elements["azimuth"]
    points, normals = parent.surface(name, rows, t[:, None], (azimuth[:, None] / (2 * np.pi)) - 0.25)
    z = normals[:, :, 0].T.astype(float)
    x = np.column_stack([np.cos(azimuth), np.sin(azimuth), np.zeros(len(z))])
    return {**elements, **parent.anchors(rows, points[:, :, 0], vectors.frames(z, x))}
