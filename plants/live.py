"""A project as a model in a running Panda3D game, rebuilt when its settings change."""

from __future__ import annotations

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from direct.showbase.DirectObject import DirectObject
from direct.task.TaskManagerGlobal import taskMgr
from numpy.typing import ArrayLike
from panda3d.core import NodePath

from plants.areas import Shared, shared_by
from plants.base.detail import level_named
from plants.base.errors import SporelingError
from plants.build import Build
from plants.editing import level_edits
from plants.export.options import Options
from plants.export.packages.panda3d.runtime.foliage import Foliage
from plants.export.panda_graph import scene_node
from plants.geometry.pools import realise
from plants.graph import edits, sources
from plants.graph.document import Document
from plants.graph.values import Supplied
from plants.levels.area import Area
from plants.patch import Patch, asks_for_foliage, foliage_of
from plants.project import PathLike, Project, as_project
from plants.readers import in_memory
from plants.scene.cells import COMPACT
from plants.scene.material_table import is_level

_BEFORE_DRAWING = 49  # ShowBase draws at sort 50, after events, intervals and a game's own tasks


class Live(NodePath):  # type: ignore[misc]
    """A NodePath that shows a project, a template or a project file. Parent it into a scene like any other.

    All the changes made in one frame cause one rebuild, just before that frame is drawn. Only the nodes
    that they reach run again, and while nothing changes no code runs at all. `detail` is as for `generate`,
    and `maps` and `simplepbr` are as for an export. Lives that show an `area` each of one Project share their plants.
    With `gpu_instancing=True` its `model` is drawn as a package is, and it takes the other options of `to_panda`.
    """

    def __init__(
        self,
        source: Project | PathLike,
        *,
        detail: str = "usual",
        maps: str = "all",
        simplepbr: bool = False,
        area: ArrayLike | None = None,
        gpu_instancing: bool = False,
        **options: Any,
    ) -> None:
        super().__init__("live")
        self._finest = level_named(detail)
        self._options = Options.of({"maps": maps, "simplepbr": simplepbr})
        self.warnings: list[str] = []
        self.error: SporelingError | None = None  # why the last change is not shown, if it is not
        self._project = as_project(source)
        self._area = None if area is None else Area.typed(area)
        given = {
            "detail": detail,
            "maps": maps,
            "area": self._area,
            "gpu_instancing": gpu_instancing,
            **options,
        }
        self._given = {name: value for name, value in given.items() if value is not None}
        self._is_instanced = asks_for_foliage(self._given)
        if options and not self._is_instanced:
            raise SporelingError(
                f"Live takes {', '.join(options)} only with gpu_instancing=True and a layout that is instanced."
            )
        self._shared = Shared() if area is None else shared_by(self._project)
        self._listeners: dict[tuple[str, str], DirectObject] = {}
        self._task: Any = None
        self._build: Build | None = None
        self._shown: Document | None = None
        self._model = NodePath()
        self.update()

    @property
    def project(self) -> Project:
        """The project with every change so far. Assign another, such as a new roll, to show that."""
        return self._project

    @project.setter
    def project(self, project: Project) -> None:
        if not isinstance(project, Project):
            raise SporelingError("Live.project must be a Project, such as plants.load('mushroom').")
        if project._document != self._project._document:
            self._project = project
            if self._task is None:
                self._task = taskMgr.add(self._catch_up, "sporeling-live", sort=_BEFORE_DRAWING)

    @property
    def model(self) -> NodePath:
        """The child that the last rebuild made."""
        return self._model

    def get(self, path: str) -> Any:
        """The setting `Node.setting`, as `Project.get` gives it."""
        return self._project.get(path)

    def set(self, path: str, value: Any) -> None:
        """Change `Node.setting`, as `Project.set` does. A value that it cannot hold raises at once.

        In place of a model file it takes a NodePath, a Patch, or a pair of vertices and faces.
        """
        node, setting = self._project._document.locate(path)
        if node.setting(setting).type == "file":
            with edits.about(node.name, setting):
                value = self._as_file(value)
        self.project = self._project.set(path, value)

    def bind(self, event: str, path: str, read: Callable[[], Any] | None = None) -> None:
        """Set `Node.setting` to the argument of each messenger `event`. Three arguments make a vector.

        For an event that carries no value, such as a slider's, `read` is called to fetch it.
        """
        self._project._document.locate(path)
        listener = self._listeners.setdefault((event, path), DirectObject())
        listener.accept(event, partial(self._receive, path, read))

    def unbind(self, event: str) -> None:
        """Stop listening to an event."""
        for key in [key for key in self._listeners if key[0] == event]:
            self._listeners.pop(key).ignore_all()

    def update(self) -> None:
        """Rebuild now, if a setting or a Species' file has changed. A failure raises, and the last model stays."""
        self._stop_waiting()
        if self.is_empty():  # the game has called `remove_node`
            self.destroy()
            return
        document = sources.all_followed(self._project._document)
        if document is not self._project._document:
            self._project = Project(document)
        if document is not self._shown:
            try:
                build, model, warnings = self._made(document)
            except SporelingError as error:
                self.error = error
                raise
            model.reparent_to(self)
            if isinstance(model, Foliage) and isinstance(self._model, Foliage):
                model.take_over_from(self._model)
            self._model.remove_node()
            self._build, self._model, self._shown = build, model, document
            self.warnings, self.error = warnings, None

    def _made(self, document: Document) -> tuple[Build, NodePath, list[str]]:
        if self._is_instanced:
            job, foliage = foliage_of(document, self._given, self._shared)
            return job.build, foliage, job.warnings
        wanted, shared = level_edits.only_area(document, self._area) if self._area else document, self._shared
        with shared.lock:
            build = Build(level_edits.unseen(wanted), shared.cache, finest=self._finest, plan=COMPACT)
            kept = shared.nodes(build, self._options) if is_level(build.geometry) else None
            model = scene_node(build.scene, "patch", self._options, shared.state_for, kept)
        return build, model, [str(note) for note in build.notes]

    def destroy(self) -> None:
        """Stop listening to all events, and leave the scene."""
        self._stop_waiting()
        while self._listeners:
            self._listeners.popitem()[1].ignore_all()
        self.detach_node()

    def _as_file(self, value: Any) -> Any:
        if isinstance(value, Patch):
            return Supplied(replace(realise(value._build.geometry), pools=()))
        if isinstance(value, NodePath):
            return Supplied(in_memory.from_node(value, self._project._document.triangle_limit))
        if isinstance(value, tuple | list) and len(value) == 2:
            return Supplied(in_memory.from_arrays(*value))
        return value

    def _receive(self, path: str, read: Callable[[], Any] | None, *values: Any) -> None:
        value = read() if read else values[0] if len(values) == 1 else values
        self._without_crashing(partial(self.set, path, value))

    def _catch_up(self, task: Any) -> Any:
        self._task = None
        self._without_crashing(self.update)
        return task.done

    def _without_crashing(self, work: Callable[[], None]) -> None:
        """In a task or an event, the game has nowhere to catch an error, so it is logged and kept."""
        try:
            work()
        except SporelingError as error:
            self.error = error
            logging.getLogger("plants").warning("%s", error)

    def _stop_waiting(self) -> None:
        if self._task is not None:
            self._task.remove()
            self._task = None
