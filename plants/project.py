"""A project: a network of nodes and a seed."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from plants.base.errors import SporelingError, quoted, unknown
from plants.base.folders import template_files
from plants.base.times_of_day import checked_light
from plants.base.writing import write_file
from plants.editing import (
    curve_edits,
    ground_edits,
    layer_edits,
    level_edits,
    limb_edits,
    part_edits,
    seed_edits,
    source_edits,
)
from plants.editing.model_project import scattered_model
from plants.graph import edits, kit_use, randomise, sources, storage
from plants.graph.describing import node_described
from plants.graph.document import Document
from plants.graph.parsing import parse
from plants.graph.settings import LARGEST, Setting, SettingType
from plants.graph.values import to_json
from plants.readers.model import model_suffix, model_suffixes

PathLike: TypeAlias = str | os.PathLike[str]
_SUFFIXES = (storage.SUFFIX, ".json", "")


@dataclass(frozen=True)
class Project:
    """Immutable: each method that changes something returns a new project. `Project()` is a blank one."""

    _document: Document = Document()

    def __repr__(self) -> str:
        return f"<Project {self._document.title!r}: {len(self.nodes)} nodes, seed {self.seed}>"

    @property
    def seed(self) -> int:
        return self._document.seed

    @property
    def light(self) -> str:
        """The time of day at which it is shown."""
        return self._document.light

    @property
    def nodes(self) -> tuple[str, ...]:
        """The names of its nodes."""
        return tuple(self._document.by_name)

    @property
    def outdated_kits(self) -> tuple[str, ...]:
        """The built-in kits that it keeps as they were when it was saved, and that have a newer revision."""
        return tuple(kit_use.outdated(self._document))

    @property
    def outdated_species(self) -> tuple[str, ...]:
        """The Species that keep a built-in template as it was when it was chosen, where that has changed."""
        return tuple(sources.outdated(self._document))

    def get(self, path: str) -> Any:
        """The setting `Node.setting`, as a project file writes it: ranges, formulas and links are text."""
        node, setting = sources.all_followed(self._document).locate(path)
        return node.links.get(setting) or to_json(node.value(setting))

    def set(self, path: str, value: Any) -> Project:
        """With `Node.setting` changed. A number may be a range, `"0.8..1.2"`, or a formula.

        Any setting may name another of its type, such as `"Controls.accent"`, and then follows it.
        `Species.Node.setting` overrides a setting of a source, and None takes an override back.
        """
        document = sources.all_followed(self._document)
        node, setting = document.locate(path)
        return Project(part_edits.set_value(document, node.name, setting, _plain(value)))

    def describe(self, name: str) -> dict[str, Any]:
        """A node's `kind`, the nodes in each of its `inputs`, and its `settings` by name.

        Each setting has its `type`, `help`, `default`, `value`, Randomise `range` and whether it is `locked`.
        """
        return node_described(sources.all_followed(self._document).node(name))

    def with_range(self, path: str, range: Any) -> Project:
        """With what `randomised` draws `Node.setting` from: `"0.8..1.2"`, a list of values, or None for nothing."""
        document = sources.all_followed(self._document)
        node, setting = document.locate(path)
        return Project(edits.set_range(document, node.name, setting, range))

    def with_control(
        self,
        path: str,
        default: Any,
        type: SettingType = "number",
        *,
        low: float = -LARGEST,
        high: float = LARGEST,
        choices: Sequence[str] = (),
        unit: str = "",
        help: str = "",
    ) -> Project:
        """With a setting of your own, such as `Controls.accent`. The Controls node is added if it is missing."""
        node, _, name = path.rpartition(".")
        if not node:
            raise SporelingError(
                f"{quoted(path)} does not name a control. Write NODE.NAME, as in Controls.size."
            )
        if not all(isinstance(end, int | float) for end in (low, high)) or isinstance(choices, str):
            raise SporelingError(f"{path}: low and high must be numbers, and choices a list of words.")
        document = self._document if node in self.nodes else edits.add(self._document, "Controls", node)
        setting = Setting(type, default, str(help), low, high, unit=str(unit), choices=tuple(choices))
        return Project(edits.set_control(document, node, name, setting))

    def lock(self, path: str, locked: bool = True) -> Project:
        """With `Node.setting` spared by `randomised`."""
        node, setting = self._document.locate(path)
        return Project(edits.set_locked(self._document, node.name, setting, locked))

    def randomised(self, seed: int) -> Project:
        """The roll with this seed: every unlocked setting that has a range is redrawn."""
        return Project(randomise.randomised(self._document, seed))

    def with_seed(self, seed: int) -> Project:
        """The same settings, with other individuals in other places."""
        return Project(replace(self._document, seed=randomise.checked_seed(seed)))

    def with_triangle_limit(self, limit: int) -> Project:
        """With another limit on the triangles that it may store."""
        with edits.about("project", "triangle limit"):
            return Project(replace(self._document, triangle_limit=parse(storage.TRIANGLE_LIMIT, limit)))

    def with_light(self, light: str) -> Project:
        """Shown by `"day"`, at `"dusk"` or at `"night"`, in pictures and in the editor. Models do not change."""
        return Project(replace(self._document, light=checked_light(light)))

    def add(self, kind: str, name: str | None = None, /, **settings: Any) -> Project:
        """With a new node, named after its kind by default. The first node added is the output."""
        document = edits.add(self._document, kind, name)
        # The source, the kit and the part come first, because they say what else there is.
        for setting, value in sorted(
            settings.items(), key=lambda item: [item[0] != first for first in ("source", "kit", "part")]
        ):
            document = part_edits.set_value(document, document.nodes[-1].name, setting, _plain(value))
        return Project(document)

    def connect(self, source: str, target: str, input: str | None = None) -> Project:
        """With `source` wired into an input of `target`, by default its first.

        If `source` was the output and `target` feeds nothing, `target` becomes the output.
        """
        return Project(edits.connect(self._document, source, target, input))

    def remove(self, name: str) -> Project:
        """Without a node, and whatever only it used."""
        return Project(edits.remove(self._document, edits.branch(self._document, name)))

    def with_kit(self, folder: PathLike) -> Project:
        """With a kit in reach that is neither built in, the user's own, nor beside the project."""
        return Project(part_edits.with_kit(self._document, Path(folder)))

    def with_kits_updated(self) -> Project:
        """With the newest revision of every built-in kit. Its plants may change."""
        return Project(kit_use.updated(self._document))

    def with_species_updated(self) -> Project:
        """With every built-in template that a Species names as it is now. Its plants may change."""
        return Project(sources.updated(self._document))

    def with_ground(
        self, file: PathLike | ArrayLike, size: float | None = None, height: float | None = None
    ) -> Project:
        """With a model or a heightmap as the ground of every top-level Seed, shown but not exported.

        `size` is its longer side in metres, and `height` that of white in a heightmap. A file in metres
        keeps its own heights unless `height` is given. A 2-D array is read as an image of its type would be,
        top row first; a project that holds one cannot be saved.
        """
        return Project(ground_edits.with_ground(self._document, file, size, height))

    def add_layer(self, source: Project | PathLike, name: str | None = None, /, **settings: Any) -> Project:
        """With a Layer of a template, a project or a model on its Level, which a blank project is given.

        Its settings and its place in the order are chosen to suit the plant, and then `settings` apply.
        """
        document = layer_edits.add_layer(self._document, _plain(source), name)
        for setting, value in settings.items():
            document = edits.set_value(document, document.nodes[-1].name, setting, value)
        return Project(document)

    def add_path(self, points: ArrayLike | str, name: str | None = None) -> Project:
        """With a smooth path across its Level, through (x, y) points."""
        return Project(curve_edits.add_curve(self._document, "paths", points, name))

    def add_clearing(self, points: ArrayLike | str, name: str | None = None) -> Project:
        """With a clearing in its Level, inside a smooth outline through (x, y) points."""
        return Project(curve_edits.add_curve(self._document, "clearings", points, name))

    def place_plant(
        self, node: str, position: Sequence[float], turn: float | None = None, scale: float | None = None
    ) -> Project:
        """With one more plant of a Layer on the ground at (x, y), whatever its rules. Their ids count from 0."""
        plant = level_edits.next_plant(self._document, node)
        return Project(level_edits.place(self._document, node, position)).pose_plant(node, plant, turn, scale)

    def pose_plant(
        self, node: str, plant: int, turn: float | None = None, scale: float | None = None
    ) -> Project:
        """With one plant of a Layer turned to so many degrees, or at this scale."""
        return Project(level_edits.pose(self._document, node, plant, turn, scale))

    def reroll_plant(self, node: str, plant: int) -> Project:
        """With another individual in the place of one plant of a Seed. `plant` is its placement's `id`."""
        return Project(seed_edits.reroll(self._document, node, plant))

    def delete_plant(self, node: str, plant: int) -> Project:
        return Project(seed_edits.delete(self._document, node, plant))

    def move_plant(self, node: str, plant: int, position: Sequence[float]) -> Project:
        """With one plant on the ground at `position`, whatever the spacing."""
        return Project(seed_edits.move(self._document, node, plant, np.squeeze(self._places(node, position))))

    def pin_plant(self, node: str, plant: int, pinned: bool = True) -> Project:
        """With one plant kept where it is through a new layout, seed or count."""
        return Project((seed_edits.pin if pinned else seed_edits.unpin)(self._document, node, plant))

    def paint(
        self,
        node: str,
        points: Sequence[Sequence[float]],
        radius: float,
        density: float = 0,
        strength: float = 1,
    ) -> Project:
        """With a brush stroke through `points` on a Seed or a Layer. Density 0 erases plants, and 1 brings them back.

        On a Layer it adds plants too, up to 4 times its density. Density 0 at `strength` 0.5 halves what is there.
        """
        places = self._places(node, points)
        return Project(seed_edits.paint(self._document, node, places, radius, density, strength))

    def _places(self, node: str | None, points: ArrayLike) -> ArrayLike:
        """A Layer's need no heights."""
        is_layer = node is not None and self._document.node(node).declaration.is_layer
        return level_edits.on_plan(points) if is_layer else points

    def cut_limb(self, point: Sequence[float]) -> Project:
        """With a stub in place of the limb whose wood or leaves are nearest to a point of the patch."""
        return Project(limb_edits.cut_nearest(self._document, point))

    def restore_limbs(self, node: str | None = None) -> Project:
        """Without the cuts of one Branch, or of all."""
        return Project(limb_edits.clear_cuts(self._document, node))

    def save(self, path: PathLike) -> None:
        """Write a .plant file. A failure leaves the old file whole."""
        target = Path(path).absolute()
        if target.suffix.lower() not in _SUFFIXES:
            raise SporelingError(f"Cannot save as {path}: a project's name must end in {storage.SUFFIX}.")
        source_edits.check_target(self._document, target)
        write_file(target, storage.dumps(self._document, target.parent))


