"""The columns that have a meaning, declared once for each table. Any other is the user's own attribute."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

_DTYPE_KINDS = {"real": "f", "whole": "iu", "number": "fiu", "hash": "u", "flag": "b", "text": "U"}


@dataclass(frozen=True, eq=False)
class Column:
    help: str
    holds: str = "real"  # one of `_DTYPE_KINDS`
    shape: tuple[int, ...] = ()  # of one row
    missing: ArrayLike = 0  # what rows hold that never had it
    writable: bool = False  # whether Add Attribute may set it
    reserved: bool = (
        True  # if not, projects already have attributes of this name, and Add Attribute lets them
    )
    baked: bool = False  # whether baking carries it into the scene
    length: bool = False  # whether it grows and shrinks with the geometry


class Schema(Mapping[str, Column]):
    """A table's columns. One whose name starts with an underscore is hidden from the user."""

    def __init__(self, **columns: Column) -> None:
        self._columns = columns

    def __getitem__(self, name: str) -> Column:
        return self._columns[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)

    def check(self, table: Mapping[str, NDArray[Any]]) -> None:
        """Raise if one of the table's columns is not as declared, which is a fault in the program."""
        for name in table.keys() & self.keys():
            found, declared = table[name], self[name]
            if found.shape[1:] != declared.shape or found.dtype.kind not in _DTYPE_KINDS[declared.holds]:
                raise TypeError(f"The column {name} is {found.dtype} {found.shape[1:]}, not {declared}.")

    def select(self, table: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
        """Exactly the declared columns, all of which the table must have."""
        self.check(table)
        return {name: table[name] for name in self}

    def baked(self, table: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
        """Those of the table's columns that go into a scene."""
        return {name: column for name, column in table.items() if name in self and self[name].baked}


def is_hidden(name: str) -> bool:
    return name.startswith("_")


PLANT = Column("Its row of the scope; in prototypes, the variant.", "whole", baked=True)
POSITION = Column(
    "In metres. Points have float32, or float64 where they are far: see `precision`.",
    shape=(3,),
    writable=True,
    baked=True,
)
ROTATION = Column("Its X, Y and Z as columns.", shape=(3, 3), missing=np.eye(3))
SCALE = Column("The same along every axis.", missing=1)

# These may lie on points or on corners, and those on corners win.
_SURFACE = {
    "uv": Column("With V up.", shape=(2,), writable=True, baked=True),
    "colour": Column("A linear multiplier.", shape=(3,), missing=1, writable=True, baked=True),
    "normal": Column("Where zero, it is worked out from the faces.", shape=(3,), writable=True, baked=True),
    "tangent": Column("Only its presence counts, as baking works it out afresh.", shape=(4,), baked=True),
    "wind": Column("The bend weight, 0 at the root.", writable=True, baked=True),
}
POINTS = Schema(
    position=POSITION,
    plant=PLANT,
    **_SURFACE,
    id=Column("What its chances are drawn from, where not from its place in the order.", "whole"),
    along=Column("From 0 to 1 along the line that it was made from.", writable=True),
    lift=Column("How far it has been extruded or displaced, in metres.", writable=True),
    copy=Column("Which copy it belongs to.", "number", writable=True),
    phase=Column("Its plant's phase in the wind, from 0 to 1. Only exports have it."),
    _sway=Column(
        "How limbs swing it, in metres: the sum over its ancestors of amplitude times (cos, sin) of phase.",
        shape=(2,),
        baked=True,
        length=True,
    ),
    _flutter=Column(
        "How far it flutters as part of a leaf, in metres. 0 where the leaf is held.", baked=True, length=True
    ),
    _plant_size=Column(
        "The size of its plant in metres, or 0 until that is measured.", baked=True, length=True
    ),
    _impostor_corner=Column(
        "On an impostor's level card: its place from the centre of the views, and their radius, negative below.",
        shape=(4,),
    ),
    _impostor_views=Column(
        "On an impostor: its first tile, its views along a side, and a tile's share of the atlas's side.",
        shape=(3,),
    ),
    _ring=Column("On a swept surface, 1 + `along`, which all points of one ring share."),
)
# All that says how a point moves in the wind. What clings to a surface takes these from it.
WIND_COLUMNS = ("wind", "_plant_size", "_sway", "_flutter")
CORNERS = Schema(
    **_SURFACE,
    smooth=Column("Corners on a point share a normal if they share this. -1 is flat.", "whole", baked=True),
    owner=Column("Its face's material, while baking splits the points between materials.", "whole"),
)
HAS_COLLIDER, COLLIDER, NO_COLLIDER = 1, 2, 3
FACES = Schema(
    material=Column("An index into `materials`.", "whole", baked=True),
    tile=Column("Each value is exported as a mesh of its own.", "whole", writable=True, baked=True),
    detail=Column("The level of detail that it was made for.", "whole", baked=True),
    ground=Column("Part of a ground, which other layers ignore.", "flag", reserved=False),
    backdrop=Column("Shown, but not exported.", "flag", baked=True),
    _collision=Column(
        "`COLLIDER` on a collision mesh, `HAS_COLLIDER` on what that stands for, `NO_COLLIDER` on what gets none.",
        "whole",
        baked=True,
    ),
    _hidden=Column("Made by a hidden node, and so left out of the scene.", "flag"),
    _limb=Column("On a tree, the number that cuts off the stem that it is on; else 0.", "whole", baked=True),
    two_sided=Column("Whether its back shows. Only baked faces have it.", "flag"),
)
SOCKETS = Schema(
    name=Column("What a child asks for it by.", "text"),
    position=POSITION,
    rotation=ROTATION,
    radius=Column("In metres. A child's base is fitted to it, unless either is 0."),
    plant=PLANT,
)
PLACEMENTS = Schema(
    id=Column("What hand edits know the plant by.", "whole"),
    variant=Column("Its prototype.", "whole"),
    position=POSITION,
    rotation=ROTATION,
    scale=SCALE,
    site=Column("Where it meets the ground, in metres. Its position may be sunk under that.", shape=(3,)),
)

# A name means the same in every table.
COLUMNS = {**PLACEMENTS, **SOCKETS, **FACES, **CORNERS, **POINTS}
