"""From a sized shape to its place on the plant: bent along its length, then turned and moved."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from plants.geometry import vectors
from plants.geometry.tables import Array

_STEPS = 24  # straight pieces in a bent spine
_UP = np.array([0.0, 0.0, 1.0])


@dataclass(frozen=True, eq=False)
class Pose:
    """A row for each element."""

    origin: Array  # (n, 3)
    rotation: Array  # (n, 3, 3)
    bend: Array  # (n, 2): towards which way in its own XY its tip turns, by this many radians
    length: Array  # (n,) metres over which it bends
    stiffness: Array  # (n,) 0 bends evenly; more keeps the base straight and curls the tip

    @cached_property
    def _arc(self) -> tuple[Array, Array, Array]:
        """The (n,) angle at the tip, the (n, 2) unit way that it bends, and the (2, n, steps + 1) spine."""
        angle = np.hypot(*self.bend.T)
        way = np.where(angle[:, None] > 0, self.bend / np.maximum(angle, 1e-12)[:, None], (0, -1))
        middles = (np.arange(_STEPS, dtype=np.float32) + 0.5) / _STEPS
        turned = (angle[:, None] * middles ** (1 + self.stiffness[:, None])).astype(np.float32)
        spine = np.zeros((2, len(angle), _STEPS + 1), np.float32)
        np.cumsum(np.stack([np.sin(turned), np.cos(turned)]), axis=2, out=spine[:, :, 1:])
        spine *= (self.length / _STEPS)[:, None]
        return angle.astype(np.float32), way.astype(np.float32), spine

    def _turn(self, rows: Array, share: Array) -> Array:
        return np.asarray(
            self._arc[0][rows, None] * share ** (1 + self.stiffness[rows, None].astype(np.float32))
        )

    def points(self, rows: Array, points: Array) -> Array:
        """(n, v, 3) places on the plant, for (3, n, v) sized points."""
        if self.bend[rows].any():
            points = self._bent(rows, points)
        turned = np.moveaxis(points, 0, -1) @ self.rotation[rows].astype(np.float32).transpose(0, 2, 1)
        turned += self.origin[rows, None].astype(np.float32)
        return np.asarray(turned)

    def _bent(self, rows: Array, points: Array) -> Array:
        _, way, spine = self._arc
        x, y, z = points
        way_x, way_y, length = way[rows, :1], way[rows, 1:], self.length[rows, None].astype(np.float32)
        share = np.clip(z / length, 0, 1)
        step = np.minimum(np.floor(share * _STEPS), _STEPS - 1)
        index = rows[:, None] * (_STEPS + 1) + step.astype(np.intp)
        before, after = (np.take(spine.reshape(2, -1), index + side, axis=1) for side in (0, 1))
        aside, up = before + (after - before) * (share * _STEPS - step)
        turn = self._turn(rows, share)
        cos, sin = np.cos(turn), np.sin(turn)
        across, beyond = x * way_x + y * way_y, z - share * length
        shift = aside + across * (cos - 1) + beyond * sin
        return np.stack([x + shift * way_x, y + shift * way_y, up - across * sin + beyond * cos])

    def frames(self, rows: Array, heights: Array) -> Array:
        """(n, 3, 3) orientations of the spine at these (n,) sized heights."""
        if not self.bend[rows].any():
            return np.asarray(self.rotation[rows])
        turn = self._turn(rows, np.clip(heights / self.length[rows], 0, 1)[:, None])[:, 0]
        way = self._arc[1][rows]
        axes = np.column_stack([-way[:, 1], way[:, 0], np.zeros(len(rows))])
        return np.asarray(self.rotation[rows] @ vectors.about(axes, turn))


def lit(rotation: Array, upright: Array, face_light: Array) -> Array:
    """The rotations with Z turned that share of the way up, and then rolled to bring +Y towards the sky."""
    if upright.any():
        rotation = vectors.between(rotation[:, :, 2], _UP, upright) @ rotation
    if face_light.any():
        up = rotation[:, 2]
        roll = np.where(np.hypot(up[:, 0], up[:, 1]) > 1e-4, np.arctan2(-up[:, 0], up[:, 1]), 0)
        rotation = rotation @ vectors.about(_UP, roll * face_light)
    return rotation


def bends(rotation: Array, droop: Array, curl: Array) -> Array:
    """`Pose.bend` for a droop towards the ground, which stops at straight down, and a curl towards +Y."""
    up = rotation[:, 2]
    level = np.hypot(up[:, 0], up[:, 1])[:, None]
    downhill = np.where(level > 1e-4, -up[:, :2] / np.maximum(level, 1e-4), (0, -1))
    from_up = np.arccos(up[:, 2].clip(-1, 1))
    return np.asarray(downhill * np.clip(droop, -from_up, np.pi - from_up)[:, None] + np.outer(curl, (0, 1)))
