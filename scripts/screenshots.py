"""Photographs the real editor for the guide: `python -m scripts.screenshots [FOLDER]`.

It needs no display. Set QT_SCALE_FACTOR=2 to see the editor as a HiDPI screen shows it.
"""

import json
import os
import sys
import tempfile
import time
from collections.abc import Callable
from io import BytesIO
from itertools import count
from pathlib import Path
from unittest.mock import patch

from PIL import Image
from PySide6.QtCore import QBuffer, QEvent, QRect
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication, QWidget

from editor.application import start
from editor.inspector.checklist import NamesField
from editor.inspector.grid import Inspector
from editor.widgets.tiles import Tile
from editor.window.main_window import Window
from editor.window.project_tab import ProjectTab

WIDTH, HEIGHT = 1366, 768
_MOST_BYTES = 150_000


def wait_while(busy: Callable[[], bool]) -> None:
    quiet = 0
    while quiet < 10:
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        quiet = 0 if busy() else quiet + 1
        time.sleep(0.01)


def rest(tab: ProjectTab) -> None:
    wait_while(lambda: tab.project.busy or tab.viewport.view.frames.busy)


def photograph(widget: QWidget, path: Path, area: QRect | None = None) -> None:
    """The widget, with any pop-ups that lie over it."""
    wait_while(lambda: False)
    pixmap, data = widget.grab(), QBuffer()
    with QPainter(pixmap) as painter:
        for popup in widget.findChildren(QWidget):
            if popup.isWindow() and popup.isVisible():
                painter.drawPixmap(widget.mapFromGlobal(popup.geometry().topLeft()), popup.grab())
    pixmap.save(data, "PNG")
    image = Image.open(BytesIO(data.data().data())).convert("RGB")
    if area is not None:
        corners = (area.left(), area.top(), area.right(), area.bottom())
        left, top, right, bottom = (corner * pixmap.devicePixelRatio() for corner in corners)
        image = image.crop((left, top, right, bottom))
    if path.suffix == ".png":
        image.quantize(256, Image.Quantize.MEDIANCUT, kmeans=2).save(path, optimize=True)
    else:
        image.save(path, quality=78, optimize=True, subsampling=0)
        if path.stat().st_size > _MOST_BYTES:  # as foliage makes it
            image.resize((1024, 1024 * image.height // image.width)).save(path, quality=78, optimize=True)


def tour(window: Window, folder: Path) -> None:
    wait_while(lambda: window.gallery.thumbnails.busy)
    photograph(window, folder / "start.jpg")

    tab = window.open("mushroom")
    assert tab is not None
    for seed in (3, 11, 4, 2, 9):
        rest(tab)
        tab.roll(seed)
    tab.project.select("Cap")
    inspector = window.workspace.properties.panel(tab)
    assert isinstance(inspector, Inspector)
    inspector.rows["colour"].lock.click()
    rest(tab)
    photograph(window, folder / "editor.jpg")

    shapes = inspector.rows["shapes"].field
    assert isinstance(shapes, NamesField)
    checklist = shapes.open()
    wait_while(lambda: checklist.thumbnails.busy)
    checklist.findChildren(Tile)[7].hovered.emit(True)
    photograph(window, folder / "shapes.jpg", QRect(720, 180, WIDTH - 720, HEIGHT - 180))
    checklist.close()

    for setting in ("width", "colour"):
        inspector.rows[setting].dice.click()
    wait_while(lambda: False)
    inspector.scroll_area.verticalScrollBar().setValue(inspector.rows["scale"].y() - 28)
    photograph(inspector, folder / "ranges.png", QRect(0, 0, inspector.width(), 470))

    with patch("editor.panels.variations.fresh_seed", count(100).__next__):
        tab.variations.begin()
    wait_while(lambda: tab.variations.thumbnails.busy)
    for number in (1, 6):
        tab.variations.candidates[number].star.click()
    photograph(tab.variations, folder / "variations.jpg")
    tab.variations.close()

    level = window.open("clearing")
    assert level is not None
    rest(level)
    level.viewport.commands["walk"].trigger()
    wait_while(lambda: not level.project.walking)
    rest(level)
    photograph(window, folder / "level.jpg")


def main() -> None:
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent.parent / "docs" / "pictures"
    scale = float(os.environ.get("QT_SCALE_FACTOR", 1))
    with tempfile.TemporaryDirectory() as home:
        screen = {"name": "laptop", "x": 0, "y": 0, "width": WIDTH * scale, "height": HEIGHT * scale}
        (screens := Path(home, "screens.json")).write_text(json.dumps({"screens": [screen]}))
        os.environ.update(SPORELING_HOME=home, QT_QPA_PLATFORM=f"offscreen:configfile={screens}")
        _application, window = start(), Window()
        window.setGeometry(0, 0, WIDTH, HEIGHT)
        window.show()
        tour(window, folder)


if __name__ == "__main__":
    main()
