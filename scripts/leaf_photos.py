"""Drawn stand-ins for photographs of leaves, for the tests and the manual."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter
from scipy import ndimage

from plants.geometry.tables import Array

KINDS = ("birch", "oak", "maple", "heart", "willow", "ash")
_GREENS = {"birch": (92, 140, 48), "oak": (66, 110, 44), "maple": (176, 72, 36), "heart": (58, 122, 66)}


def draw_leaf(kind: str, size: int = 512, stalk: bool = True) -> Image.Image:
    """Upright and clear all round, with its stalk at the bottom."""
    fine = 2 * size
    shape, veins = Image.new("L", (fine, fine)), Image.new("L", (fine, fine))

    def pixels(points: Array) -> list[tuple[float, float]]:
        return [((0.5 + z.real) * fine, (0.74 - z.imag) * fine) for z in points]

    def line(image: Image.Image, points: Array, width: float) -> None:
        ImageDraw.Draw(image).line(pixels(points), 255, max(round(width * fine), 1), "curve")

    t = np.linspace(0, 1, 240)
    for start, way, half in _blades(kind, t):
        edge = np.concatenate([t + 1j * half, (t - 1j * half * 0.94)[::-1]])
        ImageDraw.Draw(shape).polygon(pixels(start + way * edge), 255)
        line(veins, start + way * t[:-12], 0.011 * abs(way))
        for row in range(20, 200, 26):
            for side in (1j, -1j):
                rib = t[row] + 0.14 * t**1.4 + side * 0.9 * half[row + 33] * t
                line(veins, start + way * rib, 0.005 * abs(way))
    if stalk:
        stem = 0.03 * t**2 + 1j * (0.03 - 0.24 * t)
        for image in (shape, veins):
            line(image, np.concatenate([[0.45j], stem]) if kind == "ash" else stem, 0.014)
    alpha, ribs = (np.asarray(image.resize((size, size), Image.Resampling.BOX)) for image in (shape, veins))
    noise = np.random.default_rng(3).normal(size=(size, size))
    blotches, grain = (ndimage.gaussian_filter(noise, size / n) for n in (25, 400))
    hollows = np.asarray(Image.fromarray(ribs).filter(ImageFilter.GaussianBlur(size / 90))) / 255
    light = 1 + 0.07 * blotches / blotches.std() + 0.035 * grain / grain.std() - 0.6 * hollows
    colours = light[..., None] * _GREENS.get(kind, (104, 146, 70))
    colours += (np.array([186, 190, 104]) - colours) * (ribs[..., None] / 255 * 0.7)
    return Image.fromarray(np.dstack([colours.clip(0, 255).astype(np.uint8) * (alpha[..., None] > 0), alpha]))


def _blades(kind: str, t: Array) -> list[tuple[complex, complex, Array]]:
    """Each blade's base, the way from there to its tip, and its half widths as shares of that."""
    teeth, oval = 1 - 0.09 * (t * 22 % 1), np.abs(np.sin(np.pi * t**0.75))
    if kind == "maple":
        half = 0.2 * np.abs(np.sin(np.pi * t**1.1)) * (1 - 0.22 * (-t * 5 % 1))
        return [(0, 1j * np.exp(0.72j * n) * (0.66 - 0.13 * abs(n)), half) for n in range(-2, 3)]
    if kind == "ash":
        pairs = [(0.15j * n, 0.27j * np.exp(side), 0.2 * oval) for n in range(4) for side in (1j, -1j)]
        return [*pairs, (0.44j, 0.27j, 0.2 * oval)]
    halves = {
        "birch": 0.36 * oval * (1 - 0.35 * t) * teeth,
        "oak": 0.3 * np.abs(np.sin(np.pi * t**1.25)) ** 0.7 * (0.55 + 0.45 * np.abs(np.sin(t * 15.7))),
        "heart": 0.5 * np.abs(np.sin(np.pi * t**0.5)) ** 0.9,
        "willow": 0.11 * oval,
    }
    return [(0, 0.68j, halves[kind])]


def on_paper(leaf: Image.Image, paper: tuple[int, int, int] = (238, 236, 230)) -> Image.Image:
    """With no alpha: lying on a sheet, with a soft shadow and some dust."""
    photo = Image.new("RGB", leaf.size, paper)
    shadow = leaf.getchannel("A").filter(ImageFilter.GaussianBlur(leaf.width / 80))
    photo.paste((0, 0, 0), (leaf.width // 90, leaf.width // 70), shadow.point(lambda level: level * 3 // 10))
    photo.paste(leaf, mask=leaf)
    for x, y in np.random.default_rng(1).uniform(0.03, 0.2, (5, 2)) * leaf.width:
        ImageDraw.Draw(photo).ellipse((x, y, x + 3, y + 3), (110, 90, 60))
    return photo
