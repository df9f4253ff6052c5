"""A kit: a folder of rig-free meshes, and the `kit.json` that holds their sockets. See docs/formats.md."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from plants.base import folders
from plants.base.errors import SporelingError, quoted, unknown
from plants.base.jsontext import dump_json, fields
from plants.base.reading import local_path, read_json, stamp

FORMAT = "sporeling-kit"
VERSION = 1
BASE = "base"  # the socket by which a shape sits on its parent; without one, it sits by its origin

PLACES = ("socket", "side", "upper", "under")
FITS = ("rigid", "sleeve", "underside")
LAYOUTS = ("none", "strip", "disc", "leaf")
PROFILES = ("side", "upper", "under")


@dataclass(frozen=True)
class Socket:
    """A bone, in the shape's own world space. What attaches there grows along the socket's Z."""

    name: str
    position: tuple[float, ...] = (0.0, 0.0, 0.0)
    orientation: tuple[float, ...] = (0.0, 0.0, 0.0, 1.0)  # a quaternion: x, y, z, w
    radius: float = 0.0  # a child's base is fitted to it, unless either is 0


@dataclass(frozen=True)
class Lathe:
    """The surfaces of a round shape at one level of detail, to which its children conform."""

    sides: int
    # Rows of (radius, z, t) about the base's axis, with t rising from 0 to 1: `side` upwards, the others outwards.
    profiles: Mapping[str, tuple[tuple[float, ...], ...]]


@dataclass(frozen=True)
class ShapeEntry:
    file: str  # relative to the kit; holds meshes NAME, and perhaps NAME_LOD1 and NAME_LOD2
    sockets: tuple[Socket, ...] = ()
    lathes: tuple[Lathe, ...] = ()  # by level of detail; with none, they are measured from the mesh
    source: Mapping[str, Any] = field(default_factory=dict)  # how it was imported, to do that again


@dataclass(frozen=True)
class KitPart:
    shapes: Mapping[str, ShapeEntry] = field(default_factory=dict)
    on: str = "socket"  # where on its parent it goes unless the Part says otherwise: one of PLACES
    socket: str = ""  # and on which socket; by default the parent's tip
    fit: str = "rigid"  # one of FITS
    layout: str = "none"  # how its UVs lie for painting: one of LAYOUTS


@dataclass(frozen=True)
class Kit:
    folder: Path
    parts: Mapping[str, KitPart] = field(default_factory=dict)
    description: str = ""
    licence: str = ""
    revision: int = 1

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def archive(self) -> Path:
        return folders.archive(self.folder, self.revision)

    @property
    def entries(self) -> list[ShapeEntry]:
        return [entry for part in self.parts.values() for entry in part.shapes.values()]

    @property
    def files(self) -> list[Path]:
        """Its archive, then its shapes' files."""
        return list(dict.fromkeys([self.archive, *map(self.path_of, self.entries)]))

    def path_of(self, entry: ShapeEntry) -> Path:
        return local_path(entry.file, self.folder)


def read_kit(folder: Path, revision: int = 1) -> Kit:
    return _read(folder.absolute(), revision, stamp(folders.archive(folder, revision)))


@lru_cache(maxsize=64)
def _read(folder: Path, revision: int, _stamp: object) -> Kit:
    archive = folders.archive(folder, revision)
    data = read_json(archive)
    try:
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise SporelingError(f'this is not a Sporeling kit: it has no "format": "{FORMAT}".')
        if isinstance(data.get("version"), int) and data["version"] > VERSION:
            raise SporelingError(
                f"it was saved by a newer Sporeling (format version {data['version']}; this one reads up to "
                f"{VERSION}). Update Sporeling to use it."
            )
        shape = {"format": str, "version": int, "description": str, "licence": str, "parts": dict}
        data = fields(data, shape, "the kit", "version", "parts")
        parts = {name: _part(part, name, folder) for name, part in data["parts"].items()}
    except SporelingError as error:
        raise SporelingError(f"{archive}: {error}") from error
    return Kit(folder, parts, data.get("description", ""), data.get("licence", ""), revision)


