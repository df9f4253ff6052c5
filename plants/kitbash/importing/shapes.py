"""An artist's model files into a kit, and changes to the shapes that came that way."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from plants.base import folders, limits
from plants.base.errors import SporelingError, quoted, unknown
from plants.base.identity import same_file
from plants.base.reading import local_path, read_bytes
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.geometry.transform import transform
from plants.graph.document import Document
from plants.kitbash import lookup
from plants.kitbash.importing.draft import LARGEST, Draft, changing
from plants.kitbash.importing.sockets import base_position, moved, sockets_for
from plants.kitbash.kit import BASE, KitPart, ShapeEntry, Socket, read_kit
from plants.readers.detail import LEVELS
from plants.readers.materials.vertex_colours import CHOICES
from plants.readers.model import Model, model_name, read_model
from plants.readers.pivots import up_axis_correction

_PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class Source:
    """How a shape was imported, as its `source` in kit.json."""

    file: str = ""  # relative to the kit
    scale: float = 1.0
    up: str = "y"
    up_chosen: bool = False  # if not, the file says, and may say otherwise next time
    proposed: tuple[str, ...] = ()  # sockets that are our guess
    edited: tuple[str, ...] = ()  # sockets that the artist has set or removed here, which an import spares
    respects_origin: bool = False  # if not, its base was proposed at its lowest point, and stays there
    vertex_colours: str = ""  # the choice, if the artist made one

    @staticmethod
    def of(entry: ShapeEntry) -> "Source":
        """Whatever makes sense in it: the file may have been edited by hand."""
        data = entry.source
        file, scale = data.get("file"), data.get("scale")
        proposed, edited = (
            tuple(map(str, names)) if isinstance(names, list | tuple) else ()
            for names in (data.get("proposed"), data.get("edited"))
        )
        return Source(
            file if isinstance(file, str) else "",
            float(scale) if isinstance(scale, int | float) and 1e-6 <= scale <= LARGEST else 1.0,
            "z" if data.get("up") == "z" else "y",
            bool(data.get("up_chosen")),
            proposed,
            edited,
            bool(data.get("respects_origin")),
            colours if (colours := data.get("vertex_colours")) in CHOICES else "",
        )

    def to_json(self) -> dict[str, Any]:
        return {key: list(v) if isinstance(v, tuple) else v for key, v in asdict(self).items() if v}

    def path(self, kit: Path) -> Path | None:
        with suppress(SporelingError):
            return local_path(self.file, kit) if self.file else None
        return None


def add_to_kit(
    files: _PathLike | Iterable[_PathLike],
    kit: _PathLike,
    part: str,
    scale: float | None = None,
    up: str | None = None,
    *,
    progress: Callable[[int, int], object] | None = None,
    vertex_colours: str | None = None,
) -> list[dict[str, Any]]:
    """Import model files as shapes of one part of the kit in a folder, which is made if need be.

    `scale` multiplies their size, and `up` is "y" or "z" where the file is wrong about it. A file that
    was added before is imported again. If any file fails, nothing changes. Returns, for each,
    its shape's `name`, `triangles`, `sockets` (their names) and `warnings`. `progress` is told how many
    files have been read, and of how many, before anything is written. `vertex_colours` is "tint" or "ignore"
    to use the files' vertex colours or not, or "auto" to leave out only those that may be data.
    """
    paths = [Path(files)] if isinstance(files, str | os.PathLike) else [Path(file) for file in files]
    if not paths:
        raise SporelingError("Name at least one model file to add.")
    part = checked_name(part, "part")
    _check(scale, up)
    added: list[dict[str, Any]] = []
    tell = progress or (lambda _done, _total: None)
    with changing(Path(kit)) as draft:
        for path in paths:
            tell(len(added), len(paths))
            place = Path(os.path.normpath(path.absolute()))
            known = (
                name
                for name, e in draft.shapes(part).items()
                if same_file(Source.of(e).path(draft.kit.folder), place)
            )
            shape = next(known, None) or draft.free_name(part, model_name(path))
            added.append(_import(draft, part, shape, place, scale, up, vertex_colours))
        if folders.newest_revision(draft.kit.name):
            added[0]["warnings"].append(
                f"A kit named {draft.kit.name} hides the built-in one. Give its folder another name to use both."
            )
        tell(len(added), len(paths))
        draft.save()
    return added


def reimport(
    kit: Path, part: str, shape: str, file: Path | None = None, vertex_colours: str | None = None
) -> dict[str, Any]:
    """Read a shape's model file again, or another in its place. Sockets that were set by hand stay."""
    with changing(kit) as draft:
        path = file or Source.of(draft.entry(part, shape)).path(draft.kit.folder)
        if path is None:
            raise SporelingError(f"The shape {quoted(shape)} has no model file to import again. Choose one.")
        added = _import(draft, part, shape, path.absolute(), None, None, vertex_colours)
        draft.save()
    return added