def _plain(value: Any) -> Any:
    return value._document if isinstance(value, Project) else value


def templates() -> list[str]:
    """The names that `load` takes."""
    return list(template_files())


def as_project(source: Project | PathLike) -> Project:
    """The project itself, or the one that `load` gives."""
    return source if isinstance(source, Project) else load(source)


def load(source: PathLike) -> Project:
    """A template by name, a project file, or a model file, which is then scattered and distorted."""
    if not isinstance(source, str | os.PathLike):
        raise SporelingError(f"{quoted(source)} is not a project, a template's name or a file's path.")
    known, path = template_files(), Path(source)
    if isinstance(source, str) and source in known:
        return Project(storage.load(known[source]))
    if not (path.suffix or len(path.parts) > 1 or os.path.isfile(path)):  # noqa: PTH113  (never raises)
        raise unknown("template", str(source), known)
    if not os.path.exists(path):  # noqa: PTH110
        raise SporelingError(f"Cannot read {path}: there is no such file.")
    if model_suffix(path):
        return Project(scattered_model(path))
    if path.suffix.lower() not in _SUFFIXES:
        choices = ", ".join([storage.SUFFIX, *model_suffixes()])
        raise SporelingError(
            f"Cannot read {path}: {quoted(path.suffix)} is not a known extension. Choose from: {choices}."
        )
    return Project(storage.load(path))
