"""The best way of drawing that this computer has."""

from plants.render.device import best_device
from plants.render.lit import LitCanvas
from plants.render.plain import PlainCanvas
from plants.render.shot import Canvas


def new_canvas() -> Canvas:
    """Call it, and use the canvas, on the drawing thread."""
    device = best_device()
    return LitCanvas(device) if device.has_shaders else PlainCanvas(device)
