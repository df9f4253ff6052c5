"""The flower kit's own shapes: calyxes, bells, heads of florets and stamens."""

import numpy as np

from plants.geometry import vectors
from plants.geometry.combine import merge
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.kitbash.hero_meshes import HeroMesh
from scripts.hero_sources import foliage, hero_of
from scripts.kit_making.curves import Curve
from scripts.kit_making.profiles import pairs
from scripts.kit_making.surfaces import angles, lathe, round_z, sheet
from scripts.kit_sources import flower

hero_of(flower.calyx)(foliage.round_body)


@hero_of(flower.bell)
def bell(recipe: tuple[str, str, int]) -> HeroMesh:
    """One skin from the thread to the tips of the lobes, with a rib down each petal."""
    body, lobe, lobes = pairs(recipe[0]) / 1000, pairs(recipe[1]) / 1000, recipe[2]
    curve, sides = Curve(np.vstack([body, lobe]), level=(True, False)), 6 * lobes
    mouth = curve.knots[len(body) - 1]
    middle = np.abs(np.sin(angles(sides) * lobes / 2))  # 1 along a petal, and 0 between two
    free = np.linspace(0.25, 1, 4)[:, None] * (1 - mouth) * (0.08 + 0.92 * middle**1.2)
    t = np.vstack([np.array([0, 0.1, 0.22, 0.42, 0.7, 1])[:, None] * mouth + 0 * middle, mouth + free])
    radius, z = np.moveaxis(curve(t), -1, 0)
    v = np.where(t > mouth, 0.75 + 0.25 * (t - mouth) / (1 - mouth), z / body[-1, 1] * 0.75)
    points = round_z(radius * (0.89 + 0.09 * middle), z, angles(sides))
    skin = sheet(points, np.abs(np.arange(sides) / 6 % 2 - 1), v, closed=True)
    thread = lathe((0.00035, 0.0004, 0.0008), np.array([0, 0.8, 1.05]) * body[0, 1], (0, 0, 0), 6, "strip")
    return HeroMesh(merge([skin, thread]))


def _spindle(path: Array, across: Array, widths: Array, v: Array, flatness: float) -> Geometry:
    """A four-sided tube along a (k, 3) path, as wide as the `across` vector times its (k,) `widths`."""
    deep = np.cross(vectors.unit(path[-1] - path[0]), across) * flatness
    ring = np.array([across, deep, -across, -deep])
    return sheet(path[:, None] + ring * widths[:, None, None], (1, 0.5, 0, 0.5), v[:, None], closed=True)


@hero_of(flower.pompom)
def pompom(recipe: tuple[int, float, float, float]) -> HeroMesh:
    """Each flat floret becomes a plump one."""
    usual, count = flower.pompom(recipe, 0).mesh, recipe[0]
    lower, upper = usual.positions[-6 * count :].reshape(2, count, 3, 3).astype(float)
    tones = usual.points["uv"][-3 * count :, 1].reshape(count, 3)[:, 1]
    core = foliage.round_body(flower.CORE).mesh
    u, v = core.points["uv"].T
    size = np.ptp(usual.positions[: -6 * count], axis=0) / np.ptp(core.positions, axis=0)
    pieces = [core.with_points(position=core.positions * size, uv=np.column_stack([u, 0.1 + 0.3 * v]))]
    t, widths = np.array([0, 0.5, 0.74, 0.92, 1]), np.array([0, 0.8, 1, 0.62, 0])
    for (root, left, right), (_, tip, _), tone in zip(lower, upper, tones, strict=True):
        bow = (left + right) / 2 - (root + (tip - root) * 0.68)
        path = root + np.outer(t, tip - root) + np.outer(4.6 * t * (1 - t), bow)
        pieces.append(_spindle(path, (left - right) * 0.45, widths, tone * (0.1 + 0.9 * t**0.6), 0.6))
    return HeroMesh(merge(pieces))


@hero_of(flower.stamens)
def stamens(recipe: tuple[int, float, float]) -> HeroMesh:
    """Curved filaments, each with its anther."""
    t, widths = np.array([0, 0.4, 0.76, 0.82, 0.95, 1]), np.array([0.3, 0.28, 0.25, 0.85, 0.85, 0])
    pieces = []
    for _, left, right in flower.stamens(recipe, 0).mesh.positions.reshape(-1, 3, 3).astype(float):
        path = (left + right) / 2 * t[:, None] ** np.array([1.4, 1.4, 1])
        pieces.append(_spindle(path, (left - right) / 2, widths, t, 0.8))
    return HeroMesh(merge(pieces))