def _part(data: Any, name: str, folder: Path) -> KitPart:
    shape = {"shapes": dict, "on": str, "socket": str, "fit": str, "layout": str}
    data = fields(data, shape, f"the part {name}", "shapes")
    for key, allowed in (("on", PLACES), ("fit", FITS), ("layout", LAYOUTS)):
        if data.get(key, allowed[0]) not in allowed:
            raise unknown(f"value of {key!r} in the part {name}:", data[key], allowed)
    shapes = {key: _shape(entry, f"the shape {name}/{key}", folder) for key, entry in data["shapes"].items()}
    return KitPart(**{**data, "shapes": shapes})


def _shape(data: Any, what: str, folder: Path) -> ShapeEntry:
    data = fields(data, {"file": str, "sockets": list, "lathes": list, "source": dict}, what, "file")
    if not local_path(data["file"], folder).is_relative_to(local_path(".", folder)):
        raise SporelingError(f"the file of {what}, {quoted(data['file'])}, is outside the kit's folder.")
    sockets = tuple(_socket(entry, f"a socket of {what}") for entry in data.get("sockets", []))
    lathes = tuple(_lathe(entry, f"a lathe of {what}") for entry in data.get("lathes", []))
    return ShapeEntry(data["file"], sockets, lathes, data.get("source", {}))


def _numbers(data: Any, count: int, what: str) -> tuple[float, ...]:
    if isinstance(data, list) and len(data) == count:  # noqa: SIM102
        if all(isinstance(x, int | float) and abs(x) <= 1e6 for x in data):
            return tuple(map(float, data))
    raise SporelingError(f"{what} needs {count} finite numbers, not {quoted(data)}.")


def _socket(data: Any, what: str) -> Socket:
    shape = {"name": str, "position": list, "orientation": list, "radius": (int, float)}
    data = fields(data, shape, what, "name", "position")
    orientation = _numbers(data.get("orientation", [0, 0, 0, 1]), 4, f"the orientation of {what}")
    radius = _numbers([data.get("radius", 0)], 1, f"the radius of {what}")[0]
    if max(map(abs, orientation)) < 1e-6 or radius < 0:
        raise SporelingError(f"{what} needs an orientation that is not all zeros, and a radius of 0 or more.")
    return Socket(data["name"], _numbers(data["position"], 3, f"the position of {what}"), orientation, radius)


def _lathe(data: Any, what: str) -> Lathe:
    data = fields(data, {"sides": int, **dict.fromkeys(PROFILES, list)}, what, "sides")
    profiles = {key: tuple(_numbers(row, 3, what) for row in data[key]) for key in PROFILES if key in data}
    for key, rows in profiles.items():
        t = [row[2] for row in rows]
        if not 2 <= len(t) <= 256 or t != sorted(t) or (t[0], t[-1]) != (0, 1):
            raise SporelingError(
                f"the {key} profile in {what} needs 2 to 256 rows, with t rising from 0 to 1."
            )
    if not 3 <= data["sides"] <= 256:
        raise SporelingError(f"{what} needs 3 to 256 sides.")
    return Lathe(data["sides"], profiles)


def dump_kit(kit: Kit) -> bytes:
    """The bytes of its `kit.json`."""

    def rounded(values: Any) -> Any:
        return (np.round(np.array(values, float), 7) + 0.0).tolist()

    def filled(**data: Any) -> dict[str, Any]:
        return {key: value for key, value in data.items() if value or key in ("shapes", "parts")}

    def shape(entry: ShapeEntry) -> dict[str, Any]:
        sockets = [
            {"name": s.name} | {k: rounded(v) for k, v in vars(s).items() if k != "name"}
            for s in entry.sockets
        ]
        lathes = [{"sides": x.sides} | {k: rounded(v) for k, v in x.profiles.items()} for x in entry.lathes]
        return filled(file=entry.file, sockets=sockets, lathes=lathes, source=dict(entry.source))

    parts = {
        name: filled(
            on=p.on,
            socket=p.socket,
            fit=p.fit,
            layout=p.layout,
            shapes={k: shape(e) for k, e in p.shapes.items()},
        )
        for name, p in kit.parts.items()
    }
    head = filled(
        format=FORMAT, version=VERSION, description=kit.description, licence=kit.licence, parts=parts
    )
    return dump_json(head, width=400)
