"""Where a player stands and looks, as it is typed."""

import math
from typing import NamedTuple

from plants.base.errors import SporelingError, quoted


class Stance(NamedTuple):
    x: float
    y: float
    bearing: float | None = None  # degrees clockwise from +Y; None is the most open way
    tilt: float | None = None  # degrees up


def stance_of(text: str) -> Stance | None:
    if not text.strip():
        return None
    try:
        numbers = [float(word) for word in text.split(",")]
    except ValueError:
        numbers = []
    if not (2 <= len(numbers) <= 4 and all(map(math.isfinite, numbers))):
        raise SporelingError(
            f"{quoted(text)} is not x,y or x,y,bearing or x,y,bearing,tilt, such as 4,-10,90."
        )
    if abs(sum(numbers[3:])) > 89:
        raise SporelingError(f"a tilt is from -89 to 89 degrees, not {numbers[3]:g}.")
    return Stance(*numbers)


def checked_stance(text: str) -> str:
    stance_of(text)
    return text
