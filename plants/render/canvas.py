"""The best way of drawing that this computer has."""

from collections.abc import Callable

from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.render import thread
from plants.render.camera import Camera
from plants.render.device import Device, best_device
from plants.render.fixed_function import FixedFunctionCanvas
from plants.render.lit import LitCanvas
from plants.render.outdoors import OutdoorCanvas
from plants.render.scene_index import SceneIndex
from plants.render.shot import Canvas, Drawn, Shot
from plants.scene.bake import bake


class _ShadedCanvas:
    """Patches are drawn in a studio. Levels, and all that a walker sees, are drawn out of doors."""

    def __init__(self, device: Device) -> None:
        self._device, self._canvas = device, LitCanvas(device)

    def draft_pixels(self, index: SceneIndex, shot: Shot) -> int:
        return self._for(index, shot).draft_pixels(index, shot)

    @property
    def drawn(self) -> Drawn | None:
        return self._canvas.drawn

    def draw(self, index: SceneIndex, shot: Shot, wanted: Callable[[], bool] = lambda: True) -> Array:
        return self._for(index, shot).draw(index, shot, wanted)

    def _for(self, index: SceneIndex, shot: Shot) -> LitCanvas:
        kind = OutdoorCanvas if index.is_level or shot.camera.walking else LitCanvas
        if type(self._canvas) is not kind:
            self._canvas.close()
            self._canvas = kind(self._device)
        return self._canvas

    def clear(self) -> None:
        self._canvas.clear()

    def close(self) -> None:
        self._canvas.close()


def new_canvas() -> Canvas:
    """Call it, and use the canvas, on the drawing thread."""
    device = best_device()
    return _ShadedCanvas(device) if device.has_shaders else FixedFunctionCanvas(device)


def warm_up() -> None:
    """Start opening the context and compiling a draft's shaders, so that the first picture need not wait."""

    def draw() -> None:
        canvas = new_canvas()
        triangle = bake(Geometry.of([(-1, 0, 0), (1, 0, 0), (0, 0, 1)], [(0, 1, 2)]))
        canvas.draw(SceneIndex(triangle), Shot(Camera(), (16, 16), sample=None))
        canvas.close()

    thread.submit(draw)
