"""Small pictures of scenes, built and drawn in the background, one at a time."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, QSize, Signal
from PySide6.QtGui import QImage, QPixmap

from plants.base.errors import CancelledError
from plants.graph.cache import Cache
from plants.graph.document import Document
from plants.graph.evaluator import Progress
from plants.render.pictures import picture
from plants.scene.scene import Scene

from ..project.generation import as_message, generated
from ..system.reply import reply_to

Builder = Callable[[Progress], Scene]
_thread = ThreadPoolExecutor(1, "thumbnails")


def scene_of(document: Document, cache: Cache | None = None) -> Builder:
    return lambda progress: generated(document, cache=cache, progress=progress).scene


@dataclass(eq=False)
class _Job:
    key: object
    wanted: bool = True

    def check(self, node: str = "", share: float = 0.0) -> None:
        if not self.wanted:
            raise CancelledError

    def work(
        self, build: Builder, size: tuple[int, int], view: dict[str, Any], reply: Callable[..., None]
    ) -> None:
        try:
            self.check()
            scene = build(self.check)
            self.check()
            data = picture(scene, size, **view).tobytes()
            reply(self, QImage(data, *size, 3 * size[0], QImage.Format.Format_RGB888).copy())
        except CancelledError:
            pass
        except Exception as error:
            reply(self, str(as_message(error)))


class Thumbnails(QObject):
    ready = Signal(object, QPixmap)  # the key that it was asked for with
    failed = Signal(object, str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs: set[_Job] = set()
        self.destroyed.connect(lambda _=None, jobs=self._jobs: _drop(jobs))

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    def request(self, key: object, build: Builder, size: QSize, **view: float | str) -> None:
        """Ask for a picture of `size` pixels. `view` holds the angles, zoom and light that `picture` takes."""
        self._jobs.add(job := _Job(key))
        _thread.submit(job.work, build, (size.width(), size.height()), view, reply_to(self._receive))

    def clear(self) -> None:
        """Give up all that has been asked for."""
        _drop(self._jobs)

    def _receive(self, job: _Job, answer: QImage | str) -> None:
        self._jobs.discard(job)
        if job.wanted and isinstance(answer, str):
            self.failed.emit(job.key, answer)
        elif job.wanted and isinstance(answer, QImage):
            self.ready.emit(job.key, QPixmap.fromImage(answer))


def _drop(jobs: set[_Job]) -> None:
    while jobs:
        jobs.pop().wanted = False
