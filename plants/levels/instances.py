"""A layer's plants, stored small. What takes more room is worked out when it is asked for."""

from collections.abc import Iterator, Mapping

import numpy as np

from plants.geometry import tables, vectors
from plants.geometry.blocks import in_blocks
from plants.geometry.schema import PLACEMENTS, Column, Schema
from plants.geometry.tables import Array, Table

_UNIT = 2**15 - 1

# 32 bytes a plant, or 44 where positions are far.
INSTANCES = Schema(
    id=PLACEMENTS["id"],
    position=PLACEMENTS["position"],
    scale=PLACEMENTS["scale"],
    pose=Column("Its turn, in half turns, and the X and Y of its up: 16-bit shares of 1.", "whole", (3,)),
    prototype=Column("Its species times the layer's variants, plus its variant.", "whole"),
)


def packed_pose(degrees: Array, ups: Array | None) -> Array:
    pose = np.zeros((len(degrees), 3), np.int16)
    pose[:, 0] = np.rint(degrees * (2**15 / 180)).astype(np.int64)  # which wraps round, as an angle does
    if ups is not None:
        pose[:, 1:] = np.rint(ups[:, :2] * _UNIT)
    return pose


def pose_quaternions(pose: Array) -> Array:
    """(n, 4) float32 x, y, z, w: the turn, and then the shortest lean."""
    result = np.empty((len(pose), 4), np.float32)

    def work(block: slice) -> None:
        half = pose[block, 0] * np.float32(np.pi / 2**16)
        x, y = (pose[block, axis] * np.float32(1 / _UNIT) for axis in (1, 2))
        w = np.sqrt((1 + np.sqrt(np.maximum(1 - x * x - y * y, 0))) / 2)
        lean_x, lean_y, cos, sin = -y / (2 * w), x / (2 * w), np.cos(half), np.sin(half)
        parts = (lean_x * cos + lean_y * sin, lean_y * cos - lean_x * sin, w * sin, w * cos)
        for axis, part in enumerate(parts):
            result[block, axis] = part

    in_blocks(len(pose), work)
    return result


class Instances(Mapping[str, Array]):
    """One species' `PLACEMENTS`. Its `rotation` and `site` are made afresh at each asking."""

    def __init__(self, stored: Table, variants: int, sink: float) -> None:
        self.stored, self._variants, self._sink = stored, variants, sink
        for column in stored.values():
            column.flags.writeable = False

    def __getitem__(self, name: str) -> Array:
        if name == "variant":
            return np.asarray(self.stored["prototype"].astype(np.int32) % self._variants)
        if name == "rotation":
            return vectors.from_quaternions(self.quaternions)
        if name == "site":
            position = self.stored["position"]
            return position + np.array([0, 0, self._sink], position.dtype) if self._sink else position
        return self.stored[name]

    def __contains__(self, name: object) -> bool:
        return name in PLACEMENTS

    def __iter__(self) -> Iterator[str]:
        return iter(PLACEMENTS)

    def __len__(self) -> int:
        return len(PLACEMENTS)

    def take(self, rows: Array) -> "Instances":
        return Instances(tables.take(self.stored, rows), self._variants, self._sink)

    @property
    def quaternions(self) -> Array:
        return pose_quaternions(self.stored["pose"])
