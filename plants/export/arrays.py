"""A scene as plain arrays, for a game's own renderer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np

from plants.export.placements import quaternions, species_names
from plants.geometry import tables
from plants.geometry.combine import PlantIndex
from plants.geometry.material import Material
from plants.geometry.model import Geometry, Pool
from plants.geometry.tables import Array
from plants.scene.scene import Scene, submesh

# Areas that have the same prototypes then have the same arrays.
_split: WeakKeyDictionary[Geometry, list[tuple[Mesh, ...]]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False, repr=False)
class Mesh:
    """Triangles of one material, in read-only arrays. Metres, Z up."""

    positions: Array  # (n, 3)
    normals: Array  # (n, 3)
    uvs: Array  # (n, 2), from the texture's bottom left
    colours: Array  # (n, 3) linear, to multiply the texture by
    triangles: Array  # (m, 3) anticlockwise
    texture: Array  # (height, width, 4) uint8 sRGB, top row first
    two_sided: bool
    alpha_mode: str  # opaque, mask or blend, as in glTF
    _material: Material = field(compare=False)

    def __repr__(self) -> str:
        return f"<Mesh: {len(self.triangles):,} triangles of {self._material.name}>"

    @property
    def maps(self) -> dict[str, Array]:
        """Whichever of the `normal`, `orm` and `emission` images it has. They are painted when first asked for."""
        return {role: _read_only(image.pixels) for role, image in vars(self._material.maps).items() if image}


def instances(scene: Scene, pools: Sequence[Pool]) -> dict[str, Array]:
    """`pools` are the scene's, in the project's coordinates."""
    counts = [tables.rows(pool.placements) for pool in pools]
    total, ends = sum(counts), np.cumsum(counts).tolist()
    columns: dict[str, Array] = {
        "id": np.empty(total, np.int64),
        # Every row refers to one of a few strings.
        "node": np.repeat(np.array([pool.source for pool in pools], object), counts),
        "species": np.repeat(np.array(species_names(scene), object), counts),
        "variant": np.empty(total, np.int32),
        "position": np.empty((total, 3)),
        "rotation": np.empty((total, 4), np.float32),
        "scale": np.empty(total, np.float32),
    }
    for pool, count, end in zip(pools, counts, ends, strict=True):
        if count:
            for name in ("id", "variant", "position", "scale"):
                columns[name][end - count : end] = pool.placements[name]
            columns["rotation"][end - count : end] = quaternions(pool.placements)
    return columns


def meshes(scene: Scene) -> dict[tuple[str, int] | None, tuple[Mesh, ...]]:
    found: dict[tuple[str, int] | None, tuple[Mesh, ...]] = {}
    for name, pool in zip(species_names(scene), scene.pools, strict=True):
        found |= {(name, number): own for number, own in enumerate(_variants(pool))}
    if len(scene.fixed.faces):
        fixed = scene.fixed
        found[None] = _by_material(
            fixed.with_points(position=fixed.positions + scene.origin) if scene.origin.any() else fixed
        )
    return found


def _variants(pool: Pool) -> list[tuple[Mesh, ...]]:
    if not len(pool.prototypes.faces):
        return [()] * pool.variants
    if pool.prototypes not in _split:
        index = PlantIndex(pool.prototypes, pool.variants)
        each = (index.copies(np.array([number])) for number in range(pool.variants))
        _split.setdefault(pool.prototypes, list(map(_by_material, each)))
    return _split[pool.prototypes]


def _by_material(mesh: Geometry) -> tuple[Mesh, ...]:
    def part(number: int) -> Mesh:
        own, material = submesh(mesh, np.flatnonzero(mesh.face_materials == number)), mesh.materials[number]
        assert material.texture is not None
        columns = (own.points[name] for name in ("position", "normal", "uv", "colour"))
        positions, normals, uvs, colours = columns
        texture, state = _read_only(material.texture.pixels), material.state
        return Mesh(
            positions,
            normals,
            uvs,
            colours,
            own.triangles,
            texture,
            state.two_sided,
            state.alpha_mode,
            material,
        )

    return tuple(map(part, np.unique(mesh.face_materials).tolist()))


def _read_only(pixels: Array) -> Array:
    pixels.flags.writeable = False
    return pixels
