"""Panda3D's text format: Z up, with textures beside it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np

from plants.encoding.columns import binormals, grouped_triangles, impostor_columns, wind_motion, wind_uv
from plants.encoding.panda_samplers import sampler_settings
from plants.encoding.panda_stages import LEAF_DEPTH_OFFSET, Stage, pbr_values, stages
from plants.export import names
from plants.export.formats import Format
from plants.export.job import Job
from plants.export.model import Model, Piece
from plants.export.model_files import ModelFiles
from plants.export.placements import transforms
from plants.export.text import decimals_for, write_rows
from plants.export.texture_files import COLOUR, write_textures
from plants.geometry import tables, vectors
from plants.geometry.colour import to_srgb
from plants.geometry.material import Material
from plants.geometry.model import Geometry
from plants.geometry.tables import Array, Table
from plants.scene.back_faces import with_backs
from plants.scene.impostor_views import IMPOSTOR_TAG, is_impostor


@dataclass(frozen=True)
class _Looks:
    references: list[str]  # what a polygon of each material says, as a template for `write_rows`
    simplepbr: bool = False


def _write_materials(stream: BinaryIO, model: Model, job: Job, target: Path) -> _Looks:
    simplepbr, references = job.options.simplepbr, []
    used = [stages(material, simplepbr) for material in model.materials]
    images = [{role: stage.texture for role, stage in own.items()} for own in used]
    labels = names.distinct(material.name for material in model.materials)
    for material, label, own, files in zip(
        model.materials, labels, used, write_textures(job, model, target, images), strict=True
    ):
        said = ""
        for role, stage in own.items():
            name = label if role == COLOUR else f"{label}.{role}"
            settings = _texture_scalars(material, role, stage)
            stream.write(f'<Texture> "{name}" {{ "{files[role]}" {settings} }}\n'.encode())
            said += f'<TRef> {{{{ "{name}" }}}} '
        if simplepbr:
            roughness, metalness, glow = pbr_values(material)
            values = {
                "roughness": roughness,
                "metallic": metalness,
                "emitr": glow,
                "emitg": glow,
                "emitb": glow,
            }
            stream.write(f'<Material> "{label}" {{ {_scalars(values)} }}\n'.encode())
            said += f'<MRef> {{{{ "{label}" }}}} '
        if material.state.two_sided:
            said += f"<Scalar> depth-offset {{{{ {LEAF_DEPTH_OFFSET} }}}} "
        references.append(said)
    return _Looks(references, simplepbr)


def _texture_scalars(material: Material, role: str, stage: Stage) -> str:
    values = {key.replace("_", ""): value for key, value in sampler_settings(stage.texture.sampler).items()}
    values["format"] = stage.format
    if role != COLOUR:
        values["envtype"] = stage.mode
    elif material.uses_alpha:
        values["alpha"] = "binary" if material.cutout else "dual"
    return _scalars(values)


def _scalars(values: Mapping[str, object]) -> str:
    return " ".join(f"<Scalar> {key} {{ {value} }}" for key, value in values.items())


def _write(stream: BinaryIO, model: Model, job: Job, target: Path) -> None:
    stream.write(b"<CoordinateSystem> { Z-up }\n")
    materials = _write_materials(stream, model, job, target)
    stream.write(f'<Group> "{model.name}" {{\n'.encode())
    for number, piece in enumerate(model.pieces):
        if any(piece.origin):
            # Without <DCS>, the loader would add the origin to every vertex, and round them.
            place = " ".join(f"{axis:.1f}" for axis in piece.origin)
            head = f'<Instance> "{piece.name}_origin" {{ <DCS> {{ 1 }} <Transform> {{ <Translate> {{ {place} }} }}\n'
            stream.write(head.encode())
        (_write_piece if piece.placements is None else _write_copies)(
            stream, piece, materials, f"pool{number}"
        )
        stream.write(b"}\n" * any(piece.origin))
    stream.write(b"}\n")


def _write_copies(stream: BinaryIO, piece: Piece, materials: _Looks, pool: str) -> None:
    assert piece.placements is not None
    # A <Ref> needs its target to come first, and to be drawn: so the first copy holds the meshes.
    stream.write(f'<Group> "{piece.name}_copies" {{\n'.encode())
    first, rest = (tables.take(piece.placements, rows) for rows in _first_and_rest(piece.placements))
    _write_instances(stream, first, "\n")
    _write_piece(stream, piece, materials, pool)
    stream.write(b"}\n")
    _write_instances(stream, rest, f' <Ref> {{{{ "{piece.name}" }}}} }}}}\n')
    stream.write(b"}\n")


def _first_and_rest(table: Table) -> list[Array]:
    return np.split(np.arange(tables.rows(table)), [1])


def _write_instances(stream: BinaryIO, placements: Table, ending: str) -> None:
    rows = transforms(placements)
    axes = vectors.unit(rows[:, 3:6])
    degrees = np.degrees(2 * np.arctan2(vectors.lengths(rows[:, 3:6]), rows[:, 6]))
    template = (
        "<Instance> {{ <Transform> {{ <Scale> {{ {0:.6f} }} <Rotate> {{ {1:.4f} {2:.6f} {3:.6f} {4:.6f} }} "
        "<Translate> {{ {5:.6f} {6:.6f} {7:.6f} }} }}"
    )
    write_rows(stream, template + ending, [rows[:, 7], degrees, *axes.T, *rows[:, :3].T])


def _write_piece(stream: BinaryIO, piece: Piece, materials: _Looks, pool: str) -> None:
    stream.write(f'<Group> "{piece.name}" {{\n'.encode())
    if piece.source:
        stream.write(f'<Tag> node {{ "{piece.source.replace(chr(34), chr(39))}" }}\n'.encode())
    if piece.draw_distance:
        stream.write(f"<Tag> draw_distance {{ {piece.draw_distance} }}\n".encode())
    if len(piece.levels) == 1:
        _write_mesh(stream, piece.levels[0](), materials, pool)
    else:
        centre = " ".join(f"{axis:.6f}" for axis in piece.centre)
        for level, (mesh, (far, near)) in enumerate(zip(piece.levels, piece.ranges(), strict=True)):
            switch = f"<SwitchCondition> {{ <Distance> {{ {far:.4f} {near:.4f} <Vertex> {{ {centre} }} }} }}"
            stream.write(f'<Group> "{piece.name}_lod{level}" {{\n{switch}\n'.encode())
            _write_mesh(stream, mesh(), materials, f"{pool}_{level}")
            stream.write(b"}\n")
    if piece.collider:
        stream.write(f'<Group> "{piece.name}_collider" {{\n<Collide> {{ Polyset descend }}\n'.encode())
        _write_mesh(stream, piece.collider(), _Looks([]), f"{pool}_collider")
        stream.write(b"}\n")
    stream.write(b"}\n")


def _write_mesh(stream: BinaryIO, mesh: Geometry, materials: _Looks, pool: str) -> None:
    if not len(mesh.faces):
        return
    if materials.simplepbr:  # a <BFace> would keep its front's signed tangents
        mesh = with_backs(mesh)
    if is_impostor(mesh):
        stream.write(f"<Tag> {IMPOSTOR_TAG} {{ 1 }}\n".encode())
    stream.write(f"<VertexPool> {pool} {{\n".encode())
    _write_vertices(stream, mesh, materials.simplepbr)
    stream.write(b"}\n")
    corners = f"<VertexRef> {{{{ {{0}} {{1}} {{2}} <Ref> {{{{ {pool} }}}} }}}} }}}}\n"
    if not materials.references:
        write_rows(stream, "<Polygon> {{ " + corners, list(mesh.triangles.T))
        return
    # Panda's loader gives a <BFace> a back of its own, with its normals reversed.
    kinds = mesh.face_materials * 2 + mesh.face_data["two_sided"]
    for kind, triangles in grouped_triangles(mesh.triangles, kinds):
        look = materials.references[kind // 2] + "<BFace> {{ 1 }} " * (kind % 2)
        write_rows(stream, "<Polygon> {{ " + look + corners, list(triangles.T))


def _write_vertices(stream: BinaryIO, mesh: Geometry, simplepbr: bool) -> None:
    points, columns = mesh.points, [np.arange(len(mesh))]

    def fields(values: Array, decimals: int = 5) -> str:
        columns.extend(values.T)
        return " ".join(f"{{{n}:.{decimals}f}}" for n in range(len(columns) - values.shape[1], len(columns)))

    def entry(name: str, text: str) -> str:
        return f" {name} {{{{ {text} }}}}"

    text = fields(mesh.positions, decimals_for(mesh.positions))
    if "normal" in points:
        uv = fields(points["uv"])
        if "tangent" in points and simplepbr:  # a <Tangent> has no place for the sign
            text += entry("<AUX> tangent", fields(points["tangent"]))
        elif "tangent" in points:
            uv += entry("<Tangent>", fields(points["tangent"][:, :3]))
            uv += entry("<Binormal>", fields(binormals(points)))
        text += entry("<Normal>", fields(points["normal"])) + entry("<UV>", uv)
        colour = points["colour"].clip(0, 1)
        text += entry("<RGBA>", fields(colour if simplepbr else to_srgb(colour), 4) + " 1")
    if "wind" in points:
        text += entry("<UV> wind", fields(wind_uv(points), 4))
        if (motion := wind_motion(points)) is not None:
            # An <AUX> always has four numbers.
            text += entry("<AUX> wind_motion", fields(motion) + " 0" * (4 - motion.shape[1]))
    for name, column in impostor_columns(points, simplepbr).items():
        text += entry(f"<AUX> {name}", fields(column, 7))
    write_rows(stream, "<Vertex> {0} {{ " + text + " }}\n", columns)


FORMAT = Format(
    "Panda3D egg", ModelFiles(_write, has_levels=True, has_instances=True, has_colliders=lambda _: True)
)
