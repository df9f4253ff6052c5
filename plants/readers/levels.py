"""Which of a file's meshes are drawn at each level of detail."""

import re
from collections.abc import Iterable, Mapping

from plants.readers.roles import BILLBOARD, COPY_NUMBER, Role

_SUFFIX = re.compile(r"(.*?)[ _.-]LOD_?(\d{1,2})((?:\.\d+)*)", re.IGNORECASE)


def levels_by_role(roles: Mapping[str, Role]) -> list[list[str]]:
    """The names at each level, from the finest. A family with no lower level is drawn at them all.

    A family with no finest level, as `Tree_LOD2` beside `Bark_LOD1` and `Leaves_LOD1`, takes over from all that
    end before it starts.
    """
    drawn = {name: role for name, role in roles.items() if role.drawn}
    numbers = sorted({role.level or 0 for role in drawn.values()})
    finest = {role.family for role in drawn.values() if (role.level or 0) == numbers[0]}
    families: dict[str | None, dict[int, list[str]]] = {}
    for name, role in drawn.items():
        family = role.family if role.family in finest else COPY_NUMBER.sub("", role.family)
        key = None if role.level == BILLBOARD else family
        families.setdefault(key, {}).setdefault(role.level or 0, []).append(name)
    first_end = min((max(f) for f in families.values() if numbers[0] in f), default=0)
    takeovers = {min(family) for family in families.values() if min(family) > first_end}
    levels = []
    for level in numbers:
        since = max((start for start in takeovers if start <= level), default=0)
        levels.append(
            [
                name
                for family in families.values()
                if max(family) >= since and (min(family) <= level or min(family) not in takeovers)
                for name in family[max((n for n in family if n <= level), default=min(family))]
            ]
        )
    return _distinct(levels) or [[]]


def levels_by_suffix(names: Iterable[str]) -> list[list[str]]:
    """The same where only an ending such as `_LOD1` counts. Saved projects and kits rely on this as it is."""
    families: dict[str, dict[int, str]] = {}
    for name in names:
        match = _SUFFIX.fullmatch(name)
        family, level = (match[1] + match[3], int(match[2])) if match else (name, 0)
        if families.setdefault(family, {}).setdefault(level, name) != name:
            families[name] = {0: name}
    orphans = [family for family in families.values() if 0 not in family]
    whole = [family[0] for family in families.values() if list(family) == [0]]
    if orphans and whole:
        # Named apart, as `Mushroom` and `Cap_LOD1`: the lower levels can only be those of the rest.
        families = {key: family for key, family in families.items() if list(family) != [0]}
    else:
        whole = []
    levels = []
    for level in sorted({0, *(level for family in families.values() for level in family)}):
        drawn = [
            family[max((n for n in family if n <= level), default=min(family))]
            for family in families.values()
            if not whole or min(family) <= level
        ]
        levels.append(drawn + (whole if level < min((min(f) for f in orphans), default=0) else []))
    return _distinct(levels)


def _distinct(levels: list[list[str]]) -> list[list[str]]:
    return [names for index, names in enumerate(levels) if not index or names != levels[index - 1]]
