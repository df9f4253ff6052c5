"""Limbs that an artist has cut off, as a project stores them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from plants.base.errors import SporelingError, quoted
from plants.geometry.tables import Array

# A limb's number has its node's mark above 32 bits of its own id, and is exact in any JSON reader.
_OWN_BITS, _MARK_BITS = 32, 20


def limb_numbers(salt: int, ids: Array) -> Array:
    """int64 numbers for the stems with these ids, of the node with this salt."""
    return np.asarray((ids >> np.uint64(64 - _OWN_BITS)).astype(np.int64) | salt % 2**_MARK_BITS << _OWN_BITS)


def is_limb_of(limb: int, salt: int) -> bool:
    return bool(limb >> _OWN_BITS == salt % 2**_MARK_BITS)


def checked_cuts(records: Sequence[Mapping[str, Any]]) -> tuple[Mapping[str, Any], ...]:
    """One record for each limb, in order."""
    for record in records:
        limb = record.get("limb") if isinstance(record, dict) and len(record) == 1 else None
        if type(limb) is not int or not 0 <= limb < 2 ** (_OWN_BITS + _MARK_BITS):
            raise SporelingError(f'a cut must be like {{"limb": 12345}}, not {quoted(record)}.')
    return tuple({"limb": limb} for limb in sorted({record["limb"] for record in records}))
