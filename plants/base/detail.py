"""The levels of detail, as numbers: 0 is the usual one, and higher ones are coarser."""

from plants.base.errors import unknown

HERO = -1  # one level finer than usual, for close-ups
COLLISION = 3  # plants bring their own collision meshes; to other nodes, it is the lowest level
DETAILS = {"usual": 0, "hero": HERO}  # the levels that a patch can start from, by the names that users give


def level_named(name: str) -> int:
    if not isinstance(name, str) or name not in DETAILS:
        raise unknown("detail", str(name), DETAILS)
    return DETAILS[name]
