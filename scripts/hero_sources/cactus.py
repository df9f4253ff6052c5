"""Cacti with round ribs, and a cluster of spines on every areole."""

import numpy as np

from plants.geometry import vectors
from plants.geometry.combine import merge
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.kitbash.hero_meshes import HeroMesh
from scripts.hero_sources import hero_of
from scripts.kit_making.curves import Curve, chances, eased
from scripts.kit_making.profiles import arc_shares, pairs
from scripts.kit_making.surfaces import along_path, angles, sheet, triangles
from scripts.kit_sources import cactus

_RIB = np.array([0, 0.17, 0.36, 0.5, 0.64, 0.83])  # shares of the way from one crest to the next


def _clusters(roots: Array, outward: Array, length: float, each: int) -> Geometry:
    """Stars of needles that splay from (n, 3) roots, round one that stands up."""
    spin, size = chances("needles", 2, len(roots), each)
    turn, splay = (np.arange(each) + 0.6 * spin) * 2 * np.pi / (each - 1), np.r_[0.25, np.full(each - 1, 1.5)]
    axes = vectors.frames(outward, np.broadcast_to((0.3, 0.2, 1.0), outward.shape))
    local = np.stack([np.cos(turn) * splay, np.sin(turn) * splay, np.ones_like(turn)], axis=-1)
    way = vectors.unit(local @ axes.transpose(0, 2, 1))
    tips = roots[:, None] + way * (length * (0.55 + 0.4 * size))[..., None]
    side = vectors.unit(np.cross(way, axes[:, None, :, 0] + 0.3 * outward[:, None])) * length * 0.035
    base = roots[:, None] + 0 * side
    return triangles(np.stack([base - side, base + side, tips], axis=2).reshape(-1, 3, 3), (0.5, 1))


@hero_of(cactus.ribbed)
def ribbed(form: cactus.Ribbed) -> HeroMesh:
    whole, route = pairs(form.profile), pairs(form.path)
    curve, pieces = Curve(whole[:, ::-1] * (form.radius, 1), level=(False, True), taut=True), len(whole) - 1
    number = np.linspace(0, pieces, 3 * pieces + 1)
    radius, along = curve(np.interp(number, np.arange(pieces + 1), curve.knots)).T
    distances = arc_shares(route) * np.linalg.norm(np.diff(route, axis=0), axis=1).sum()
    route, distances = np.vstack([-route[1] / distances[1], route]), np.r_[-1, distances]
    out, up = (eased(along, distances, column) for column in route.T)
    path = np.column_stack([0 * out, -out, up])
    across = np.tile(_RIB, form.ribs)
    turns = (np.repeat(np.arange(form.ribs), len(_RIB)) + across) * 2 * np.pi / form.ribs
    crest = np.abs(1 - 2 * across)
    girth = radius.clip(0)[:, None] * (0.755 + 0.225 * np.sin(crest * np.pi / 2) ** 1.25)
    steady = path + np.outer(number, (0, 0, 0.03)) * (not out.any())
    points = along_path(steady, girth, turns) - (steady - path)[:, None]
    body = sheet(points, 1 - np.abs(number[:, None] % 2 - 1), crest, closed=True)
    # The areoles pattern puts its dots half way between the usual rings.
    crests = points[:, :: len(_RIB)]
    roots = (crests[1::3] + crests[2::3]) / 2
    outward = vectors.unit(
        np.cross(np.roll(roots, -1, 1) - np.roll(roots, 1, 1), crests[2::3] - crests[1::3])
    )
    spines = _clusters(roots.reshape(-1, 3), outward.reshape(-1, 3), form.spine, 9 if form.ribs > 12 else 6)
    return HeroMesh(merge([body, spines]))


@hero_of(cactus.pad)
def pad(recipe: tuple[float, float, str]) -> HeroMesh:
    length, width, whole = recipe[0], recipe[1], pairs(recipe[2])
    curve = Curve(whole[:, ::-1] * (width / 2, length), level=(False, True))

    def skin(shares: Array, turn: Array) -> tuple[Array, Array, Array]:
        half, z = curve(shares).T[:, :, None]
        thickness = 0.0185 * np.tanh(half.clip(0) / width * 7)
        points = np.stack(np.broadcast_arrays(half * np.cos(turn), thickness * np.sin(turn), z), -1)
        return points, 0.5 + points[..., 0] / width, (z / length).clip(0) * 0.88

    body = sheet(*skin(curve.shares(20), angles(20)), closed=True)
    roots = skin(curve.knots[2:-1], angles(6))[0].reshape(-1, 3)
    outward = vectors.unit((roots - (0, 0, length / 2)) * (1, 12, 1))
    return HeroMesh(merge([body, _clusters(roots, outward, 0.026, 4)]))
