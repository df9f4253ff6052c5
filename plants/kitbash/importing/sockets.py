"""The sockets of an imported shape: those of its rig, or else a proposed base and tip."""

from collections.abc import Sequence
from dataclasses import replace
from math import hypot

import numpy as np
from numpy.typing import ArrayLike

from plants.geometry import tables, vectors
from plants.geometry.model import Geometry
from plants.geometry.tables import Array, Table
from plants.geometry.transform import transform
from plants.kitbash.kit import BASE, Socket
from plants.kitbash.shape import socket_table
from plants.readers.pivots import end_centre, find_foot, point_above, stands_on_origin


def sockets_for(
    mesh: Geometry, part: str = "", on_lowest: bool = False
) -> tuple[tuple[Socket, ...], tuple[Socket, ...]]:
    """The sockets that came with a mesh, and those that are proposed for it.

    `on_lowest` proposes the base that a shape has if it was imported before origins were respected.
    """
    # A child with no socket to ask for takes the first, so put the furthest out first. The `_end` bones
    # that Blender adds to an FBX go last, so that FBX and GLB agree.
    own = tuple(
        sorted(_from_table(mesh.sockets), key=lambda s: (s.name.endswith("_end"), -hypot(*s.position)))
    )
    base = Socket(BASE, _plain(_joint(mesh, part, on_lowest)))
    if not own:
        tip, reach = end_centre(mesh, top=True)
        return own, (base, Socket("tip", _plain(tip), radius=0.0 if part.lower() == "cap" else reach))
    # A rigged shape sits by its origin, unless it was left somewhere else in its scene.
    low, high = mesh.positions.min(axis=0), mesh.positions.max(axis=0)
    astray = np.maximum(low, -high).max() > 0.25 * (high - low).max()
    return own, (base,) if astray and not any(socket.name.lower() == BASE for socket in own) else ()


def base_position(sockets: Sequence[Socket]) -> Array:
    """The point that a shape with these sockets sits by."""
    return np.array(next((s.position for s in sockets if s.name.lower() == BASE), (0.0, 0.0, 0.0)))


def _joint(mesh: Geometry, part: str, on_lowest: bool) -> Array:
    """Where a shape most likely meets its parent."""
    low, high = mesh.positions.min(axis=0), mesh.positions.max(axis=0)
    near = 0.02 * (high - low).max()
    # An origin on the mesh was put there on purpose, as at a leaf's stalk, unless it is only a box's corner.
    at_corner = (np.minimum(-low, high)[:2] < near).all()
    if vectors.lengths(mesh.positions).min() < near and not at_corner and high[2] > near:
        return np.zeros(3)
    if part.lower() != "cap":
        return end_centre(mesh, top=False)[0] if on_lowest else find_foot(mesh)
    # A cap hangs round its stem, which reaches up inside it. One side of its rim may hang lower.
    middle = np.zeros(2) if stands_on_origin(mesh) else (low + high)[:2].astype(float) / 2
    return point_above(mesh, end_centre(mesh, top=False)[0] if on_lowest else np.array([*middle, low[2]]))


def moved(sockets: Sequence[Socket], matrix: Array) -> tuple[Socket, ...]:
    """Scaled and turned by a (3, 3) matrix."""
    return _from_table(transform(Geometry(sockets=socket_table(tuple(sockets))), matrix).sockets)


def direction(socket: Socket) -> Array:
    """The unit vector along which a child grows."""
    return vectors.from_quaternions(np.array([socket.orientation]))[0, :, 2]


def aimed(socket: Socket, towards: ArrayLike) -> Socket:
    """Turned the shortest way, to point along a vector."""
    turn = vectors.between(direction(socket), vectors.unit(np.array([towards], float))[0])
    rotation = turn @ vectors.from_quaternions(np.array([socket.orientation]))
    return replace(socket, orientation=_plain(vectors.to_quaternions(rotation)[0]))


def _from_table(table: Table) -> tuple[Socket, ...]:
    if not tables.rows(table):
        return ()
    orientations = vectors.to_quaternions(table["rotation"])
    columns = (table["name"].tolist(), table["position"], orientations, table["radius"])
    return tuple(Socket(n, _plain(p), _plain(q), float(r)) for n, p, q, r in zip(*columns, strict=True))


def _plain(values: Array) -> tuple[float, ...]:
    return tuple(values.tolist())
