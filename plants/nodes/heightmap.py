"""Heightmap."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from plants.base.errors import SporelingError
from plants.geometry.heightfield import Heightfield, grid_lines
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.graph import settings
from plants.graph.context import Context
from plants.graph.kinds import node
from plants.graph.values import SuppliedHeights
from plants.modelling import heightfields
from plants.nodes.terrain import Terrain
from plants.readers import rasters
from plants.readers.rasters import channels, classic, from_raw

_EXACT = ("sampling", ("exact",))
_RAW = ("file", tuple(from_raw.TYPES_BY_EXTENSION))
_FEWEST_LINES, _MOST_LINES = 257, 1025  # along a side of a mesh whose resolution is left to it
_VAST_PIXELS, _VAST_LINES = 6000**2, 769  # such an image leaves less memory for drawing its mesh
_FINE_ENOUGH = 0.1  # metres between those lines
_FOCUS_PIXELS = 48  # on each side of the focus


@node("Heightmap", "Grounds")
class Heightmap(Terrain):
    """Terrain from an image, centred on the origin, with its top towards +Y.

    Plants stand on the image at its full resolution, even where the mesh is coarser.
    """

    size: float = settings.number(
        10,
        "The length of its longer side. Left at 10, a GeoTIFF keeps its own.",
        low=1e-3,
        high=1e6,
        soft=(1, 1000),
        unit="m",
    )
    height: float = settings.number(
        1,
        "From black to white. A file in metres keeps its own heights until this is changed, or always if "
        "values is metres.",
        low=0,
        high=1e5,
        soft=(0, 100),
        unit="m",
    )
    resolution: int = settings.integer(
        128,
        "The most points along a side of its mesh. Left at 128, it takes what the image needs, up to about 1,100.",
        low=2,
        high=4096,
        soft=(16, 1025),
    )
    file: str | SuppliedHeights = settings.file(rasters.EXTENSIONS, "The image.")
    values: str = settings.choice(
        ("auto", "shares", "metres", "stretched"),
        "What its numbers are: shares of the height from black to white, metres, or to be stretched so that the "
        "lowest is at 0 and the highest at the height.",
        group="Image",
        when=_EXACT,
    )
    channel: str = settings.choice(channels.CHANNELS, "Which holds the heights.", group="Image", when=_EXACT)
    flip: bool = settings.toggle(
        False, "Its first row is towards -Y, as in Unity's raw files.", group="Image", when=_EXACT
    )
    own_size: bool = settings.toggle(
        True, "Off makes even a GeoTIFF 10 m wide while size is left at 10.", group="Image", when=_EXACT
    )
    focus: tuple[float, float, float] = settings.vector(
        (0, 0, 0),
        "Round here, the mesh of a large image keeps every pixel, while resolution is left at 128.",
        soft=(-500, 500),
        unit="m",
        group="Image",
        when=_EXACT,
    )
    sampling: str = settings.choice(
        ("exact", "classic"),
        "Classic is release 1's way: the image is plain greys, and plants stand on a smoothed mesh.",
        group="Image",
    )
    raw_width: int = settings.integer(
        0,
        "The pixels in a row. 0 is for a square file.",
        low=0,
        soft=(0, 4097),
        group="Raw file",
        when=_RAW,
    )
    raw_type: str = settings.choice(from_raw.TYPES, "Its type of number.", group="Raw file", when=_RAW)
    raw_byte_order: str = settings.choice(
        from_raw.BYTE_ORDERS, "Little is Windows' order, and big is Mac's.", group="Raw file", when=_RAW
    )

    def run(self, context: Context) -> Geometry:
        if self._is_classic:
            return self._smoothed_mesh(context)
        heights = self.read()
        for warning in (*heights.warnings, *self._doubts(heights)):
            context.warn(warning)
        field = self._field(heights)
        columns, rows = self._mesh_lines(field)
        context.reserve(2 * (len(columns) - 1) * (len(rows) - 1))
        if not len((top := heightfields.field_mesh(field, columns, rows)).faces):
            raise SporelingError("its image has no cell with a height at each corner.")
        return self._finished(top, (len(rows), len(columns)), context.node.salt)

    def heightfields(self, below: Sequence[Heightfield]) -> Sequence[Heightfield]:
        return () if self._is_classic else (self._field(self.read()),)

    def read(self) -> rasters.Heights:
        if isinstance(self.file, SuppliedHeights):
            return self.file.heights
        if not isinstance(self.file, str) or not self.file:
            raise SporelingError("choose an image as its file.")
        layout = rasters.RawLayout(self.raw_width, self.raw_type, self.raw_byte_order)
        return rasters.read_heights(Path(self.file), self.channel, layout)

    def _is_left(self, setting: str) -> bool:
        return bool(getattr(self, setting) == self.settings[setting].default)

    def _meaning(self, heights: rasters.Heights) -> str:
        if self.values != "auto":
            return self.values
        return "stretched" if heights.meaning == "metres" and not self._is_left("height") else heights.meaning

    def _keeps_own_size(self, heights: rasters.Heights) -> bool:
        return bool(heights.pixel_size) and self.own_size and self._is_left("size")

    def _doubts(self, heights: rasters.Heights) -> list[str]:
        low, high = heights.span
        unsized = self._is_left("size") and not self._keeps_own_size(heights)
        if unsized and self._meaning(heights) == "metres" and high - low > self.size:
            return [
                f"its heights run from {low:g} to {high:g} m, but it is only {self.size:g} m wide. "
                "Set size to its width, or height to stretch it."
            ]
        return []

    def _field(self, heights: rasters.Heights) -> Heightfield:
        extent, meaning = heights.extent, self._meaning(heights)
        extent = extent if self._keeps_own_size(heights) else extent / extent.max() * self.size
        low, high = {"shares": heights.greys, "stretched": heights.span, "metres": (0, 1)}[meaning]
        rise = 1 if meaning == "metres" else self.height / (high - low) if high > low else 0
        values = heights.values if self.flip else heights.values[::-1]
        values = np.broadcast_to(values, tuple(np.maximum(values.shape, 2)))
        cells = np.array(values.shape[::-1]) - 1
        matrix, offset = np.diag([*(extent / cells), rise]), np.array([*(-extent / 2), -low * rise])
        lines = self.resolution
        if self._is_left("resolution"):  # by its size alone, so that tiles get the same lines, and meet
            most = _VAST_LINES if values.size > _VAST_PIXELS else _MOST_LINES
            lines = int(np.clip(2 ** np.ceil(np.log2(extent.max() / _FINE_ENOUGH)) + 1, _FEWEST_LINES, most))
        field = Heightfield(values, heights.span, matrix, offset)
        return replace(field, mesh_step=max(float(cells.max()) / (lines - 1), 1))

    def _mesh_lines(self, field: Heightfield) -> list[Array]:
        """The columns and the rows of the image that the mesh has."""
        lines = [grid_lines(0, last, max(round(last / field.mesh_step), 1) + 1) for last in field.last]
        if not self._is_left("resolution"):
            return lines
        near = np.rint(field.cells_at(np.array([self.focus]))[0]).astype(np.intp)
        steps = np.arange(-_FOCUS_PIXELS, _FOCUS_PIXELS + 1)
        return [np.union1d(own, (at + steps).clip(0, own[-1])) for own, at in zip(lines, near, strict=True)]

    @property
    def _is_classic(self) -> bool:
        """Files that release 1 could not read are always read exactly."""
        old = isinstance(self.file, str) and Path(self.file).suffix.lower() in classic.EXTENSIONS
        return old and self.sampling == "classic"

    def _smoothed_mesh(self, context: Context) -> Geometry:
        greys = classic.read_greys(Path(str(self.file)))
        context.reserve(2 * min(self.resolution**2, greys.size))
        spans = np.maximum(np.array(greys.shape[::-1]) - 1, 1)
        heights = heightfields.resample_heights(greys, self.resolution)[::-1] * self.height
        plan = heightfields.grid(heights.shape[1], heights.shape[0])
        top = heightfields.top_mesh(plan, spans / spans.max() * self.size / 2, heights)
        return self._finished(top, heights.shape, context.node.salt)
