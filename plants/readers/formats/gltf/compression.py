"""Draco and meshopt, through their own decoders. Damaged data can crash those, so see `isolation`."""

from typing import Any

import numpy as np

from plants.base import limits
from plants.base.errors import SporelingError
from plants.base.optional import check_installed, require
from plants.geometry.tables import Array

DRACO = "KHR_draco_mesh_compression"
MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")
_DRACO_LIBRARY = ("DracoPy", "Draco compression")
_MESHOPT_LIBRARY = ("meshopt", "meshopt compression")


def extension(holder: dict[str, Any], *names: str) -> dict[str, Any]:
    """What an object holds for the first of these extensions that it has; empty if it has none."""
    held = holder.get("extensions") or {}
    return dict(next((held[name] for name in names if name in held), {}))


def check_decoders(draco: bool, meshopt: bool) -> None:
    for wanted, library in ((draco, _DRACO_LIBRARY), (meshopt, _MESHOPT_LIBRARY)):
        if wanted:
            check_installed(*library)


def decode_draco(data: memoryview, ids: dict[str, Any]) -> tuple[Array, dict[str, Array]]:
    """The (n, 3) triangles, and the (points, width) values of each attribute that `ids` names."""
    draco = require(*_DRACO_LIBRARY)
    try:
        mesh = draco.decode(bytes(data))
        triangles = np.asarray(mesh.faces, np.uint32).reshape(-1, 3)
    except MemoryError:
        raise _damaged("Draco", "it asks for more memory than there is") from None
    except Exception as error:  # its own kinds share no base
        raise _damaged("Draco", "it does not decode") from error
    columns = {attribute["unique_id"]: attribute["data"] for attribute in mesh.attributes}
    for name, number in ids.items():
        if columns.get(number) is None:
            raise _damaged("Draco", f"it has no {name}")
    return triangles, {name: columns[number] for name, number in ids.items()}


def decode_meshopt(data: memoryview, count: int, stride: int, mode: Any, filter_name: Any) -> memoryview:
    """The bytes of a buffer view."""
    meshopt = require(*_MESHOPT_LIBRARY)
    if count * stride > limits.MODEL_BYTES:
        raise SporelingError(f"unpacked, it is over the limit of {limits.MODEL_BYTES // 2**20} MB.")
    try:
        rows = meshopt.decode_gltf_buffer(bytes(data), count, stride, mode, filter_name)
    except (ValueError, RuntimeError) as error:
        raise _damaged("meshopt", str(error)) from error
    return memoryview(rows.tobytes())


def _damaged(method: str, cause: str) -> SporelingError:
    return SporelingError(f"its {method} data is truncated or corrupt ({cause}). Copy or export it again.")
