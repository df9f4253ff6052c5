"""Generating a document away from the interface's thread. The newest request wins."""

import math
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from PySide6.QtCore import QObject, QTimer, Signal

from plants.base.errors import CancelledError, SporelingError
from plants.build import Build
from plants.editing.level_edits import differ_by_hand, hasty, levels, shown_on_its_level
from plants.editing.wood_edits import shown_on_its_tree
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.graph.cache import Cache, Note
from plants.graph.document import Document
from plants.graph.evaluator import Progress
from plants.graph.recipes import Recipes
from plants.levels.landscape import Landscape
from plants.scene.cells import COMPACT
from plants.scene.contact import shade_contacts
from plants.scene.scene import Scene
from plants.viewing import Sight, sight_of

from ..system.reply import reply_to

# During a drag, work this young is let finish: cancelling at every step would show nothing until it ends.
CARDS = 99  # the level of detail that stands for crossed cards
_GRACE = 0.3  # seconds
_PROGRESS_INTERVAL = 0.1
_PAUSE = 500  # milliseconds after a hasty outcome, in which it is drawn or the next stroke comes


@dataclass(frozen=True, eq=False)
class Outcome:
    """What one generation gave."""

    document: Document = Document()
    node: str = ""  # the node that was evaluated
    detail: int = 0
    geometry: Geometry = field(default_factory=Geometry)  # as the node gave it, with all its attributes
    scene: Scene = field(default_factory=Scene)
    notes: tuple[Note, ...] = ()
    seconds: float = 0.0
    key: object = None  # equal keys mean equal scenes
    landscape: Landscape | None = None  # of the level that it shows
    is_hasty: bool = False  # whether that level's ground has yet to catch up


def generated(
    document: Document,
    node: str = "",
    detail: int = 0,
    cache: Cache | None = None,
    progress: Progress | None = None,
    last: Outcome | None = None,
    viewpoint: Array | None = None,
    walking: bool = False,
    may_hurry: bool = False,
) -> Outcome:
    """The scene of a node, by default the output. It is `last` itself if nothing that matters has changed.

    Of a large level, only what is near the viewpoint is made. With none, it is seen from above its middle.
    """
    start, node = time.perf_counter(), node or document.output
    shading = bool(document.export.get("contact_shading"))
    in_place = node != document.output and (
        shown_on_its_tree(document, node) or shown_on_its_level(document, node)
    )
    built, shown = in_place or (document, node)
    sight, cache = Sight(built), cache or Cache()
    if node and any(each.declaration.holds_layers for each in built.below(shown)):
        sight = sight_of(built, viewpoint, cache, progress, walking=walking)
    built = sight.document
    recipes = sight.recipes or Recipes(built)
    # A large level's first picture, and a stroke's plants, are shown before all that follows from them.
    is_hasty = (
        may_hurry and sight.viewpoint is not None and (not last or differ_by_hand(last.document, document))
    )
    if is_hasty:
        built = hasty(built)
        recipes = recipes.of_copy(built, levels(built))
    key = (recipes[shown].whole, document.seed, detail, shading) if node else ""
    if last is not None and last.key == key:
        return last
    build = Build(built, cache, progress, shown, recipes, min(detail, 0), COMPACT)
    scene = build.cards() if detail == CARDS else build.level(detail)
    scene = shade_contacts(scene) if shading and detail != CARDS else scene
    seconds = time.perf_counter() - start
    return Outcome(
        document,
        node,
        detail,
        build.geometry,
        sight.marked(scene),
        build.notes,
        seconds,
        key,
        sight.landscape,
        is_hasty,
    )


def as_message(error: Exception) -> SporelingError:
    """Any failure of background work, as an error that can be shown."""
    if isinstance(error, SporelingError):
        return error
    if isinstance(error, MemoryError):
        return SporelingError("There is not enough memory. Lower the count or the detail.")
    traceback.print_exception(error)
    return SporelingError(f"Something unexpected went wrong ({type(error).__name__}: {error}).")


