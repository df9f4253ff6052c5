"""The real viewport, and a hand to work it with mouse and keys."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt

from editor.project.open_project import OpenProject
from editor.viewport import Viewport

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class Hand:
    def __init__(self, qtbot, source):
        self.qtbot = qtbot
        self.project = OpenProject(source._document)
        self.viewport = Viewport(self.project)
        self.project.setParent(self.viewport)  # or Python's collector could destroy it on a worker thread
        self.view = self.viewport.view
        qtbot.addWidget(self.viewport)
        self.viewport.resize(320, 260)
        self.viewport.show()
        self.viewport.activateWindow()
        self.view.setFocus()
        qtbot.waitUntil(self.view.hasFocus)
        self.generated()

    def generated(self):
        self.qtbot.waitUntil(lambda: not self.project.busy, timeout=60_000)

    def draft(self):
        """The picture of things as they now are, without waiting for refinement."""
        self.generated()
        if self.view.frames.busy:
            self.qtbot.waitSignal(self.view.drawn, timeout=60_000, check_params_cb=self._is_current).wait()
        return self.pixels()

    def _is_current(self):
        request = self.view.frames._request
        return request is None or self.view.frame.shot is request.shot

    def rest(self):
        self.generated()
        self.qtbot.waitUntil(lambda: not self.view.frames.busy, timeout=60_000)
        return self.pixels()

    def pixels(self):
        image = self.view.grab().toImage()
        return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., 2::-1].astype(int)

    def places(self):
        """Where each plant stands, by its id."""
        self.generated()
        tables = [pool.placements for pool in self.project.scene.pools]
        return {
            int(i): place for table in tables for i, place in zip(table["id"], table["position"], strict=True)
        }

    def pixel(self, point):
        return QPointF(*self.view.camera.project(np.array([point]), self.view.extent)[0][0]).toPoint()

    def choose(self):
        """Click the plant nearest to the eye. Gives its id and the pixel."""
        index = self.view.scene_index
        plant = int(np.argmin(np.linalg.norm(index.centres - self.view.camera.eye, axis=1)))
        pixel = self.pixel(index.centres[plant])
        self.qtbot.mouseClick(self.view, LEFT, pos=pixel)
        return list(self.places())[plant], pixel

    def drag(self, start, end, button=LEFT, modifier=PLAIN):
        self.qtbot.mousePress(self.view, button, modifier, start)
        for step in range(1, 7):
            self.qtbot.mouseMove(self.view, start + (end - start) * step / 6)
        self.qtbot.mouseRelease(self.view, button, modifier, end)

    def key(self, key):
        self.qtbot.keySequence(self.view, key)


@pytest.fixture
def opened(qtbot, monkeypatch):
    monkeypatch.setattr("editor.viewport.frames._SAMPLES", 2)
    monkeypatch.setattr("editor.viewport.frames._REFINE_TIME_LIMIT", np.inf)
    hands = []
    yield lambda source: hands.append(Hand(qtbot, source)) or hands[-1]
    for hand in hands:
        hand.project.close()
