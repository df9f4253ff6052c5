"""Add Attribute."""

import numpy as np

from plants.base.errors import SporelingError, quoted
from plants.geometry import schema, vectors
from plants.geometry.model import Geometry
from plants.geometry.transform import deform
from plants.graph import settings as s
from plants.graph.context import Context
from plants.graph.elements import GEOMETRY, at_faces, at_points, keeping_pools
from plants.graph.kinds import Node, node
from plants.graph.values import Value
from plants.graph.varying import Varying
from plants.modelling.attributes import drop_columns

_TABLES = {"faces": schema.FACES, "points": {**schema.CORNERS, **schema.POINTS}}
_DECLARED = [(name, c, over) for over, table in _TABLES.items() for name, c in table.items() if c.reserved]
# A rotation cannot be typed, and `self` cannot be passed as a keyword.
_RESERVED = {"rotation", "self", *(name for name, column, _ in _DECLARED if not column.writable)}
# Attributes that Sporeling acts on: where each must be stored, and as what.
_MEANINGS = {name: (over, "vector" if column.shape else "number") for name, column, over in _DECLARED}


def _checked(name: Value) -> Value:
    name = name.strip().removeprefix("@")
    name = "colour" if name == "color" else name
    if not (name.isascii() and name.isidentifier()) or schema.is_hidden(name):
        raise SporelingError(f"{quoted(name)} cannot name an attribute. Use letters, digits and underscores.")
    if name in _RESERVED:
        raise SporelingError(
            f"{quoted(name)} is an attribute that Sporeling keeps for itself. Choose another."
        )
    return name


@node("Add Attribute", "General")
class AddAttribute(Node):
    """Stores a value on every point or face, for later formulas to read as @name.

    Some names have an effect. On points: the vectors position, normal, uv and colour (a tint), and the
    number wind. On faces: the number tile, where each value is exported as a mesh of its own.
    """

    inputs = GEOMETRY
    batch = True
    per_element = True
    keeps_pools = True

    name: str = s.text("value", "What formulas will call it.", check=_checked)
    over: str = s.choice(["points", "faces"], "What holds it.")
    type: str = s.choice(["number", "vector"], "One number each, or three.")
    value: Varying = s.number(
        0,
        "A number, a range drawn for each element, or a formula.",
        soft=(0, 1),
        varies=True,
        when=("type", ("number",)),
    )
    vector: Varying = s.vector(
        ("@x", "@y", "@z"),
        "Three numbers, ranges or formulas.",
        soft=(-1, 1),
        varies=True,
        when=("type", ("vector",)),
    )

    def run(self, context: Context) -> Geometry:
        over, kind = _MEANINGS.get(self.name, (self.over, self.type))
        if (over, kind) != (self.over, self.type):
            raise SporelingError(
                f"@{self.name} is a {kind} on {over}. Set type to {kind} and over to {over}."
            )
        return keeping_pools(self, context, AddAttribute._added)

    def _added(self, geometry: Geometry) -> Geometry:
        setting = self.value if self.type == "number" else self.vector
        if self.over == "faces":
            values = at_faces(setting, geometry)
            column = (
                np.abs(np.rint(values)).astype(np.int32) if self.name == "tile" else values.astype(np.float32)
            )
            return geometry.with_faces(**{self.name: column})
        if self.name == "position":
            return deform(geometry, at_points(setting, geometry))
        column = at_points(setting, geometry).astype(np.float32)
        if self.name == "normal":
            column = vectors.unit(column, 0)
        elif self.name in ("colour", "wind"):
            column = column.clip(0, 1)
        return drop_columns(geometry, self.name).with_points(
            **{self.name: column[:, :2] if self.name == "uv" else column}
        )
