"""What a Part asks of the attachment that it grows on, be that another Part or a Branch."""

from collections.abc import Sequence
from typing import Protocol

from plants.geometry.tables import Array
from plants.graph.attachment import Attachment
from plants.kitbash.sides import Sides


class Parent(Attachment, Protocol):
    """Its sides and surfaces are in a space of its own, which `anchors` and `placed` take to the plant's.

    Results are for n `rows` of its elements, and v places on each.
    """

    @property
    def sides(self) -> Sides: ...

    @property
    def socket_names(self) -> Sequence[str]: ...

    def sockets(self, wanted: str = "*", usual: str = "") -> dict[str, Array]:
        """`anchors` for the matching sockets of every element, with their `name`, `number` and `radius`."""

    def surface(self, name: str, rows: Array, t: Array, turns: Array) -> tuple[Array, Array]:
        """(3, n, v) points and outward normals on the `upper` or `under` side."""

    def spans(self, rows: Array) -> Array:
        """(n,) metres across those surfaces, from joint to rim."""

    def anchors(self, rows: Array, points: Array, turns: Array) -> dict[str, Array]:
        """Where children sit, for (3, n) points and (n, 3, 3) rotations."""

    def placed(self, rows: Array, points: Array) -> Array:
        """(n, v, 3) places on the plant, for (3, n, v) points."""

    def wind(self, rows: Array, heights: Array) -> Array:
        """(n, v) bend weights at these heights."""