@dataclass
class _Request:
    document: Document
    node: str
    detail: int
    viewpoint: Array | None
    walking: bool
    started: float = 0.0
    reported: float = 0.0
    deadline: float = math.inf  # when to give it up

    def work(self, cache: Cache, last: Outcome | None, advance: Progress, reply: Callable[..., None]) -> None:
        def progress(node: str, share: float) -> None:
            now = time.monotonic()
            if now > self.deadline:
                raise CancelledError
            if now > self.reported + _PROGRESS_INTERVAL:
                self.reported = now
                advance(node, share)

        try:
            view = (self.viewpoint, self.walking)
            reply(
                generated(self.document, self.node, self.detail, cache, progress, last, *view, may_hurry=True)
            )
        except CancelledError:
            reply(None)
        except Exception as error:
            message = as_message(error)
            message.__traceback__ = message.__cause__ = message.__context__ = None  # frames hold meshes
            reply(message)


class Generation(QObject):
    finished = Signal(object)  # an Outcome, or a SporelingError
    busy_changed = Signal(bool)
    progressed = Signal(str, float)  # a node's name, and how far it has got from 0 to 1

    def __init__(self, cache: Cache, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._cache = cache
        self._thread = ThreadPoolExecutor(1, "generation")
        self._running: _Request | None = None
        self._waiting: _Request | None = None
        self._last: Outcome | None = None
        self._closed = False
        self.viewpoint: Array | None = None
        self.walking = False
        self._catching_up = QTimer(self, singleShot=True, interval=_PAUSE)
        self._catching_up.timeout.connect(self._catch_up)

    @property
    def busy(self) -> bool:
        return self._running is not None

    def request(self, document: Document, node: str, detail: int, dragging: bool = False) -> None:
        self._ask(
            _Request(document, node, detail, self.viewpoint, self.walking), _GRACE if dragging else None
        )

    def follow(
        self, document: Document, node: str, detail: int, viewpoint: Array | None, walking: bool
    ) -> None:
        """From now on, for another viewpoint. The work in hand is finished first, or a long walk would show none."""
        self.viewpoint, self.walking = viewpoint, walking
        self._ask(_Request(document, node, detail, viewpoint, walking), math.inf)

    def _ask(self, request: _Request, grace: float | None) -> None:
        if self._closed:
            return
        self._waiting = request
        self._catching_up.stop()
        if self._running is None:
            self._start()
            self.busy_changed.emit(True)
        else:
            deadline = 0.0 if grace is None else self._running.started + grace
            self._running.deadline = min(self._running.deadline, deadline)

    def _catch_up(self) -> None:
        if self._last is not None:
            self.request(self._last.document, self._last.node, self._last.detail)

    def cancel(self) -> None:
        self._waiting = None
        if self._running is not None:
            self._running.deadline = 0.0

    def close(self) -> None:
        self.cancel()
        self._closed = True
        self._thread.shutdown(wait=False)

    def _start(self) -> None:
        self._running, self._waiting = self._waiting, None
        if self._running is not None:
            self._running.started = self._running.reported = time.monotonic()
            replies = (reply_to(self._advance), reply_to(self._receive))
            self._thread.submit(self._running.work, self._cache, self._last, *replies)

    def _advance(self, node: str, share: float) -> None:
        self.progressed.emit(node, share)

    def _receive(self, answer: Outcome | SporelingError | None) -> None:
        wanted = answer is not None and self._running is not None and self._running.deadline > 0
        if wanted and isinstance(answer, Outcome):
            self._last = answer
        self._start()
        if wanted and isinstance(answer, Outcome) and answer.is_hasty and self._running is None:
            self._catching_up.start()
        if wanted:
            self.finished.emit(answer)
        if self._running is None:
            self.busy_changed.emit(False)
