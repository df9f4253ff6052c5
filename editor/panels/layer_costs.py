"""Working out what a level's layers cost, in the background and only while the viewport waits for nothing."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event

from PySide6.QtCore import QObject, QTimer, Signal

from plants.base.errors import CancelledError, SporelingError
from plants.editing import level_edits
from plants.graph.cache import Cache
from plants.graph.document import Document
from plants.graph.evaluator import Evaluator
from plants.levels.costs import Cost, layer_costs
from plants.render import thread

from ..project.open_project import OpenProject
from ..system.reply import reply_to

_REST = 400  # milliseconds
_PATIENCE = 6  # further rests that it waits for a picture in the making. With wind, there always is one
_thread = ThreadPoolExecutor(1, "layer costs")


def _work(document: Document, cache: Cache, stop: Event, reply: Callable[..., None]) -> None:
    def check(node: str = "", share: float = 0.0) -> None:
        if stop.is_set():
            raise CancelledError

    found: dict[str, Cost] = {}
    with suppress(CancelledError, SporelingError):  # which the viewport's own generation reports
        for level in level_edits.levels(document):
            check()
            landscape = level_edits.landscape(document, level, cache, check)
            found.update(layer_costs(landscape, Evaluator(document, cache, check)))
        reply(document, found)


class LayerCosts(QObject):
    resting = Signal()  # the project has not changed for a while
    changed = Signal()

    def __init__(self, project: OpenProject, parent: QObject) -> None:
        super().__init__(parent)
        self.costs: dict[str, Cost] = {}
        self._project = project
        self._document: Document | None = None  # that they are of
        self._timer = QTimer(self, singleShot=True, interval=_REST)
        self._timer.timeout.connect(self._start)
        self._stops = [Event()]  # that of the latest work, where it outlives this object
        self.destroyed.connect(lambda _=None, stops=self._stops: stops[0].set())
        project.document_changed.connect(self._wait)
        project.busy_changed.connect(self._wait)
        self._wait()

    @property
    def is_current(self) -> bool:
        return self._document is self._project.document

    def _wait(self) -> None:
        self._stops[0].set()
        self._patience = _PATIENCE
        self._timer.start()

    def _start(self) -> None:
        project = self._project
        if thread.is_busy() and self._patience:
            self._patience -= 1
            self._timer.start()
        elif not (project.busy or self.is_current or project.error):
            self._stops[0] = Event()
            self.resting.emit()
            _thread.submit(_work, project.document, project.cache, self._stops[0], reply_to(self._receive))

    def _receive(self, document: Document, costs: dict[str, Cost]) -> None:
        self._document, self.costs = document, costs
        self.changed.emit()
