"""The hero meshes of a built-in kit: one archive beside its revisions, which never change.

A mesh is filed under the digest of the file that it refines. So it serves every revision that has that file, and no
other. Columns are stored as differences of 16-bit whole numbers, which pack to an eighth of a `.glb`.
"""

import hashlib
import io
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from plants.base.errors import SporelingError
from plants.geometry.model import Chains, Geometry
from plants.geometry.tables import Array
from plants.kitbash.kit import PROFILES, Lathe

ARCHIVE = "hero.npz"
_STEPS = {
    "position": 2**13,
    "uv": 2**12,
    "colour": 2**6,
}  # from 0 to a column's largest value, or a little more


@dataclass(frozen=True, eq=False)
class HeroMesh:
    mesh: Geometry  # triangles, with hard edges where points are doubled
    lathe: Lathe | None = None  # where children are to follow the finer surface
    relief: str = ""  # the painted pattern that it has as real shapes


def hero_key(shape_file: Path) -> str:
    return hashlib.sha256(shape_file.read_bytes()).hexdigest()[:16]


def read_hero(folder: Path, shape_file: Path) -> HeroMesh | None:
    """The hero mesh for one of the files of the kit in a folder, if it has one."""
    if not (path := folder / ARCHIVE).is_file():
        return None
    try:
        start = f"{hero_key(shape_file)}/"
        with np.load(path) as archive:
            own = {name.removeprefix(start): archive[name] for name in archive if name.startswith(start)}
        return _decoded(own) if own else None
    except (OSError, EOFError, ValueError, LookupError, zipfile.BadZipFile) as error:
        raise SporelingError(
            f"{path} is damaged. Restore it, or delete it to do without hero detail."
        ) from error


def dump_heroes(heroes: Mapping[str, HeroMesh]) -> bytes:
    """The archive's bytes, for meshes by their `hero_key`."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for key, hero in sorted(heroes.items()):
            for name, values in _encoded(hero).items():
                np.save(data := io.BytesIO(), values)
                archive.writestr(
                    zipfile.ZipInfo(f"{key}/{name}.npy"), data.getvalue(), zipfile.ZIP_DEFLATED, 9
                )
    return stream.getvalue()


def _differences(rows: Array) -> Array:
    return np.ascontiguousarray(np.diff(rows, axis=0, prepend=0).T, np.int16)


def _encoded(hero: HeroMesh) -> dict[str, Array]:
    mesh, lathe = hero.mesh, hero.lathe
    size = 2.0 ** np.ceil(np.log2(np.abs(mesh.positions).max()) + 0.01)
    arrays = {
        "header": np.array([size, lathe.sides if lathe else 0]),
        "triangles": _differences(mesh.triangles),
    }
    for name, column in mesh.points.items():
        arrays[name] = _differences(np.rint(column * _STEPS[name] / (size if name == "position" else 1)))
    if hero.relief:
        arrays["relief"] = np.array(hero.relief)
    return arrays | {
        name: np.array(rows, np.float32) for name, rows in (lathe.profiles if lathe else {}).items()
    }


def _decoded(arrays: Mapping[str, Array]) -> HeroMesh:
    size, sides = arrays["header"].tolist()
    points = {
        name: (arrays[name].T.cumsum(axis=0) * (size if name == "position" else 1) / steps).astype(
            np.float32, "C"
        )
        for name, steps in _STEPS.items()
        if name in arrays
    }
    profiles = {name: tuple(map(tuple, arrays[name].tolist())) for name in PROFILES if name in arrays}
    mesh = Geometry(points, Chains.of(arrays["triangles"].T.cumsum(axis=0)))
    return HeroMesh(mesh, Lathe(int(sides), profiles) if sides else None, str(arrays.get("relief", "")))
