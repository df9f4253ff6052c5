"""Randomness without state: a value depends only on the keys that are hashed for it."""

from functools import lru_cache
from hashlib import blake2b
from typing import TypeAlias

import numpy as np

from plants.geometry.tables import Array

Key: TypeAlias = int | str | Array | np.integer


@lru_cache(maxsize=8192)
def _word(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest(), "little")


def _mix(state: Array) -> Array:
    """The finaliser of SplitMix64 (Steele, Lea and Flood, 2014)."""
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.asarray(state ^ (state >> np.uint64(31)))


def hashed(*keys: Key) -> Array:
    """uint64 hashes of words, whole numbers and integer arrays, which broadcast. At least one-dimensional."""
    state = np.zeros(1, np.uint64)
    for key in keys:
        if isinstance(key, str | int):
            key = np.uint64(_word(key) if isinstance(key, str) else key % 2**64)
        state = _mix((state + np.uint64(0x9E3779B97F4A7C15)) ^ key.astype(np.uint64, copy=False))
    return state


def uniform(*keys: Key) -> Array:
    """float64 values spread evenly over [0, 1)."""
    return (hashed(*keys) >> np.uint64(11)) * 2.0**-53


def signed(*keys: Key) -> Array:
    """float64 values spread evenly over [-1, 1)."""
    return np.asarray(uniform(*keys) * 2 - 1)


def digest(*parts: object) -> str:
    """A short key for a recipe of plain values and small arrays."""
    state = blake2b(digest_size=16)
    for part in parts:
        state.update(part.tobytes() if isinstance(part, np.ndarray) else ascii(part).encode())
        state.update(b"\0")
    return state.hexdigest()
