"""Reading a model file of any format.

Each is a package in `formats`.
"""

import importlib
import pkgutil
import struct
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from plants.base import limits
from plants.base.detail import HERO
from plants.base.errors import SporelingError, unknown
from plants.geometry.combine import merge
from plants.geometry.model import Geometry
from plants.geometry.seams import join_seams
from plants.geometry.tables import Table
from plants.readers import formats
from plants.readers.builder import ModelBuilder
from plants.readers.levels import levels_by_role, levels_by_suffix
from plants.readers.roles import Role
from plants.readers.sidecars import Reference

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
    roles: dict[str, Role] | None = None  # of the meshes in use; None if conventions are not followed
    image_bytes: int = 0  # in memory

    def levels(self) -> list[list[str]]:
        """The names of the meshes to draw at each level of detail, from the finest."""
        return levels_by_suffix(self.meshes) if self.roles is None else levels_by_role(self.roles)

    def hero(self) -> list[str]:
        """The names of the meshes to draw at hero detail; empty if none is named as a hero's."""
        roles = self.roles or {}
        own = [name for name, role in roles.items() if role.level == HERO and not role.collides]
        families = {roles[name].family for name in own}
        finest = self.levels()[0] if own else []
        kept = [name for name in finest if roles[name].family not in families]
        # Named apart, as `Mushroom` and `Cap_LODhero`, it can only stand for the whole.
        return own + kept if len(kept) < len(finest) else own

    def colliders(self) -> list[str]:
        """The names of the collision meshes. Where each level has its own, those of the finest."""
        found = {name: role.level for name, role in (self.roles or {}).items() if role.collides}
        finest = min((level for level in found.values() if level is not None), default=None)
        return [name for name, level in found.items() if level in (None, finest)]

    def collider(self) -> Geometry:
        """The collision meshes as one, with nothing but positions."""
        meshes = (self.meshes[name] for name in self.colliders())
        return merge(join_seams(Geometry.of(mesh.positions, mesh.faces)) for mesh in meshes)

    def only(self, names: Iterable[str]) -> "Model":
        """With just these meshes drawn. Those of the finest level keep their lower levels and colliders."""
        chosen, finest = [name for name in names if name in self.meshes], set(self.levels()[0])
        if self.roles is None or not finest.issuperset(chosen):
            return replace(self, roles={name: Role(name) for name in chosen})
        if finest == set(chosen):
            return self
        families = {self.roles[name].family for name in finest}
        kept = {name: self.roles[name] for name in chosen}
        wanted = {role.family for role in kept.values()}
        for name, role in self.roles.items():
            # `UCX_Rock_2_00` belongs to `Rock_2` rather than to `Rock`.
            stems = (role.family[:end] for end in range(len(role.family), -1, -1))
            if name not in finest and next((stem for stem in stems if stem in families), None) in wanted:
                kept[name] = role
        return replace(self, roles=kept)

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
    used = [mesh.materials[number] for number in np.unique(mesh.face_materials)] if mesh.materials else []
    return bool(used) and all(material.uses_alpha and material.texture for material in used)


@cache
def _readers() -> dict[str, Callable[[ModelBuilder], None]]:
    names = [found.name for found in pkgutil.iter_modules(formats.__path__)]
    modules = [importlib.import_module(f"{formats.__name__}.{name}.reader") for name in names]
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


def read_model(
    path: Path, most_triangles: int = limits.TRIANGLES, conventions: bool = True, vertex_colours: str = "auto"
) -> Model:
    """Without the `conventions` of engines, every mesh is drawn but for those whose names end as `_LOD1` does."""
    suffix = model_suffix(path)
    if not suffix:
        known = ", ".join(model_suffixes())
        raise SporelingError(f"Cannot read {path}: it is not a kind of model that Sporeling reads ({known}).")
    builder = ModelBuilder(path, model_name(path), most_triangles, conventions, vertex_colours)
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
    return Model(
        builder.meshes,
        sockets,
        tuple(dict.fromkeys([*builder.images.names, *builder.maps.names])),
        warnings,
        tuple(builder.files.asked),
        builder.up,
        tuple(builder.files.references),
        builder.roles(),
        builder.images.nbytes + builder.maps.nbytes,
    )
