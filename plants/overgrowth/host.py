"""The surface that growth holds on to: a mesh's solid triangles, facing outwards, and the floor under them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from plants.geometry import hashing, normals, tables, vectors
from plants.geometry.combine import compact, merge, take_faces
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.geometry.transform import flip, plant_bounds
from plants.geometry.triangulate import triangulate
from plants.modelling.sampling import on_faces
from plants.scatter.grounds.facing import backward_pieces
from plants.scatter.grounds.pieces import find_pieces
from plants.scene.islands import find_islands

CARRIED = ("wind", "_sway", "_plant_size")  # the point columns that growth takes from where it holds on

_CARD = 0.3  # a cut-out piece with less than this share of its plant's area is foliage
_BLADE = 0.03  # and so is a flat sheet with less than this
_FLAT = 0.55  # the share of a flat sheet's area that shows from one side
_SLENDER = 0.03  # a twig's radius is under this share of its length
_BURIED = 0.4  # what has less than this share of its height under z = 0 was made to stand there
_LEVEL = 0.85  # a surface that looks up by this share of its area is a ground


@dataclass(frozen=True, eq=False)
class Host:
    """Several plants' surfaces, on top of each other."""

    mesh: Geometry  # triangles, with the face column `ground`
    foliage: Geometry  # what only casts shade
    count: int

    @cached_property
    def plants(self) -> Array:
        """Of each triangle."""
        return np.asarray(self.mesh.plants[self.mesh.faces.firsts])

    @cached_property
    def areas(self) -> Array:
        return vectors.lengths(normals.face_vectors(self.mesh)).astype(float)

    @cached_property
    def normals(self) -> Array:
        return normals.face_normals(self.mesh)

    @cached_property
    def area(self) -> Array:
        """Square metres, for each plant."""
        return np.bincount(self.plants, self.areas, self.count)

    @cached_property
    def bounds(self) -> tuple[Array, Array]:
        low, high = plant_bounds(self.mesh, self.count)
        return low.astype(float), high.astype(float)

    @cached_property
    def floor(self) -> Array:
        """The height at which each plant stands; minus infinity where it brings its own ground."""
        low, high = (corner[:, 2] for corner in self.bounds)
        floor = np.where((low < 0) & (-low < _BURIED * (high - low)), 0, low)
        return np.where(np.bincount(self.plants, self.mesh.face_data["ground"], self.count), -np.inf, floor)


def find_host(geometry: Geometry, count: int, smallest: float = 0.0) -> Host:
    """Plants that are under `smallest` metres across have no surface."""
    if not len(geometry.faces):
        return Host(Geometry(), Geometry(), count)
    mesh = _bare_triangles(geometry)
    if not len(mesh.faces):
        return Host(Geometry(), Geometry(), count)
    found = find_islands(mesh)
    share = (found.areas / np.bincount(found.plants, found.areas)[found.plants])[found.of_faces]
    data = mesh.face_data
    net = np.column_stack([np.bincount(found.of_faces, axis) for axis in normals.face_vectors(mesh).T])
    is_blade = found.sheets & (vectors.lengths(net) > _FLAT * found.areas)
    is_foliage = (data["_cutout"] & (share < _CARD)) | (is_blade[found.of_faces] & (share < _BLADE))
    mesh = replace(mesh, face_data=tables.without(data, "_cutout"))
    solid, foliage = (compact(take_faces(mesh, chosen)) for chosen in (~is_foliage, is_foliage))
    low, high = plant_bounds(solid, count)
    solid = compact(
        take_faces(solid, ((high - low).max(axis=1) >= smallest)[solid.plants[solid.faces.firsts]])
    )
    if not len(solid.faces):
        return Host(Geometry(), Geometry(), count)
    host = Host(_facing_outwards(solid), foliage, count)
    is_ground = np.bincount(host.plants, host.areas * host.normals[:, 2], count) > _LEVEL * host.area
    marked = host.mesh.face_data["ground"] != 0
    is_ground &= np.bincount(host.plants, marked, count) == 0
    return replace(host, mesh=host.mesh.with_faces(ground=marked | is_ground[host.plants]))


def without_twigs(host: Host, thinnest: Array) -> Host:
    """Less its long pieces that have a radius of under so many metres, for each plant. Those only cast shade."""
    found = find_islands(host.mesh)
    low, high = plant_bounds(host.mesh.with_points(plant=found.of_points), len(found.plants))
    lengths = vectors.lengths(high - low)
    radii = found.areas / (2 * np.pi * lengths)
    is_twig = ((radii < thinnest[found.plants]) & (radii < _SLENDER * lengths))[found.of_faces]
    if not is_twig.any():
        return host
    twigs, rest = (compact(take_faces(host.mesh, chosen)) for chosen in (is_twig, ~is_twig))
    return Host(rest, merge([host.foliage, twigs]), host.count)


def sample_faces(mesh: Geometry, counts: Array, seeds: Array, density: Array | None = None) -> Geometry:
    """`counts` random points on each plant's triangles, each with its `face`. More leave the first in place."""
    plants = np.repeat(np.arange(len(counts)), counts)
    density = np.ones(len(mesh.faces)) if density is None else density
    numbered = mesh.with_faces(face=np.arange(len(mesh.faces)))
    return on_faces(numbered, density, plants, hashing.hashed(seeds[plants], tables.rank_within(plants)))


def _bare_triangles(geometry: Geometry) -> Geometry:
    """Without looks, without faces that have no area, and only once where a face has a twin for its back."""
    cutout = np.array([material.uses_alpha for material in geometry.materials] or [False])[
        geometry.face_materials
    ]
    ground = geometry.face_data.get("ground", np.zeros(len(geometry.faces), bool))
    points = tables.without(geometry.points, "normal", "tangent", "uv", "colour", "id")
    face_data = {**geometry.face_data, "_cutout": cutout, "ground": ground.reshape(len(ground), -1)[:, 0]}
    mesh = triangulate(Geometry({**points, "plant": geometry.plants}, geometry.faces, face_data=face_data))
    mesh = take_faces(mesh, vectors.lengths(normals.face_vectors(mesh)) > 1e-14)
    welded = tables.distinct_rows(mesh.plants, mesh.positions)[1]
    return compact(take_faces(mesh, tables.distinct_rows(np.sort(welded[mesh.triangles], axis=1))[0]))


def _facing_outwards(mesh: Geometry) -> Geometry:
    """Repaired as a ground is, with the plants set side by side so that none is taken for another's cover."""
    positions = mesh.positions.astype(float)
    positions[:, 0] += mesh.plants * 1.5 * np.ptp(positions, axis=0).max()
    pieces = find_pieces(Geometry({"position": positions}, mesh.faces))
    if len(pieces.corners) != len(mesh.faces):  # all but identical twins, which face both ways already
        return mesh
    pieces = pieces.flipped(backward_pieces(pieces, outward=False))
    return flip(mesh, vectors.dot(pieces.face_vectors, normals.face_vectors(mesh)) < 0)
