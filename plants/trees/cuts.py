"""Limbs that an artist has cut off, as a project stores them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from plants.base.errors import SporelingError, quoted
from plants.geometry.model import Geometry
from plants.geometry.tables import Array

# A limb's number has its node's mark above 32 bits of its own id, and is exact in any JSON reader.
_OWN_BITS, _MARK_BITS = 32, 20
_ENDS = {"limb": 2 ** (_OWN_BITS + _MARK_BITS), "seed": 2**63}


def limb_numbers(salt: int, ids: Array) -> Array:
    """int64 numbers for the stems with these ids, of the node with this salt."""
    return np.asarray((ids >> np.uint64(64 - _OWN_BITS)).astype(np.int64) | salt % 2**_MARK_BITS << _OWN_BITS)


def is_limb_of(limb: int, salt: int) -> bool:
    return bool(limb >> _OWN_BITS == salt % 2**_MARK_BITS)


def on_limbs(mesh: Geometry, salt: int, ids: Array) -> Geometry:
    """What grows on these stems, which its `plant` column counts. Faces on no limb yet take their stem's number."""
    own = mesh.face_data.get("_limb", np.int64(0))
    if own.all():
        return mesh
    return mesh.with_faces(_limb=np.where(own, own, limb_numbers(salt, ids)[mesh.plants[mesh.faces.firsts]]))


def checked_cuts(records: Sequence[Mapping[str, Any]]) -> tuple[Mapping[str, Any], ...]:
    """One record for each limb, in order. Its `seed`, if any, is the one that the limb's tree grew from."""
    for record in records:
        fits = (type(value) is int and 0 <= value < _ENDS.get(key, 0) for key, value in record.items())
        if "limb" not in record or not all(fits):
            raise SporelingError(f'a cut must be like {{"limb": 12345, "seed": 1}}, not {quoted(record)}.')
    return tuple(record for _, record in sorted({record["limb"]: record for record in records}.items()))
