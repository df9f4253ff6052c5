"""A scene's materials: one atlas for each render state, and those that cannot share one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from plants.geometry import vectors
from plants.geometry.hashing import digest
from plants.geometry.material import PLAIN, Maps, MapSource, Material, RenderState, Texture
from plants.geometry.model import Geometry
from plants.scene import atlas
from plants.scene.cells import AtlasPlan
from plants.scene.reuse import AFRESH, Reuse
from plants.scene.texels import baked_pixels, shrink_texture

_SAMPLES = 8000  # faces of one mesh that its tiles are measured on
_UNSEEN = 0.02  # metres, for a tile that is on none of them
_CLOSE_UP = 4  # a hero's own tiles are seen from this many times nearer
_HERO_REPAINT = 2  # times the pixels along each side, for its painted textures that tile
_NAMES = {
    (False, False): "atlas",
    (True, False): "atlas_two_sided",
    (True, True): "atlas_leaves",
    (False, True): "atlas_cutout",
}


class MaterialTable:
    """Where each material of some geometry went. That of a `hero` is the same plants in more detail."""

    def __init__(
        self,
        geometry: Geometry,
        plan: AtlasPlan | None = None,
        hero: Geometry | None = None,
        plants: Reuse = AFRESH,
        ground: Reuse = AFRESH,
    ) -> None:
        plan = plan or AtlasPlan()
        close = _tile_spans(hero, _CLOSE_UP, plan) if hero is not None else {}
        spans = close | _tile_spans(geometry, 1, plan)
        self.uv_rects: dict[Material, tuple[float, float, float, float]] = {}
        self.numbers: dict[Material, int] = {}
        materials: list[Material] = []
        for state, name in _NAMES.items():
            shared = tuple(
                m for m in spans if not _stands_alone(m) and (m.state.two_sided, m.cutout) == state
            )
            if shared:
                # The first is plain "atlas" whatever its state, as games may look for that name.
                packed = atlas.pack(
                    shared, tuple(map(spans.get, shared)), plan, name if materials else "atlas"
                )
                self.uv_rects |= packed.uv_rects
                self.numbers |= dict.fromkeys(shared, len(materials))
                materials.append(plants.material(lambda: packed.material, hash(packed.material)))  # noqa: B023
        for material in filter(_stands_alone, spans):
            self.numbers[material] = len(materials)
            own = _repainted(material) if material in close else material
            key = (hash(own), own.texture and own.texture.name, plan.size)
            reuse = ground if material in geometry.materials else plants
            materials.append(reuse.material(partial(_standalone_material, own, plan.size), *key))
        self.materials = tuple(materials)

    def covers(self, geometry: Geometry) -> bool:
        return all(material in self.numbers for mesh in _meshes(geometry) for material in materials_of(mesh))


def materials_of(mesh: Geometry) -> tuple[Material, ...]:
    return mesh.materials or ((PLAIN,) if len(mesh.faces) else ())


def is_level(geometry: Geometry) -> bool:
    return any(pool.level_scale for pool in geometry.pools)


def _meshes(geometry: Geometry) -> list[Geometry]:
    return [geometry, *(pool.prototypes for pool in geometry.pools)]


def _tile_spans(geometry: Geometry, factor: float, plan: AtlasPlan) -> dict[Material, tuple[float, float]]:
    """Each material, with the metres that its tile covers across and up: the least, where meshes differ."""
    meshes = [(pool.prototypes, pool.mean_scale) for pool in geometry.pools]
    # A level's ground differs from area to area, so it must have no say in where its plants' materials go.
    meshes = [*meshes, (geometry, 0.0)] if is_level(geometry) else [(geometry, 1.0), *meshes]
    spans: dict[Material, tuple[float, float]] = {}
    for mesh, scale in meshes:
        materials = materials_of(mesh)
        found = _measure_spans(mesh, len(materials)) * scale * factor if plan.far_margins and scale else None
        for number, material in enumerate(materials):
            # In half octaves, so that most edits to a shape leave the atlas as it is.
            own = (
                (1.0, 1.0)
                if found is None
                else np.exp2(np.rint(np.log2(found[number].clip(1e-4, 64)) * 2) / 2)
            )
            across, up = np.minimum(own, spans.get(material, own)).tolist()
            spans[material] = (across, up)
    return spans


def _measure_spans(mesh: Geometry, count: int) -> np.ndarray:
    """(count, 2) metres over which each material's U, and its V, would change by 1: the mean by area."""
    faces, spans = mesh.faces, np.full((count, 2), _UNSEEN)
    if not len(faces) or not ("uv" in mesh.corner_data or "uv" in mesh.points):
        return spans
    # A prime step, so that it does not fall on the same face of every copy.
    rows = np.arange(len(faces)) if len(faces) <= _SAMPLES else np.arange(_SAMPLES) * 104_729 % len(faces)
    corners = faces.offsets.take(rows)[:, None] + np.arange(3)
    points = faces.indices.take(corners)
    uv = (
        mesh.corner_data["uv"].take(corners, 0)
        if "uv" in mesh.corner_data
        else mesh.points["uv"].take(points, 0)
    )
    edges, steps = (np.diff(values.astype(float), axis=1) for values in (mesh.positions.take(points, 0), uv))
    areas = vectors.lengths(np.cross(edges[:, 0], edges[:, 1]))
    # The length of each coordinate's gradient, times the area.
    slopes = vectors.lengths(
        steps[:, 0, :, None] * edges[:, 1, None] - steps[:, 1, :, None] * edges[:, 0, None]
    )
    owners = mesh.face_materials[rows]
    total = np.bincount(owners, areas, count)
    for axis in (0, 1):
        spans[total > 0, axis] = (total / np.bincount(owners, slopes[:, axis], count).clip(1e-30))[total > 0]
    return spans


def _stands_alone(material: Material) -> bool:
    return material.separate or material.state.alpha_mode == "blend"


def _repainted(material: Material) -> Material:
    if not (material.texture and material.texture.repaint):
        return material
    texture = material.texture.enlarged(_HERO_REPAINT)
    return replace(material, texture=texture, map_source=_RepaintedMaps(material.map_source))


@dataclass(frozen=True)
class _RepaintedMaps:
    source: MapSource

    def load(self) -> Maps:
        textures: Sequence[Texture | None] = list(vars(self.source.load()).values())
        return Maps(*(texture and texture.enlarged(_HERO_REPAINT) for texture in textures))


def _standalone_material(material: Material, longest: int) -> Material:
    baked = Texture(digest(material), baked_pixels(material), material.name)
    if material.texture:
        baked = replace(baked, name=material.texture.name, sampler=material.texture.sampler)
    if longest:
        baked = shrink_texture(baked, longest)
        material = replace(material, map_source=_ShrunkMaps(material.map_source, longest))
    state = RenderState(material.state.two_sided, material.state.alpha_mode)
    return replace(material, colour=(1, 1, 1), opacity=1.0, texture=baked, separate=True, state=state)


@dataclass(frozen=True)
class _ShrunkMaps:
    source: MapSource
    longest: int

    def load(self) -> Maps:
        textures: Sequence[Texture | None] = list(vars(self.source.load()).values())
        return Maps(*(texture and shrink_texture(texture, self.longest) for texture in textures))
