"""The times of day that a project can be shown at. They light pictures, and change no model."""

from plants.base.errors import unknown

DAY = "day"
TIMES_OF_DAY = (DAY, "dusk", "night")


def checked_light(name: object) -> str:
    if not isinstance(name, str) or name not in TIMES_OF_DAY:
        raise unknown("light", str(name), TIMES_OF_DAY)
    return name
