"""Getting pictures from the drawing thread: a draft at once, and a finer one when nothing is happening."""

import time
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QImage

from plants.base.errors import CancelledError
from plants.geometry.tables import Array
from plants.render import thread
from plants.render.canvas import new_canvas
from plants.render.scene_index import SceneIndex
from plants.render.shot import Canvas, Drawn, Shot

from ..project.generation import as_message
from ..system.reply import reply_to

_IDLE_DELAY = 280  # milliseconds without a change before refining starts
_SAMPLES = 8
_OUTLINE = (92, 200, 255)  # BGR
_REFINE_TIME_LIMIT = 3.0  # seconds of refining, after which a heavy scene makes do with fewer samples


@dataclass(frozen=True, eq=False)
class Frame:
    scene_index: SceneIndex
    shot: Shot
    image: QImage
    samples: int = 0  # how many were blended; 0 is a draft
    drawn: Drawn | None = None


@dataclass(eq=False)
class _Request:
    scene_index: SceneIndex
    shot: Shot
    steps: int = 0  # the draft, then each sample
    total: Array | None = None  # the sum of the samples
    seconds: float = 0.0
    wanted: bool = True

    @property
    def is_done(self) -> bool:
        if self.shot.wind is not None:
            return self.steps > 0
        return self.steps > _SAMPLES or (self.steps > 1 and self.seconds > _REFINE_TIME_LIMIT)


class FrameScheduler(QObject):
    """At most one picture is in the making, and the newest request wins."""

    ready = Signal(object)  # a Frame
    failed = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.count = 0  # of the times that it has drawn
        self._request: _Request | None = None
        self._drawing = False
        self._renderer = _FrameRenderer()
        self.destroyed.connect(partial(_close_renderer, self._renderer))
        self._step_timer = QTimer(self, singleShot=True, interval=_IDLE_DELAY)
        self._step_timer.timeout.connect(self._step)

    @property
    def busy(self) -> bool:
        return self._drawing or self._request is not None

    def request(self, index: SceneIndex, shot: Shot) -> None:
        self._replace(_Request(index, shot))
        self._step_timer.start(0)  # after the other changes that came with this one

    def hold(self, held: bool) -> None:
        """Draw only drafts for now, as while a new scene is being made and needs the cores."""
        self._renderer.is_held = held
        if not held and self._request is not None and self._request.steps:
            self._step_timer.start(_IDLE_DELAY)

    def stop(self) -> None:
        """Give up the picture in hand, and the memory on the graphics card."""
        self._replace(None)
        self._step_timer.stop()
        thread.submit(self._renderer.close)

    def _replace(self, request: _Request | None) -> None:
        if self._request is not None:
            self._request.wanted = False
        self._request = request

    def _step(self) -> None:
        if self._drawing or (request := self._request) is None:
            return
        if request.steps and self._renderer.is_held:
            return
        self._drawing = True
        self.count += 1
        renderer, reply = self._renderer, reply_to(self._receive)

        def work() -> None:
            answer: Frame | str | None
            try:
                answer = renderer.step(request)
            except CancelledError:
                answer = None
            except Exception as error:
                answer = str(as_message(error))
            reply(request, answer)

        thread.submit(work)

    def _receive(self, request: _Request, answer: Frame | str | None) -> None:
        self._drawing = False
        current = request is self._request
        if current and (request.is_done or isinstance(answer, str)):
            self._request = None
        if self._request is not None:
            self._step_timer.start(_IDLE_DELAY if current and request.steps == 1 else 0)
        if isinstance(answer, str):
            self.failed.emit(answer)
        # An outdated draft is better than none, but after `stop` its view may be half destroyed.
        elif answer is not None and (current or (self._request is not None and not answer.samples)):
            self.ready.emit(answer)


class _FrameRenderer:
    """The part that runs on the drawing thread."""

    def __init__(self) -> None:
        self._canvas: Canvas | None = None
        self.is_held = False

    def step(self, request: _Request) -> Frame | None:
        """Draw the request's draft or its next sample. Gives a frame when there is one worth showing."""
        self._canvas = self._canvas or new_canvas()
        index, shot, samples = request.scene_index, request.shot, request.steps
        if not samples:
            width, height = shot.size
            shrink = min((self._canvas.draft_pixels(index, shot) / (width * height)) ** 0.5, 1)
            size = (max(round(width * shrink), 1), max(round(height * shrink), 1))
            # A draft is always finished, or a long drag would show nothing until it ends.
            pixels = self._canvas.draw(index, replace(shot, size=size, sample=None))
            request.steps += 1
            return Frame(index, shot, _image(pixels), 0, self._canvas.drawn)
        start = time.monotonic()
        pixels = self._canvas.draw(
            index, replace(shot, sample=samples - 1), lambda: request.wanted and not self.is_held
        )
        request.total = pixels.astype(np.uint16) if request.total is None else request.total + pixels
        request.seconds += time.monotonic() - start
        request.steps += 1
        if samples not in (2, 4) and not request.is_done:
            return None
        return Frame(
            index,
            shot,
            _image(((request.total + samples // 2) // samples).astype(np.uint8)),
            samples,
            self._canvas.drawn,
        )

    def close(self) -> None:
        if self._canvas is not None:
            self._canvas.close()
            self._canvas = None


def _close_renderer(renderer: _FrameRenderer, *_: object) -> None:
    thread.submit(renderer.close)


def _image(pixels: Array) -> QImage:
    height, width = pixels.shape[:2]
    _outline_selection(pixels, pixels[..., 3] < 128, max(height // 400, 2))
    pixels[..., 3] = 255
    return QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGB32).copy()


def _outline_selection(pixels: Array, chosen: Array, width: int) -> None:
    """Draw round the selected plant. A tint would hide the colours that are being edited."""
    rows, columns = np.flatnonzero(chosen.any(axis=1)), np.flatnonzero(chosen.any(axis=0))
    if len(rows):
        box = tuple(slice(max(used[0] - width, 0), used[-1] + width + 1) for used in (rows, columns))
        grown = chosen[box].copy()
        for _ in range(width):
            before = grown.copy()
            grown[1:] |= before[:-1]
            grown[:-1] |= before[1:]
            grown[:, 1:] |= before[:, :-1]
            grown[:, :-1] |= before[:, 1:]
        pixels[box][grown & ~chosen[box], :3] = _OUTLINE
