"""The small cards that soften moss: flecks that lie along its rim, and tufts that stand in it."""

import numpy as np

from plants.geometry import hashing, normals, tables, vectors
from plants.geometry.combine import merge
from plants.geometry.model import Chains, Geometry
from plants.geometry.tables import Array, Table
from plants.geometry.transform import flip
from plants.overgrowth.closest import SurfaceIndex
from plants.overgrowth.host import CARRIED, Host, sample_faces
from plants.texturing.moss import CARD

_UV = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)
_SPACING = 0.55  # of a card's width, between flecks on the rim
_STRAYS = 0.25  # beyond the rim, for each on it
_TUFTS = 1.0  # for each card's area of cushion
_RIM_COLOUR = (0.46, 0.5, 0.44)
_FLAT = 0.1  # of its width: how far the side of a fleck may be from the host
_MOST = 4000  # of each kind on one plant


def flecks(
    host: Host, skin: Geometry, cushion: Geometry, tiles: Array, amounts: Array, seeds: Array
) -> Geometry:
    """`skin` is the whole host with its `growth`, and `tiles` the metres that the texture covers on each plant."""
    widths, rim = tiles * CARD, tables.take(cushion.points, cushion.points["growth"] <= 0)
    rim = tables.take(rim, amounts[rim["plant"]] > 0)
    # One in each cube, since chance alone would leave stretches of the rim straight.
    cells = np.floor(rim["position"] * (amounts / (_SPACING * widths))[rim["plant"], None])
    rim = tables.take(rim, tables.distinct_rows(rim["plant"], cells)[0])
    growth = skin.points["growth"][skin.triangles].max(axis=1)
    near = vectors.smoothstep(-0.9, -0.1, growth) * (growth <= 0)
    counts = _counts(np.bincount(rim["plant"], minlength=len(tiles)) * _STRAYS * np.maximum(amounts, 1))
    strays = sample_faces(skin, counts, hashing.hashed(seeds, "strays"), near).points
    strays = {**strays, "colour": np.tile(_RIM_COLOUR, (tables.rows(strays), 1))}
    found = tables.concatenate([rim, strays])
    scale = np.where(np.arange(tables.rows(found)) < tables.rows(rim), 1, 0.6)
    if not tables.rows(found):
        return Geometry()
    index = SurfaceIndex(host.mesh, widths)
    contact = index.closest(found["plant"], found["position"])
    found["position"], found["normal"] = (
        contact.position,
        _facing(host.normals[contact.face], found["normal"]),
    )
    size, turn, lift = hashing.uniform(_ids(found, seeds, "fleck"), np.arange(3)[:, None])
    width = (widths[found["plant"]] * scale * (0.7 + 0.55 * size))[:, None]
    across, along = _axes(found["normal"], turn)
    # One that would stand out over an edge shrinks.
    sides = found["position"] + np.stack([across, -across, along, -along]) * width * 0.4
    gaps = index.closest(np.tile(found["plant"], 4), sides.reshape(-1, 3)).distance.reshape(4, -1).max(axis=0)
    width = width * np.clip(_FLAT * width / np.maximum(gaps[:, None], 1e-12), 0.45, 1)
    # Each lies at a height of its own, so that none flickers through another.
    centres = found["position"] + found["normal"] * width * (0.025 + 0.045 * lift[:, None])
    return _cards(found, centres - along * width / 2, across * width, along * width)


def tufts(cushion: Geometry, tiles: Array, amounts: Array, seeds: Array) -> Geometry:
    """Both sides of each have the cushion's normal, so that they are lit as it is."""
    widths = tiles * CARD
    inside = cushion.points["growth"][cushion.triangles].mean(axis=1).clip(0, 0.6)
    areas = vectors.lengths(normals.face_vectors(cushion)) * (inside > 0)
    counts = (
        np.bincount(cushion.plants[cushion.faces.firsts], areas, len(tiles)) / widths**2 * _TUFTS * amounts
    )
    found = sample_faces(cushion, _counts(counts), hashing.hashed(seeds, "tufts"), inside).points
    size, turn, lean = hashing.uniform(_ids(found, seeds, "tuft"), np.arange(3)[:, None])
    width = (widths[found["plant"]] * (0.36 + 0.34 * size))[:, None]
    across, along = _axes(found["normal"], turn)
    up = vectors.unit(found["normal"] + along * (lean[:, None] - 0.5) * 0.8) * width * 0.55
    found = {**found, "colour": np.minimum(found["colour"] * 1.15, 1)}
    front = _cards(found, found["position"] - 0.15 * up, across * width, up)
    return merge([front, flip(front)]) if len(front) else front


def _facing(flat: Array, smooth: Array) -> Array:
    """A face's own normal, unless it is that of some small crack."""
    return np.where(vectors.dot(flat, smooth)[:, None] > 0.5, vectors.unit(2 * flat + smooth), smooth)


def _counts(wanted: Array) -> Array:
    return np.asarray(np.minimum(np.rint(wanted), _MOST), int)


def _ids(found: Table, seeds: Array, label: str) -> Array:
    return hashing.hashed(seeds[found["plant"]], label, tables.rank_within(found["plant"]))


def _axes(facing: Array, turns: Array) -> tuple[Array, Array]:
    """Two unit vectors that make a right-handed frame with each normal, so many turns round it."""
    x, y, _ = np.moveaxis(vectors.frames(facing.astype(float), np.array([0.8, 0.5, 0.33])), 2, 0)
    cos, sin = np.cos(turns * 2 * np.pi)[:, None], np.sin(turns * 2 * np.pi)[:, None]
    return x * cos + y * sin, y * cos - x * sin


def _cards(found: Table, bases: Array, across: Array, along: Array) -> Geometry:
    if not len(bases):
        return Geometry()
    positions = bases[:, None] + across[:, None] * (_UV[:, :1] - 0.5) + along[:, None] * _UV[:, 1:]
    points = {
        name: np.repeat(found[name], 4, axis=0)
        for name in ("plant", "normal", "colour", *CARRIED)
        if name in found
    }
    points |= {"position": positions.reshape(-1, 3), "uv": np.tile(_UV, (len(bases), 1))}
    return Geometry(points, Chains.of(np.arange(4 * len(bases)).reshape(-1, 4)))
