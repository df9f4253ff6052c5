"""Grey masks for painting, white where the pattern is. They have no colour, so they are cached."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from plants.geometry import hashing
from plants.geometry.noise import noise
from plants.geometry.tables import Array
from plants.geometry.vectors import smoothstep

if TYPE_CHECKING:
    from PIL import Image

TILE_SIZE = 256  # the usual height of a tile in pixels, with its margins in the atlas
PALM = 0.25  # how far along a palmate leaf its ribs meet
_MARGINS = 16


@dataclass(frozen=True, eq=False)
class Canvas:
    """Each pixel's place on the shape, as (height, width) arrays with the top row first."""

    layout: str
    along: Array  # 0 at the base or crown, 1 at the tip or rim
    around: Array  # turns round a disc or a strip; across a leaf, -0.5 to 0.5
    x: Array  # with `y`, a flat map in which circles stay roughly round
    y: Array

    @property
    def size(self) -> tuple[int, int]:
        return self.x.shape[1], self.x.shape[0]

    def noise(self, frequency: float, seed: int = 0, octaves: int = 1) -> Array:
        points = np.stack([self.x, self.y, np.full_like(self.x, 0.37 / frequency)], axis=-1) * frequency
        return noise(points.reshape(-1, 3), seed, octaves=octaves).reshape(self.x.shape)

    def fibres(self, count: float, seed: int = 0, length: float = 1.5) -> Array:
        """Noise drawn out from base to tip, `count` streaks to a turn."""
        angle, radius = self.around * 2 * np.pi, count / (2 * np.pi)
        points = np.stack([np.cos(angle) * radius, np.sin(angle) * radius, self.along * length], axis=-1)
        return noise(points.reshape(-1, 3), seed).reshape(self.x.shape)

    def draw_polygons(self, polygons: Array, fills: Array, blur: float = 0.0) -> Array:
        """(n, k, 2) polygons on the flat map, drawn in order at twice the size for smooth edges."""
        from PIL import Image, ImageDraw, ImageFilter

        width, height = self.size
        image = Image.new("L", (2 * width, 2 * height))
        pen = ImageDraw.Draw(image)
        low, high = np.array([self.x.min(), self.y.max()]), np.array([self.x.max(), self.y.min()])
        pixels = (polygons - low) / (high - low) * image.size
        for outline, fill in zip(pixels.reshape(len(pixels), -1).tolist(), fills.tolist(), strict=True):
            pen.polygon(outline, fill=int(fill * 255))
        return np.asarray(image.reduce(2).filter(ImageFilter.GaussianBlur(blur)), np.float32) / 255

    def spread_points(self, count: int, jitter: float) -> tuple[Array, Array, Array, float]:
        """Evenly spread (n, 2) places, tip first; the way to the tip and `along` at each; and their spacing."""
        number = np.arange(count)[::-1] + 0.5
        if self.layout == "disc":
            along, angle = np.sqrt(number / count), number * np.pi * (3 - np.sqrt(5))
            way = np.column_stack([np.cos(angle), np.sin(angle)])
            places, spacing = way * along[:, None], np.sqrt(np.pi / count)
        else:
            along, way = number / count, np.tile([0.0, 1.0], (count, 1))
            places, spacing = np.column_stack([(number * 0.618034) % 1 - 0.5, along * 3]), np.sqrt(3 / count)
        stray = hashing.signed("site", np.arange(2 * count)).reshape(-1, 2)
        return places + stray * spacing * jitter, way, along, spacing


