"""Finished pictures of scenes. Any thread may ask for one."""

import math
import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from plants.base.errors import SporelingError
from plants.base.times_of_day import DAY, checked_light
from plants.geometry import vectors
from plants.geometry.tables import Array
from plants.render import thread
from plants.render.camera import AZIMUTH, Camera
from plants.render.canvas import new_canvas
from plants.render.host import call_clear_of_game
from plants.render.scene_index import SceneIndex
from plants.render.shot import Shot
from plants.scene.scene import Scene

LONGEST_SIDE = 8192
_canvas = cache(new_canvas)


def picture(
    scene: Scene,
    size: tuple[int, int] = (1280, 960),
    *,
    azimuth: float = AZIMUTH,
    elevation: float | None = None,
    zoom: float = 1.0,
    light: str = DAY,
    ground: bool = True,
    wireframe: bool = False,
    camera: Camera | None = None,
    figure: tuple[float, float, float] | None = None,
) -> Image.Image:
    """An RGB picture that just holds the scene, or is `zoom` times closer than that.

    Angles are in degrees, and a negative elevation looks from below; by default it suits the scene. A `camera`
    replaces all three. `light` is the time of day. Before a walking camera, a `figure` may stand at a point.
    """
    width, height = size
    if not (1 <= width <= LONGEST_SIDE and 1 <= height <= LONGEST_SIDE):
        raise SporelingError(f"A picture's sides must be 1 to {LONGEST_SIDE} pixels, not {width} × {height}.")
    elevation = SceneIndex(scene).elevation if elevation is None else elevation
    if not (math.isfinite(azimuth + elevation + zoom) and zoom > 0):
        raise SporelingError("A picture's angles must be finite numbers, and its zoom more than 0.")
    start = camera or Camera(azimuth=azimuth, elevation=elevation)
    shot = Shot(
        start, size, lit_for=start.azimuth, light=checked_light(light), ground=ground, wireframe=wireframe
    )
    return call_clear_of_game(_draw, scene, replace(shot, figure=figure), None if camera else zoom)


def _draw(scene: Scene, shot: Shot, zoom: float | None) -> Image.Image:
    """With a `zoom`, only the camera's angles count, and it is moved to frame the scene."""
    size, camera = shot.size, shot.camera
    (width, height), index = size, SceneIndex(scene)
    if zoom is not None:
        camera = camera.framing(index.outline, width / height)
        if zoom > 1 and len(index):
            camera = camera.at(camera.target + (_subject(index, camera) - camera.target) * (1 - zoom**-2))
        camera = camera.zoomed(zoom)
    # Drawing large and shrinking smooths cut-outs and shadows as well as edges.
    times = 3 if max(size) <= 200 else 2 if max(size) <= 2560 else 1
    large = (width * times, height * times)
    shot = replace(shot, camera=camera, size=large)

    abandoned = threading.Event()

    def draw() -> Image.Image:
        canvas = _canvas()
        try:
            pixels = canvas.draw(index, shot, lambda: not abandoned.is_set())
            return Image.frombytes("RGB", large, pixels.data, "raw", "BGRX")
        finally:
            # Thumbnails come in runs, so their small buffers are worth keeping.
            (canvas.clear if max(large) <= 1024 else canvas.close)()

    try:
        return thread.submit(draw).result().resize(size, Image.Resampling.BICUBIC)
    finally:
        abandoned.set()  # or Ctrl+C would wait for a heavy picture to be finished


def _subject(index: SceneIndex, camera: Camera) -> Array:
    """The centre of a large plant near the middle, so that a close-up is never of bare ground."""
    away = vectors.lengths(index.centres - camera.target) + 0.5 * index.radius
    return np.asarray(index.centres[np.argmax(index.radii / away)])


def contact_sheet(
    images: Sequence[Image.Image], labels: Sequence[str] = (), columns: int | None = None
) -> Image.Image:
    """The pictures in rows, each with its label beneath. By default the sheet is about square."""
    if not images:
        raise SporelingError("A contact sheet needs at least one picture.")
    columns = min(max(columns or math.ceil(math.sqrt(len(images))), 1), len(images))
    width, height = max(image.width for image in images), max(image.height for image in images)
    font = ImageFont.load_default(min(max(width // 16, 11), 18))
    gap, caption = 4, font.getbbox("Ag")[3] + 6 if labels else 0
    across, down = width + gap, height + int(caption) + gap
    rows = math.ceil(len(images) / columns)
    sheet = Image.new("RGB", (columns * across + gap, rows * down + gap), (24, 27, 29))
    pen = ImageDraw.Draw(sheet)
    for number, image in enumerate(images):
        left, top = gap + number % columns * across, gap + number // columns * down
        sheet.paste(image, (left + (width - image.width) // 2, top + (height - image.height) // 2))
        if number < len(labels):
            text = " ".join(labels[number][:200].split())
            while len(text) > 3 and pen.textlength(text, font) > width:
                text = text[:-4] + "..."
            pen.text((left + width / 2, top + height + 2), text, (222, 226, 220), font, "ma")
    return sheet
