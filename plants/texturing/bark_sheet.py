"""What bark is drawn with: noise, cells, lines and marks on a sheet that repeats both ways."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from plants.geometry import hashing
from plants.geometry.tables import Array
from plants.texturing.value_noise import lattice, tiling_noise


class Cells(NamedTuple):
    """For each pixel. Distances are in cells."""

    value: Array  # its cell's own, within -1..1
    edge: Array  # how far it is from the nearest other cell
    x: Array  # and from its cell's centre, to the right
    y: Array  # and down


class Strips(NamedTuple):
    """For each pixel. Distances are in the lines' mean spacing."""

    number: Array  # of the line before it
    before: Array  # how far that line is
    after: Array  # and the next


@dataclass(frozen=True)
class Sheet:
    """Its images are (size * aspect, size) float32. Lengths are in its widths, and counts are for each width."""

    size: int
    aspect: int

    @property
    def x(self) -> Array:
        return (np.arange(self.size, dtype=np.float32)[None, :] + 0.5) / self.size

    @property
    def y(self) -> Array:
        """Downwards."""
        return (np.arange(self.size * self.aspect, dtype=np.float32)[:, None] + 0.5) / self.size

    def noise(self, key: str, columns: int, rows: int) -> Array:
        return tiling_noise(key, columns, rows, self.size, self.aspect).astype(np.float32)

    def rough(self, key: str, columns: int, rows: int) -> Array:
        """Noise of three octaves, in which no lattice shows."""
        octaves = ((0.7, 1.0), (0.4, 2.3), (0.22, 5.1))
        return np.asarray(
            sum(gain * self.noise(f"{key} {n}", int(columns * n), int(rows * n)) for gain, n in octaves)
        )

    def cells(self, key: str, columns: int, rows: int, x: Array, y: Array, power: int = 2) -> Cells:
        """Worley's cells at those places. A higher `power` makes them squarer."""
        x, y, rows = x * columns, y * rows, rows * self.aspect
        centres = 0.5 + 0.42 * np.stack([lattice(rows, columns, key, axis).ravel() for axis in "xy"])
        centres = centres.astype(np.float32)
        left, top = np.floor(x), np.floor(y)
        column, row, x, y = left.astype(np.int32), top.astype(np.int32), x - left, y - top
        first, second = np.full((2, *x.shape), np.inf, np.float32)
        number, (own_x, own_y) = np.zeros(x.shape, np.int32), np.zeros((2, *x.shape), np.float32)
        for down in (-1, 0, 1):
            start = (row + down) % rows * columns
            for across in (-1, 0, 1):
                other = start + (column + across) % columns
                to_x, to_y = x - across - centres[0][other], y - down - centres[1][other]
                distance = (to_x * to_x) ** (power // 2) + (to_y * to_y) ** (power // 2)
                is_nearer = distance < first
                second = np.minimum(second, np.maximum(first, distance))
                for kept, new in ((first, distance), (number, other), (own_x, to_x), (own_y, to_y)):
                    np.copyto(kept, new, where=is_nearer)
        values = lattice(rows, columns, key, "value").astype(np.float32).ravel()
        return Cells(values[number], (second ** (1 / power) - first ** (1 / power)) / 2, own_x, own_y)

    def strips(self, key: str, count: int, bends: int, swing: float, x: Array) -> Strips:
        """Between `count` lines that zigzag down it, by `swing` of their spacing. Over a half, they cross."""
        knots, lines = np.arange(bends * self.aspect), np.arange(count)[:, None]
        heights = (knots + 0.45 * hashing.signed(key, "height", lines, knots)) / bends
        # Neighbours swing against each other, so that the strips between them swell and pinch.
        sides = (-1.0) ** (lines + knots) * 0.55 + 0.65 * hashing.signed(key, "side", lines, knots)
        places = lines + swing * sides + 0.2 * hashing.signed(key, "place", lines)
        paths = [
            np.interp(self.y[:, 0], *line, period=self.aspect) for line in zip(heights, places, strict=True)
        ]
        # With a copy of the lines on each side, every row is one rising run, and one search serves all rows.
        copies = np.sort(np.hstack([np.transpose(paths) + count * n for n in (-1, 0, 1)]), axis=1)
        offsets = np.arange(len(copies))[:, None] * 4.0 * count
        edges, pixels = (copies + offsets).ravel(), x * count + offsets
        after = np.searchsorted(edges, pixels)
        before, beyond = pixels - edges[after - 1], edges[after] - pixels
        return Strips((after - 1) % count, before.astype(np.float32), beyond.astype(np.float32))

    def dashes(self, key: str, columns: int, rows: int, share: float, thickness: float, y: Array) -> Array:
        """1 in the middle of level, pointed marks, and 0 at their edges. That share of a grid's cells has one."""
        row, down = np.divmod(y * rows, 1)
        row = row.astype(np.int32) % (rows * self.aspect)
        shifts = lattice(rows * self.aspect, 1, key, "shift").astype(np.float32).ravel()
        column, across = np.divmod((self.x + shifts[row]) * columns, 1)
        cell = row * columns + column.astype(np.int32) % columns
        there, size, side, level = (
            lattice(rows * self.aspect, columns, key, name).astype(np.float32).ravel()[cell]
            for name in ("there", "size", "side", "level")
        )
        length, depth = 0.32 + 0.18 * size, thickness * (0.4 + 0.1 * size)
        across = (across - 0.5 - side * (0.5 - length)) / length
        down = (down - 0.5 - level * (0.5 - depth)) / depth
        return np.asarray((1 - across * across - np.abs(down)).clip(0) * (there < 2 * share - 1))