def reorient(kit: Path, part: str, shape: str, scale: float, up: str) -> None:
    """Make a shape what it would be if imported with this scale and up axis. Needs no model file."""
    _check(scale, up)
    with changing(kit) as draft:
        entry = draft.entry(part, shape)
        old = Source.of(entry)
        matrix = up_axis_correction(old.up, up, scale / old.scale)
        model = read_model(draft.kit.path_of(entry), conventions=bool(entry.source))
        levels, others = _levels(model, matrix), _other_meshes(model, matrix)
        sockets = moved(entry.sockets, matrix)
        if up != old.up:
            proposed = sockets_for(levels[0], part, on_lowest=not old.respects_origin)[1]
            guesses = {s.name: s for s in proposed if s.name in old.proposed}
            sockets = tuple(s if s.name in old.edited else guesses.get(s.name, s) for s in sockets)
        source = replace(old, scale=scale, up=up, up_chosen=old.up_chosen or up != old.up)
        draft.put(
            part,
            shape,
            ShapeEntry(draft.store(part, shape, levels, others), _checked(sockets), (), source.to_json()),
        )
        draft.save()


def set_sockets(kit: Path, part: str, shape: str, sockets: Sequence[Socket]) -> None:
    with changing(kit) as draft:
        entry, checked = draft.entry(part, shape), _checked(sockets)
        if entry.source:
            source = Source.of(entry)
            edited = {*source.edited, *(socket.name for socket in set(entry.sockets) ^ set(checked))}
            entry = replace(entry, source=replace(source, edited=tuple(sorted(edited))).to_json())
        draft.put(part, shape, replace(entry, sockets=checked))
        draft.save()


def remove_shape(kit: Path, part: str, shape: str) -> None:
    """Take a shape out of its kit. The model file that it came from stays."""
    with changing(kit) as draft:
        mesh = draft.remove(part, shape)
        draft.save()
        if mesh:
            with suppress(OSError):
                mesh.unlink()


def copy_kit(kit: Path, into: Path) -> Path:
    """Copy a kit into a folder, such as a project's, and return the copy's own folder."""
    original = read_kit(kit)
    with changing(into / kit.name) as draft:
        if draft.kit.parts:
            raise SporelingError(f"There is already a kit in {draft.kit.folder}. Move or rename it first.")
        draft.kit = replace(original, folder=draft.kit.folder)
        for name, part in original.parts.items():
            for shape, entry in part.shapes.items():
                draft.keep(entry.file, read_bytes(original.path_of(entry)))
                source = Source.of(entry)
                if path := source.path(original.folder):
                    moved_source = replace(source, file=_relative(path, draft)).to_json()
                    draft.put(name, shape, replace(entry, source=moved_source))
        draft.save()
    return draft.kit.folder


def checked_name(name: str, what: str) -> str:
    if (
        not isinstance(name, str)
        or not 0 < len(name.strip()) <= limits.NAME_CHARACTERS
        or not name.isprintable()
    ):
        raise SporelingError(f"{quoted(name)} cannot name a {what}. Use one short line of text.")
    return name.strip()


def _check(scale: float | None, up: str | None) -> None:
    if scale is not None and not (isinstance(scale, int | float) and 1e-6 <= scale <= LARGEST):
        raise SporelingError(
            f"The scale must be a number from 0.000001 to {LARGEST:,.0f}, not {quoted(scale)}."
        )
    if up not in (None, "y", "z"):
        raise unknown("up axis", up, ("y", "z"))


