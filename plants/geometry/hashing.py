"""Randomness without state: a value depends only on the keys that are hashed for it."""

from functools import lru_cache
from hashlib import blake2b
from typing import Any, TypeAlias, TypeGuard

import numpy as np

from plants.geometry.tables import Array

Key: TypeAlias = int | str | Array | np.integer


@lru_cache(maxsize=8192)
def _word(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest(), "little")


_MASK = 2**64 - 1
_STEP, _FIRST, _SECOND = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB


def hashed(*keys: Key) -> Array:
    """uint64 hashes of words, whole numbers and integer arrays, which broadcast. At least one-dimensional.

    Each key goes through the finaliser of SplitMix64 (Steele, Lea and Flood, 2014).
    """
    # Until the first array, Python's integers do the same sums ten times as fast as numpy would.
    state: Any = 0
    for key in keys:
        word = (
            _word(key)
            if isinstance(key, str)
            else key.astype(np.uint64, copy=False)
            if _is_array(key)
            else int(key) & _MASK
        )
        state = _wrapped(state + _STEP) ^ word
        # `state` is new by now, so an array can be worked on in place.
        for shift, factor in ((30, _FIRST), (27, _SECOND)):
            state ^= state >> shift
            state *= factor
            state = _wrapped(state)
        state ^= state >> 31
    return np.array([state], np.uint64) if isinstance(state, int) else np.asarray(state)


def _is_array(key: Key) -> TypeGuard[Array]:
    return isinstance(key, np.ndarray) and key.ndim > 0


def _wrapped(state: Any) -> Any:
    return state & _MASK if isinstance(state, int) else state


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
