"""What is painted flat over the 3D picture: sockets, the scale and hints."""

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from plants.geometry import tables, vectors
from plants.geometry.combine import PlantIndex
from plants.geometry.model import Geometry
from plants.geometry.rasterising import doubled_areas, fill_triangles
from plants.geometry.tables import Array, Table
from plants.geometry.transform import transform_plants
from plants.render.camera import Camera
from plants.render.picking import is_solid
from plants.render.scene_index import SceneIndex

from ..widgets import theme

_SOCKETS = 600  # the nearest so many are shown
_NAMED_SOCKETS = 24  # and named, if no more than this are in view
_SOCKET_PLANTS = 200
_WASH_PIXELS = 300_000  # the most that are filled: a wash of more is made coarser
_WASH_ALPHA = 190


def grid_step(camera: Camera) -> float:
    """A power of ten metres that gives a handful of squares across the view."""
    return float(10 ** np.floor(np.log10(camera.distance * 0.2)))


def length_text(metres: float) -> str:
    for unit, size in (("km", 1000), ("m", 1), ("cm", 0.01)):
        if metres >= size * 0.999:
            return f"{metres / size:.3g} {unit}"
    return f"{metres * 1000:.3g} mm"


def rings(centres: Array, normals: Array, radii: Array, sides: int = 16) -> Array:
    """(n, sides + 1, 3) closed circles."""
    turn = np.linspace(0, 2 * np.pi, sides + 1)
    circle = np.array([np.cos(turn), np.sin(turn), np.zeros_like(turn)])
    offsets = (vectors.between((0, 0, 1), normals) @ circle).transpose(0, 2, 1)
    return np.asarray(centres[:, None] + offsets * radii[:, None, None])


def sockets_near(index: SceneIndex, camera: Camera, size: tuple[int, int]) -> Table:
    """The sockets in view, in the world's space, nearest first."""
    seen = np.flatnonzero(camera.sees(index.centres, index.radii, size[0] / size[1]))
    plants = seen[np.argsort(vectors.lengths(index.centres[seen] - camera.eye))[:_SOCKET_PLANTS]]
    found = [index.scene.fixed.sockets]
    for pool, rows in index.by_pool(plants):
        if len(rows) and tables.rows(pool.prototypes.sockets):
            table = tables.take(pool.placements, rows)
            bare = PlantIndex(Geometry(sockets=pool.prototypes.sockets), pool.variants).copies(
                table["variant"]
            )
            matrices = table["rotation"] * table["scale"][:, None, None]
            found.append(transform_plants(bare, matrices, table["position"]).sockets)
    sockets = tables.concatenate(found)
    if not tables.rows(sockets):
        return {}
    seen = np.flatnonzero(camera.sees(sockets["position"], sockets["radius"], size[0] / size[1]))
    nearest = np.argsort(vectors.lengths(sockets["position"][seen] - camera.eye))[:_SOCKETS]
    return tables.take(sockets, seen[nearest])


class Overlay:
    """Paints things of the world where the camera sees them."""

    def __init__(self, painter: QPainter, camera: Camera, area: QRect) -> None:
        self._painter, self._camera, self._area = painter, camera, area
        self._size = (area.width(), area.height())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def lines(self, chains: Array, colour: str, width: float = 1.5) -> None:
        """(n, length, 3) polylines. One that reaches behind the eye is left out."""
        pixels, depths = self._camera.project(chains.reshape(-1, 3), self._size)
        in_front = (depths.reshape(chains.shape[:2]) > 0).all(axis=1)
        self._painter.setPen(QPen(QColor(colour), width))
        for chain in pixels.reshape(*chains.shape[:2], 2)[in_front].tolist():
            self._painter.drawPolyline(QPolygonF([QPointF(x, y) for x, y in chain]))

    def wash(self, mesh: Geometry, colour: str) -> None:
        """Over a baked mesh but for its cut-outs' holes, even where it is hidden."""
        pixels, depths = self._camera.project(mesh.positions, self._size)
        faces = np.flatnonzero((depths[mesh.triangles] > 0).all(axis=1))
        pixels = pixels[mesh.triangles[faces]]
        shrink = min(_WASH_PIXELS / max(float(np.abs(doubled_areas(pixels)).sum()) / 2, 1), 1) ** 0.5
        width, height = (max(round(side * max(shrink, 0.1)), 1) for side in self._size)
        wash = np.zeros(width * height, np.uint32)
        covered = fill_triangles(pixels * np.divide((width, height), self._size), height, width)
        uv = covered.interpolate(mesh.points["uv"][mesh.triangles[faces]])
        wash[covered.pixel[is_solid(mesh, faces[covered.triangle], uv)]] = (
            QColor(colour).rgb() & 0xFFFFFF | _WASH_ALPHA << 24
        )
        self._painter.drawImage(self._area, QImage(wash.data, width, height, QImage.Format.Format_ARGB32))

    def dots(self, points: Array, colour: str, radius: float = 4.5) -> None:
        self._painter.setPen(QPen(QColor(theme.FIELD), 1.2))
        self._painter.setBrush(QColor(colour))
        for _, pixel in self._visible(points):
            self._painter.drawEllipse(pixel, radius, radius)

    def icons(self, points: Array, name: str, colour: str, lift: int = 11) -> None:
        """An icon standing on each point, on a dark disc so that it shows against any plant."""
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(QColor(theme.PANEL))
        for _, pixel in self._visible(points):
            self._painter.drawEllipse(pixel - QPointF(0, lift), 11, 11)
            theme.icon(name, colour).paint(
                self._painter, round(pixel.x()) - 8, round(pixel.y()) - lift - 8, 16, 16
            )

    def sockets(self, sockets: Table) -> None:
        """Each as its ring, and a spike along the way that it points."""
        if not tables.rows(sockets):
            return
        centres, outward = sockets["position"], sockets["rotation"][:, :, 2]
        pixel = self._camera.pixel_size(self._size[1])
        tips = centres + outward * np.maximum(sockets["radius"] * 1.5, 14 * pixel)[:, None]
        self.lines(rings(centres, outward, np.maximum(sockets["radius"], 2 * pixel)), theme.FORMULA, 1.2)
        self.lines(np.stack([centres, tips], axis=1), theme.WARNING)
        if len(centres) <= _NAMED_SOCKETS:
            for row, place in self._visible(tips):
                self._label(str(sockets["name"][row]), place + QPointF(5, -10), theme.TEXT)

    def note(self, text: str, right: bool = False) -> None:
        """A line in a bottom corner."""
        metrics = self._painter.fontMetrics()
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, self._area.width() - 130)
        left = self._area.width() - metrics.horizontalAdvance(text) - 20 if right else 8
        self._label(text, QPointF(left, self._area.height() - metrics.height() - 12), theme.MUTED)

    def _label(self, text: str, corner: QPointF, colour: str) -> None:
        painter, metrics = self._painter, self._painter.fontMetrics()
        plate = QRectF(corner.x(), corner.y(), metrics.horizontalAdvance(text) + 12, metrics.height() + 4)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(20, 23, 26, 215))
        painter.drawRoundedRect(plate, 4, 4)
        painter.setPen(QColor(colour))
        painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text)

    def _visible(self, points: Array) -> list[tuple[int, QPointF]]:
        pixels, depths = self._camera.project(points.reshape(-1, 3), self._size)
        rows = np.flatnonzero(
            (depths > 0) & (pixels > -20).all(axis=1) & (pixels < np.add(self._size, 20)).all(axis=1)
        )
        return [(row, QPointF(*pixels[row].tolist())) for row in rows.tolist()]
