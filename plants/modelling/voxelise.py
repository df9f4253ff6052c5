"""A mesh turned into coloured blocks."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from plants.geometry import normals, tables, vectors
from plants.geometry.colour import to_srgb
from plants.geometry.combine import compact
from plants.geometry.material import CLAMPED, PLAIN, Material
from plants.geometry.model import Geometry
from plants.geometry.schema import WIND_COLUMNS
from plants.geometry.tables import Array
from plants.geometry.transform import transform
from plants.geometry.triangulate import triangulate
from plants.modelling.greedy import mesh_blocks

_STEP = 0.45  # blocks between samples of the surface
_HIDDEN = -1
_TINTS = 8  # steps in each channel of a vertex colour


def voxelise(geometry: Geometry, size: float, shades: int, reserve: Callable[[float, str], None]) -> Geometry:
    """Blocks `size` metres wide wherever the surface passes, on a grid through the origin, with no hollows.

    Each material gives up to `shades` plain colours, and a block takes the one that covers most of it.
    """
    from scipy.ndimage import binary_fill_holes

    mesh = triangulate(compact(geometry))
    corners = mesh.positions[mesh.triangles].astype(float) / size
    face, shares, areas = _sample_triangles(corners, reserve)
    kinds, palette = _palette_indices(mesh, face, shares, shades)
    # A face that lies on the border between two blocks belongs to the one behind it.
    places = np.einsum("nk,nki->ni", shares, corners[face]) - normals.face_normals(mesh)[face] * 1e-3
    places, areas, kinds = (values[(kinds != _HIDDEN) & (areas > 0)] for values in (places, areas, kinds))
    if not len(places):
        return Geometry()
    low = np.floor(places.min(axis=0))
    extent = np.floor(places.max(axis=0)) - low + 1
    reserve(float(extent.prod()), "blocks")
    blocks = np.zeros(extent.astype(int), np.uint16)
    cells = np.ravel_multi_index(tuple((np.floor(places) - low).astype(int).T), blocks.shape)
    votes, voter = np.unique(cells * len(palette) + kinds, return_inverse=True)
    cells, kinds = np.divmod(votes, len(palette))
    order = np.lexsort((-np.bincount(voter, areas), cells))
    winners = order[np.diff(cells[order], prepend=-1) > 0]
    blocks.reshape(-1)[cells[winners]] = kinds[winners] + 1
    blocks[binary_fill_holes(blocks) & (blocks == 0)] = 1
    result = transform(
        mesh_blocks(blocks, None, lambda count: reserve(count, "faces")), np.eye(3) * size, low * size
    )
    # Unused colours stay, because a lower level of detail shares this one's atlas and may need them.
    result = replace(result, materials=tuple(palette), sockets=geometry.sockets)
    if moving := {name: mesh.points[name] for name in WIND_COLUMNS if name in mesh.points}:
        from scipy.spatial import KDTree

        nearest = KDTree(mesh.positions).query(result.positions)[1]
        result = result.with_points(**{name: column[nearest] for name, column in moving.items()})
    return result.with_faces(material=result.face_data["block"] - 1)


def _sample_triangles(corners: Array, reserve: Callable[[float, str], None]) -> tuple[Array, Array, Array]:
    """Points spread over (n, 3, 3) triangles: the triangle of each, its corners' shares, and its area."""
    sides = vectors.lengths(np.roll(corners, -1, axis=1) - np.roll(corners, 1, axis=1))
    # Rows run parallel to the shortest side, so that a sliver needs few samples.
    apex = sides.argmin(axis=1)
    rows, columns = (np.ceil(length / _STEP).clip(1) for length in (sides.max(axis=1), sides.min(axis=1)))
    reserve(float(rows @ columns), "samples of the surface")
    counts = (rows * columns).astype(int)
    face = np.repeat(np.arange(len(corners)), counts)
    row, column = np.divmod(tables.runs(np.zeros_like(counts), counts), columns[face])
    out, across = (row + 0.5) / rows[face], (column + 0.5) / columns[face]
    shares = np.column_stack([1 - out, out * (1 - across), out * across])
    shares = np.take_along_axis(shares, (np.arange(3) - apex[face, None]) % 3, axis=1)
    areas = vectors.lengths(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    return face, shares, (areas / counts)[face] * out


def _palette_indices(mesh: Geometry, face: Array, shares: Array, shades: int) -> tuple[Array, list[Material]]:
    """The place in a palette of each sample's colour, and that palette."""
    stored, tints = mesh.at_corners("uv"), mesh.at_corners("colour")
    uv = np.full((len(face), 2), 0.5)
    if stored is not None:
        uv = np.einsum("nk,nki->ni", shares, stored.reshape(-1, 3, 2)[face])
    owners = mesh.face_materials[face]
    kinds, palette = np.zeros(len(face), np.int64), list[Material]()
    for number, material in enumerate(mesh.materials or (PLAIN,)):
        own = np.flatnonzero(owners == number)
        if material.texture is None and tints is not None:
            # With no texture, vertex colours are the mesh's paint, and not just a faint tint.
            tint = to_srgb(np.einsum("nk,nki->ni", shares[own], tints.reshape(-1, 3, 3)[face[own]]))
            steps = np.rint(tint.clip(0, 1) * _TINTS)
            first, found = tables.distinct_rows(steps)
            kinds[own] = found + len(palette)
            palette.extend(_flat_materials(material, steps[first] / _TINTS))
            continue
        chart, colours = _quantise_colours(material, shades)
        sampler = material.texture.sampler if material.texture and material.separate else CLAMPED
        found = chart[sampler.texel_indices(uv[own], *chart.shape)]
        kinds[own] = np.where(found == _HIDDEN, _HIDDEN, found + len(palette))
        palette.extend(colours)
    return kinds, palette


@lru_cache(maxsize=32)
def _quantise_colours(material: Material, shades: int) -> tuple[Array, tuple[Material, ...]]:
    """A material's few main colours, and which of them each part of its texture is nearest to."""
    from PIL import Image

    pixels = material.texture.pixels if material.texture else np.full((1, 1, 4), 255, np.uint8)
    stride = max(pixels.shape[:2]) // 512 + 1
    pixels = pixels[::stride, ::stride]
    hidden = pixels[..., 3] < material.least_alpha
    visible = pixels[~hidden, :3] if not hidden.all() else pixels[0, :1, :3]
    # Covering the range of colours, not the commonest ones, keeps small marks such as spots.
    reduced = Image.fromarray(visible[None]).quantize(shades, Image.Quantize.MAXCOVERAGE, kmeans=2)
    chart = np.full(hidden.shape, _HIDDEN)
    chart[~hidden] = np.asarray(reduced)[0]
    return chart, _flat_materials(material, np.reshape(reduced.getpalette() or [], (-1, 3))[:shades] / 255)


def _flat_materials(material: Material, colours: Array) -> tuple[Material, ...]:
    """A material for each of (n, 3) sRGB colours, tinted as the given one is."""
    tinted = (colours * material.colour).tolist()
    return tuple(Material("block", (r, g, b), roughness=material.roughness) for r, g, b in tinted)
