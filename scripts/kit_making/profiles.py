"""Profiles and outlines: rows of two numbers, written as text."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from plants.geometry.tables import Array


def numbers(text: str) -> Array:
    """(k,) numbers from text such as `0 1, .5 2`."""
    return np.array(text.replace(",", " ").split(), float)


def pairs(text: str) -> Array:
    """Those numbers as (k, 2)."""
    return numbers(text).reshape(-1, 2)


def arc_shares(profile: Array) -> Array:
    """How far along a (k, 2) profile each of its points is, from 0 to 1."""
    distance = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(profile, axis=0), axis=1))])
    return np.asarray(distance / distance[-1])


def simplified(profile: Array, inner: int) -> Array:
    """The numbers of a (k, 2) profile's two ends, and of the `inner` rows between that follow it best."""
    count = len(profile)
    t = arc_shares(profile)
    # The last column stands for a bend, which needs rows all the way along.
    columns = np.column_stack([profile, profile[:, 0] ** 2 * 1.5])

    def error(rows: tuple[int, ...]) -> float:
        kept = [0, *rows, count - 1]
        return round(sum(float(np.square(np.interp(t, t[kept], c[kept]) - c).sum()) for c in columns.T), 9)

    return np.array([0, *min(combinations(range(1, count - 1), min(inner, count - 2)), key=error), count - 1])


def profile_rows(profile: Array, t: Sequence[float] | Array) -> tuple[tuple[float, ...], ...]:
    """A profile as a `Lathe` stores it."""
    return tuple(map(tuple, np.column_stack([profile, t]).tolist()))
