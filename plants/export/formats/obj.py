"""Wavefront OBJ: Y up, with a .mtl and textures beside it. It has no place for vertex colours or wind."""

from io import BytesIO
from pathlib import Path
from typing import BinaryIO

import numpy as np

from plants.base.errors import quoted
from plants.encoding.columns import grouped_triangles
from plants.encoding.gltf import y_up
from plants.export import mtl, names
from plants.export.formats import Format
from plants.export.job import Job
from plants.export.model import Model
from plants.export.model_files import ModelFiles
from plants.export.text import decimals_for, write_rows
from plants.export.texture_files import write_textures
from plants.geometry import vectors
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.scene.back_faces import with_backs

_BLOCK = 8192  # faces
_GAP = 5e-5  # metres, at most, unless the file is too coarse to hold that


def _write(stream: BinaryIO, model: Model, job: Job, target: Path) -> None:
    materials = names.material_names(model.materials, target.stem)
    stream.write(b"# Sporeling. Metres, Y up.\n")
    if materials:
        library = f"{names.side_stem(target.stem)}.mtl"
        files = write_textures(job, model, target, [mtl.images(material) for material in model.materials])
        text = "".join(map(mtl.entry, model.materials, materials, files))
        job.share(target.with_name(library), text.encode)
        stream.write(f"mtllib {library}\n".encode())
    if job.options.contact_shading:
        job.warn(".obj files have no vertex colours, so they have no contact shading.")
    for material in model.materials:
        if material.texture and (lost := mtl.beyond_mtl(material.texture.sampler)):
            job.warn(
                f".obj files cannot say that the texture {quoted(material.texture.name)} {lost}. "
                "Set that in the engine, or export a .glb."
            )
    first = 1
    for piece, fronts in model.meshes():
        mesh = with_backs(fronts, _gap(fronts))
        if len(mesh.faces):
            stream.write(f"o {piece.name}\n".encode())
            _write_mesh(stream, mesh, materials, first, piece.origin)
            first += len(mesh)


def _gap(mesh: Geometry) -> float:
    """A ray tracer shades faces that coincide black, so backs stand off by far less than a leaf is thick."""
    if "two_sided" not in mesh.face_data or not (thin := mesh.face_data["two_sided"]).any():
        return 0.0
    edges = vectors.lengths(np.subtract(*mesh.positions[mesh.triangles[thin, :2].T]))
    return max(min(0.005 * float(np.median(edges)), _GAP), 4 * 10.0 ** -decimals_for(mesh.positions))


def _write_mesh(
    stream: BinaryIO, mesh: Geometry, materials: list[str], first: int, origin: tuple[float, ...]
) -> None:
    x, y, z = (mesh.positions + np.array(origin) if any(origin) else mesh.positions).T
    style = f".{decimals_for(mesh.positions)}f"
    write_rows(stream, f"v {{0:{style}}} {{1:{style}}} {{2:{style}}}\n", [x, z, -y])
    if not materials:
        write_rows(stream, "f {0} {1} {2}\n", list(mesh.triangles.T + np.int64(first)))
        return
    write_rows(stream, "vt {0:.5f} {1:.5f}\n", list(mesh.points["uv"].T))
    write_rows(stream, "vn {0:.5f} {1:.5f} {2:.5f}\n", list(y_up(mesh.points["normal"]).T))
    corners = _corners(first, len(mesh))
    is_padded = len(corners[0]) < corners.itemsize  # where some numbers are shorter than the last
    for number, triangles in grouped_triangles(mesh.triangles, mesh.face_materials):
        stream.write(f"usemtl {materials[number]}\n".encode())
        for start in range(0, len(triangles), _BLOCK):
            block = triangles[start : start + _BLOCK]
            lines = np.empty((len(block), 3 * corners.itemsize + 2), np.uint8)
            lines[:, 0], lines[:, 1:-1], lines[:, -1] = (
                ord("f"),
                corners.take(block).view(np.uint8),
                ord("\n"),
            )
            stream.write(lines.tobytes().translate(None, b"\0") if is_padded else lines.data)


def _corners(first: int, count: int) -> Array:
    """Each point's ` 7/7/7`, written once for the six or so faces that use it."""
    texts = []
    for digits in range(len(str(first)), len(str(first + count - 1)) + 1):
        numbers = np.arange(max(first, 10 ** (digits - 1)), min(first + count, 10**digits))
        write_rows(text := BytesIO(), " {0}/{0}/{0}", [numbers])
        texts.append(np.frombuffer(text.getbuffer(), f"S{3 * digits + 3}"))
    return np.concatenate(texts)


FORMAT = Format(
    "Wavefront OBJ",
    ModelFiles(
        _write,
        has_levels=False,
        has_instances=False,
        has_colliders=lambda _: False,
        has_tangents=False,
        has_impostors=False,
    ),
)
