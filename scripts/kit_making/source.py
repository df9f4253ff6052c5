"""What a kit's source declares: parts, and a maker for each shape."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from plants.geometry.model import Geometry
from plants.kitbash.importing.sockets import aimed
from plants.kitbash.kit import KitPart, Lathe, Socket

LEVELS = 3
Recipe = TypeVar("Recipe")


@dataclass(frozen=True)
class Made:
    """A shape at one level of detail. The sockets of level 0 are the ones kept."""

    mesh: Geometry
    sockets: tuple[Socket, ...] = ()
    lathe: Lathe | None = None


Maker = Callable[[int], Made]  # given the level of detail


@dataclass(frozen=True)
class PartSource:
    makers: Mapping[str, Maker]
    usage: KitPart = field(default_factory=KitPart)  # all but its shapes


@dataclass(frozen=True)
class KitSource:
    description: str
    parts: Mapping[str, PartSource]


def part(
    make: Callable[[Recipe, int], Made], recipes: Mapping[str, Recipe], layout: str, on: str = "socket"
) -> PartSource:
    return PartSource(
        {n: partial(make, recipe) for n, recipe in recipes.items()}, KitPart(layout=layout, on=on)
    )


def aimed_socket(name: str, position: ArrayLike, direction: ArrayLike, radius: float = 0.0) -> Socket:
    """A socket whose Z points along `direction`."""
    return aimed(Socket(name, tuple(np.asarray(position, float)), radius=radius), direction)
