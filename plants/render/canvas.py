"""The best way of drawing that this computer has."""

from plants.geometry.model import Geometry
from plants.render import thread
from plants.render.camera import Camera
from plants.render.device import best_device
from plants.render.fixed_function import FixedFunctionCanvas
from plants.render.lit import LitCanvas
from plants.render.scene_index import SceneIndex
from plants.render.shot import Canvas, Shot
from plants.scene.bake import bake


def new_canvas() -> Canvas:
    """Call it, and use the canvas, on the drawing thread."""
    device = best_device()
    return LitCanvas(device) if device.has_shaders else FixedFunctionCanvas(device)


def warm_up() -> None:
    """Start opening the context and compiling a draft's shaders, so that the first picture need not wait."""

    def draw() -> None:
        canvas = new_canvas()
        triangle = bake(Geometry.of([(-1, 0, 0), (1, 0, 0), (0, 0, 1)], [(0, 1, 2)]))
        canvas.draw(SceneIndex(triangle), Shot(Camera(), (16, 16), sample=None))
        canvas.close()

    thread.submit(draw)
