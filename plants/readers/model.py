"""Reading a model file of any format.

A format is a module here named `from_*`, with `SUFFIXES` and `read(builder)`.
"""

import importlib
import pkgutil
import re
import struct
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from plants.base import limits
from plants.base.errors import SporelingError, unknown
from plants.geometry.combine import merge
from plants.geometry.model import Geometry
from plants.geometry.tables import Table
from plants.readers.builder import ModelBuilder
from plants.readers.sidecars import Reference

_LEVEL = re.compile(r"(.*?)[ _.-]LOD_?(\d{1,2})((?:\.\d+)*)", re.IGNORECASE)
# What walking a file's structure raises where a field is missing or of the wrong kind.
_MALFORMED = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, struct.error)


@dataclass(frozen=True, eq=False)
class Model:
    """What a file holds, in world space: metres, Z up, V up, with normals and no rig."""

    meshes: dict[str, Geometry]  # by node name, made unique
    sockets: Table  # one for each bone and named empty, with radius 0
    textures: tuple[str, ...]  # the names of the images that were read
    warnings: tuple[str, ...]
    files: tuple[Path, ...]  # the other files that it needs, found or not
    up: str = "z"  # the axis of the file that was taken to be up
    references: tuple[Reference, ...] = ()  # to those that were found

    def levels(self) -> list[list[str]]:
        """The names of the meshes to draw at each level of detail, from the finest.

        `Cap_LOD1` stands in for `Cap` or `Cap_LOD0`. A mesh with no lower level is drawn at them all.
        """
        families: dict[str, dict[int, str]] = {}
        for name in self.meshes:
            match = _LEVEL.fullmatch(name)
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
            names = [
                family[max((n for n in family if n <= level), default=min(family))]
                for family in families.values()
                if not whole or min(family) <= level
            ]
            levels.append(names + (whole if level < min((min(f) for f in orphans), default=0) else []))
        return [names for index, names in enumerate(levels) if not index or names != levels[index - 1]]

    def solid(self) -> list[str]:
        """The names of the finest meshes, but for those that are all cut-outs, as leaves on cards are."""
        return [name for name in self.levels()[0] if not _is_cut_out(self.meshes[name])]

    def geometry(self, names: Iterable[str] | None = None) -> Geometry:
        """The named meshes as one, with the sockets. By default, the finest level of the whole model."""
        chosen = self.levels()[0] if names is None else list(names)
        for name in chosen:
            if name not in self.meshes:
                raise unknown("mesh", name, self.meshes)
        return replace(merge(self.meshes[name] for name in chosen), sockets=self.sockets)


def _is_cut_out(mesh: Geometry) -> bool:
    return bool(mesh.materials) and all(mesh.materials[n].cutout for n in np.unique(mesh.face_materials))


@cache
def _readers() -> dict[str, Callable[[ModelBuilder], None]]:
    names = [found.name for found in pkgutil.iter_modules([str(Path(__file__).parent)])]
    modules = [importlib.import_module(f"plants.readers.{n}") for n in names if n.startswith("from_")]
    return {suffix: module.read for module in modules for suffix in module.SUFFIXES}


def model_suffixes() -> list[str]:
    """The endings of the files that can be read, such as `.glb` and `.egg.pz`."""
    return sorted(_readers())


def model_suffix(path: Path) -> str:
    """The ending that makes this a model file, in lower case, or nothing if it is not one."""
    return next((suffix for suffix in _readers() if path.name.lower().endswith(suffix)), "")


def model_name(path: Path) -> str:
    """The file's name without its ending."""
    return path.name[: len(path.name) - len(model_suffix(path))] or "model"


def read_model(path: Path, most_triangles: int = limits.TRIANGLES) -> Model:
    suffix = model_suffix(path)
    if not suffix:
        known = ", ".join(model_suffixes())
        raise SporelingError(f"Cannot read {path}: it is not a kind of model that Sporeling reads ({known}).")
    builder = ModelBuilder(path, model_name(path), most_triangles)
    try:
        with np.errstate(all="ignore"):
            _readers()[suffix](builder)
            if not builder.meshes:
                raise SporelingError("it has no faces. Export it again with its meshes included.")
            sockets = builder.socket_table()
    except SporelingError as error:
        if str(error).startswith(f"Cannot read {path}:"):
            raise
        raise SporelingError(f"Cannot read {path}: {error}") from error
    except (*_MALFORMED, RecursionError) as error:
        cause = (
            f"{error} is missing" if isinstance(error, KeyError) else "a value is of the wrong kind or size"
        )
        raise SporelingError(f"Cannot read {path}: it is corrupt ({cause}). Export it again.") from error
    except MemoryError as error:
        raise SporelingError(f"Cannot read {path}: there is not enough memory for it.") from error
    warnings = tuple(f"{path.name}: {warning}" for warning in builder.warnings)
    images = builder.images
    return Model(
        builder.meshes,
        sockets,
        images.names,
        warnings,
        tuple(builder.files.asked),
        builder.up,
        tuple(builder.files.references),
    )