def _checked(sockets: Sequence[Socket]) -> tuple[Socket, ...]:
    names = set()
    for socket in sockets:
        if checked_name(socket.name, "socket") in names:
            raise SporelingError(f"There is already a socket named {quoted(socket.name)}.")
        if (
            not np.abs([*socket.position, *socket.orientation, socket.radius]).max() <= LARGEST
            or socket.radius < 0
        ):
            raise SporelingError(
                f"The socket {quoted(socket.name)} must lie within {LARGEST:,.0f} m, with a radius of 0 or more."
            )
        names.add(socket.name)
    return tuple(sockets)


def _other_meshes(model: Model, matrix: Array) -> dict[str, Geometry]:
    """Its collider and its hero level, by the endings of their names. Either may be empty."""
    meshes = {"collider": model.collider(), "LODhero": model.geometry(model.hero())}
    return {ending: transform(mesh, matrix) for ending, mesh in meshes.items()}


def _levels(model: Model, matrix: Array) -> list[Geometry]:
    return [transform(model.geometry(names), matrix) for names in model.levels()[:LEVELS]]


def _import(
    draft: Draft, part: str, shape: str, path: Path, scale: float | None, up: str | None, colours: str | None
) -> dict[str, Any]:
    previous = draft.shapes(part).get(shape)
    old = Source.of(previous) if previous else Source()
    if colours not in (None, *CHOICES):
        raise unknown("use of vertex colours", colours, CHOICES)
    old = replace(old, vertex_colours=colours or old.vertex_colours)
    model = read_model(path, vertex_colours=old.vertex_colours or "auto")
    chosen = up or (old.up if old.up_chosen else None)
    source = replace(old, file=_relative(path, draft), scale=scale or old.scale, up=chosen or model.up)
    matrix = up_axis_correction(model.up, source.up, source.scale)
    levels, others = _levels(model, matrix), _other_meshes(model, matrix)
    own, proposed = sockets_for(levels[0], part)
    warnings, kept = list(model.warnings), None
    if previous and old.file == source.file and not old.respects_origin and BASE not in old.edited:
        kept = _former_base(path, part, matrix, base_position([*proposed, *own]))
    if kept:
        proposed = (kept, *(socket for socket in proposed if socket.name != BASE))
        warnings.append(
            f"{shape} keeps the base that it was first given, so that its plants stay as they are. "
            "A new import would put it elsewhere: remove the shape and add it again, or move its base."
        )
    by_hand = [socket for socket in previous.sockets if socket.name in old.edited] if previous else []
    by_hand = list(moved(by_hand, up_axis_correction(old.up, chosen or old.up, source.scale / old.scale)))
    sockets = [socket for socket in (*proposed, *own) if socket.name not in old.edited] + by_hand
    source = replace(
        source,
        up_chosen=bool(chosen),
        respects_origin=not kept,
        proposed=tuple(socket.name for socket in proposed),
    )
    entry = ShapeEntry(draft.store(part, shape, levels, others), _checked(sockets), (), source.to_json())
    draft.put(part, shape, entry, _namesake(part))
    return {
        "name": shape,
        "triangles": levels[0].triangle_count,
        "sockets": [socket.name for socket in sockets],
        "warnings": warnings,
    }


def _former_base(path: Path, part: str, matrix: Array, base: Array) -> Socket | None:
    """The base that a file had before conventions and origins were respected, unless that is `base` too."""
    try:
        mesh = transform(read_model(path, conventions=False).geometry(), matrix)
    except SporelingError:  # then it has changed since, and there is no such base
        return None
    own, proposed = sockets_for(mesh, part, on_lowest=True)
    former = base_position([*proposed, *own])
    same = np.abs(former - base).max() <= 1e-6 * np.ptp(mesh.positions, axis=0).max()
    return None if same else Socket(BASE, tuple(former.tolist()))


def _relative(path: Path, draft: Draft) -> str:
    try:
        return Path(os.path.relpath(path, draft.kit.folder)).as_posix()
    except ValueError:  # on another Windows drive
        return path.as_posix()


def _namesake(part: str) -> KitPart | None:
    """The part of this name in another kit, so that an artist's warts go where the built-in ones do."""
    return next((offer.part for offer in lookup.offers(Document(), "", part).values()), None)
