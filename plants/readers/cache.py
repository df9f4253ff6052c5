"""The models read lately, so that dragging a slider does not read a file again."""

import threading
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias

from plants.base.errors import SporelingError
from plants.base.reading import stamp
from plants.readers.model import Model, read_model

_MOST_MODELS = 16
_MOST_BYTES = 256 * 2**20


@dataclass(frozen=True)
class _Entry:
    outcome: Model | str  # or why it could not be read
    stamps: dict[Path, tuple[int, int]]
    size: int


_Request: TypeAlias = tuple[Path, int, bool, str]  # the arguments of `read_model`
_entries: dict[_Request, _Entry] = {}
_lock = threading.Lock()


def cached_model(
    path: Path, most_triangles: int, conventions: bool = True, vertex_colours: str = "auto"
) -> Model:
    """`read_model`, unless neither the file nor any that it needs has changed."""
    outcome = _entry((path, most_triangles, conventions, vertex_colours)).outcome
    if isinstance(outcome, str):
        raise SporelingError(outcome)
    return outcome


def model_stamps(path: Path, most_triangles: int, conventions: bool, vertex_colours: str) -> object:
    """A value that changes when the model or any of its files does."""
    return list(_entry((path, most_triangles, conventions, vertex_colours)).stamps.values())


def _entry(request: _Request) -> _Entry:
    with _lock:
        entry = _entries.pop(request, None)
        if entry is None or any(stamp(file) != old for file, old in entry.stamps.items()):
            entry = _read(request)
        while len(_entries) >= _MOST_MODELS or sum(other.size for other in _entries.values()) > _MOST_BYTES:
            del _entries[next(iter(_entries))]
        _entries[request] = entry
        return entry


def _read(request: _Request) -> _Entry:
    path = request[0]
    before = {path: stamp(path)}
    try:
        model = read_model(*request)
    except SporelingError as error:
        # The folder changes when a missing buffer is put there.
        return _Entry(str(error), {**before, path.parent: stamp(path.parent)}, 0)
    size = model.image_bytes + sum(replace(mesh, materials=()).nbytes for mesh in model.meshes.values())
    return _Entry(model, {**{file: stamp(file) for file in model.files}, **before}, size)