@lru_cache(maxsize=6)
def canvas(layout: str, size: int = TILE_SIZE) -> Canvas:
    width, height = (size if layout == "disc" else size // 2) - _MARGINS, size - _MARGINS
    u, v = np.meshgrid(
        np.linspace(0, 1, width, dtype=np.float32), np.linspace(1, 0, height, dtype=np.float32)
    )
    if layout == "disc":
        x, y = 2 * u - 1, 2 * v - 1
        return Canvas(layout, np.hypot(x, y).clip(0, 1), np.arctan2(y, x) / (2 * np.pi), x, y)
    # A strip goes half way round and is mirrored back, which leaves its mesh no seam.
    return Canvas(layout, v, u / 2 if layout == "strip" else u - 0.5, u - 0.5, v * 3)


def _lines(c: Canvas, count: int) -> Array:
    """Gills and grooves. On a disc, shorter ones come in between where the long ones have spread apart."""
    wobble = c.around + c.noise(2.5, 3) * 0.15 / count
    long, short = (np.cos(wobble * count * 2 * np.pi * times) for times in (1, 2))
    if c.layout != "disc":
        return smoothstep(-0.2, 0.9, long)
    outer = smoothstep(0.5, 0.7, c.along)
    return np.asarray(smoothstep(-0.1, 0.95, long + (short - long) * outer) * smoothstep(0.12, 0.35, c.along))


def _streaks(c: Canvas, count: int) -> Array:
    fibres = c.fibres(count, 1) + 0.6 * c.fibres(count * 2.3, 2, 3)
    return np.asarray(smoothstep(-0.15, 0.6, fibres) * smoothstep(0, 0.3, c.along))


def _blobs(places: Array, radii: Array, roughness: float) -> Array:
    angles = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    phases = hashing.uniform("blob", np.arange(len(places)))[:, None] * 50
    rough = 1 + roughness * (np.sin(2 * angles + phases) + 0.6 * np.sin(3 * angles + 2 * phases))
    outline = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray(places[:, None] + outline * (radii[:, None] * rough)[..., None])


def _spots(c: Canvas, count: int) -> Array:
    places, _, along, spacing = c.spread_points(count, 0.2)
    radii = spacing * (0.13 + 0.2 * hashing.uniform("spot", np.arange(count))) * (1.15 - 0.4 * along)
    return c.draw_polygons(_blobs(places, radii, 0.08), np.ones(count), 0.4)


def _scales(c: Canvas, count: int) -> Array:
    """Pointed flecks, crowded at the crown and drawn apart towards the rim."""
    places, way, along, spacing = c.spread_points(count * 4, 0.22)
    outline = np.array(
        [[-0.8, -0.1], [-0.3, -0.35], [0.4, -0.3], [0.85, -0.15], [0.45, 0.3], [0, 0.75], [-0.4, 0.3]]
    )
    chance = hashing.uniform("scale", np.arange(len(places)))
    sizes = spacing * (0.32 + 0.25 * chance) * (1.35 - 0.65 * along)
    offsets = outline[:, :1] * (way[:, None, ::-1] * (1, -1)) + outline[:, 1:] * way[:, None]
    return c.draw_polygons(places[:, None] + offsets * sizes[:, None, None], 0.7 + 0.3 * chance, 0.4)


def _pores(c: Canvas, count: int) -> Array:
    places, _, _, spacing = c.spread_points(count * 16, 0.15)
    return c.draw_polygons(
        _blobs(places, np.full(len(places), spacing * 0.3), 0.1), np.ones(len(places)), 0.3
    )


def _voronoi_edge_distance(c: Canvas, count: int) -> Array:
    """How far each pixel is from the wall between two cells, in cell widths."""
    from scipy.spatial import cKDTree

    places, _, _, spacing = c.spread_points(count * 4, 0.3)
    stretch = (1, 1) if c.layout == "disc" else (1, 0.7)
    distances = np.asarray(cKDTree(places * stretch).query(np.stack([c.x, c.y], axis=-1) * stretch, 2)[0])
    return np.asarray((distances[..., 1] - distances[..., 0]) / spacing)


def _zones(c: Canvas, count: int) -> Array:
    ring = (c.along + c.noise(2.5, 5, 2) * 0.035) * count / 5 * 2 * np.pi
    return smoothstep(-0.3, 0.7, np.sin(ring) + 0.5 * np.sin(ring * 2.3 + 1))


def _veins(c: Canvas, count: int) -> Array:
    """A midrib, and side veins that sweep towards the tip."""
    across = np.abs(c.x)
    rib = smoothstep(0.04 * (1.3 - c.along), 0.008, across)
    side = np.abs(((c.along - across**0.8 * 0.38) * count / 4) % 1 - 0.5)
    return np.asarray(np.maximum(rib, 0.6 * smoothstep(0.1, 0.02, side) * smoothstep(0.55, 0.15, across)))


def _palmate(c: Canvas, count: int) -> Array:
    """Five ribs that spread from one point, and side veins that sweep out from each."""
    rise = c.along - PALM
    distance, angle = np.hypot(c.x, rise), np.abs(np.arctan2(c.x, rise))
    apart = np.abs(angle[..., None] - np.radians([0, 60, 118])).min(axis=-1)
    across, along = distance * np.sin(apart), distance * np.cos(apart)
    rib = smoothstep(0.034 * (1 - distance), 0.004, across)
    side = smoothstep(0.14, 0.02, np.abs(((along - 0.9 * across) * count / 3) % 1 - 0.5))
    return np.asarray(np.maximum(rib, (0.4 * side + 0.22) * smoothstep(0.13, 0.0, across)))


def _chevron(c: Canvas, count: int) -> Array:
    """A clover's pale V, and its midrib."""
    band = np.abs(c.along + np.abs(c.x) * 0.55 - 0.56 + 0.025 * c.fibres(count * 2, 4))
    return np.asarray(np.maximum(smoothstep(0.085, 0.015, band), 0.3 * smoothstep(0.025, 0.005, np.abs(c.x))))


def _areoles(c: Canvas, count: int) -> Array:
    """A cactus's woolly dots: in a lattice on a pad, and otherwise along the tip edge, which is a rib's crest."""
    if c.layout == "leaf":
        a, b = (np.abs((c.along * 1.15 + side * c.x) * count / 10 % 1 - 0.5) for side in (-1, 1))
        return smoothstep(0.15, 0.08, np.hypot(a, b))
    across = np.abs((c.x + 0.5) * max(count // 10, 1) % 1 - 0.5)
    return np.asarray(smoothstep(1.0, 0.6, np.hypot(across / 0.17, (1 - c.along) / 0.2)))


def _bark(c: Canvas, count: int) -> Array:
    """Furrows that part and meet again round long plates, and fine cracks."""
    wander = c.fibres(count * 0.55, 8, 3.2) + 0.22 * c.noise(9, 9)
    cracks = smoothstep(0.0, 0.7, c.fibres(count * 2.4, 10, 14))
    return np.asarray(np.maximum(smoothstep(0.24, 0.03, np.abs(wander)), 0.45 * cracks))


def _rings(c: Canvas, count: int) -> Array:
    """Growth rings, and a few splits across them."""
    years = (c.along + c.noise(1.8, 5, 2) * 0.05) * count / 4
    turn = (c.around * 5 + 0.3 * np.sin(c.around * 4 * np.pi) + 0.04 * c.noise(7, 6)) % 1 - 0.5
    reach = 0.75 + 0.25 * np.sin(c.around * 6 * np.pi)
    splits = smoothstep(0.024, 0.004, np.abs(turn) * c.along + 0.02 * c.along / reach)
    ring = 0.6 * smoothstep(0.45, 0.9, years % 1) * smoothstep(1, 0.92, years % 1)
    return np.asarray(np.maximum(ring, np.minimum(2 * splits, 1)))


PATTERNS: dict[str, Callable[[Canvas, int], Array]] = {
    "streaks": _streaks,
    "lines": _lines,
    "spots": _spots,
    "scales": _scales,
    "pores": _pores,
    "net": lambda c, count: smoothstep(0.26, 0.06, _voronoi_edge_distance(c, count)),
    "pits": lambda c, count: smoothstep(0.08, 0.45, _voronoi_edge_distance(c, count)),
    "zones": _zones,
    "mottle": lambda c, count: smoothstep(-0.1, 0.5, c.noise(count / 8, 7, 2)),
    "veins": _veins,
    "palmate": _palmate,
    "midrib": lambda c, count: smoothstep(2.4 / count, 0.6 / count, np.abs(c.x) / (1.2 - 0.6 * c.along)),
    "margin": lambda c, count: smoothstep(0.5 - 4 / count, 0.5, np.abs(c.x)) * smoothstep(0.1, 0.7, c.along),
    "chevron": _chevron,
    "speckles": lambda c, count: smoothstep(-0.05, 0.4, c.noise(count / 2.5, 13)),
    "areoles": _areoles,
    "bark": _bark,
    "rings": _rings,
}

# How far each pattern stands out (or, under 0, is cut in), how much duller it is, and how much light it stops.
RELIEFS = {
    "streaks": (-0.3, 0.15, 0.3),
    "lines": (-0.7, 0.1, 0.5),
    "spots": (0.7, 0.9, 0.7),
    "scales": (0.8, 0.7, 0.7),
    "pores": (-0.6, 0.5, 0.0),
    "net": (0.6, 0.3, 0.6),
    "pits": (-2.0, 0.5, 0.0),
    "zones": (0.5, 0.4, 0.3),
    "mottle": (0.35, 0.3, 0.3),
    "veins": (-0.7, 0.2, 0.7),
    "palmate": (-0.7, 0.2, 0.7),
    "midrib": (-0.7, 0.2, 0.7),
    "margin": (0.0, 0.0, 0.0),
    "chevron": (-0.1, 0.2, 0.3),
    "speckles": (0.3, 0.4, 0.3),
    "areoles": (0.9, 0.9, 0.0),
    "bark": (-1.6, 0.5, 0.0),
    "rings": (-0.5, 0.2, 0.0),
}


def grey_image(mask: Array) -> Image.Image:
    from PIL import Image

    return Image.fromarray((mask.clip(0, 1) * 255).astype(np.uint8))


@lru_cache(maxsize=128)
def pattern_mask(layout: str, pattern: str, count: int, size: int = TILE_SIZE) -> Image.Image:
    return grey_image(PATTERNS[pattern](canvas(layout, size), count))


@lru_cache(maxsize=9)
def grain_masks(layout: str, size: int = TILE_SIZE) -> tuple[Image.Image, Image.Image]:
    """`along` with a ragged edge, so that gradients are not ruled; and faint fibres and blotches."""
    c = canvas(layout, size)
    fibres, blotches = c.fibres(46, 11, 2.5), c.noise(3.0, 12, 2)
    if size > TILE_SIZE:  # a larger tile has room for finer grain over the same marks
        fibres = fibres + 0.45 * c.fibres(size / 5, 14, 7) + 0.25 * c.noise(size / 20, 15)
    ragged = c.along + (0.05 * fibres + 0.07 * blotches) * np.sin(np.pi * c.along).clip(0, 1) ** 0.5
    return grey_image(ragged), grey_image(0.4 + 0.45 * fibres * c.along**0.5 + 0.4 * blotches)
