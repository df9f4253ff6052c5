"""Wavefront OBJ, which is Y-up by habit."""

from collections.abc import Iterable

import numpy as np

from plants.base.reading import decode, read_bytes
from plants.geometry import tables
from plants.geometry.colour import to_linear
from plants.geometry.material import PLAIN, Material
from plants.geometry.model import Chains, Geometry
from plants.geometry.precision import stored_positions
from plants.geometry.tables import Array
from plants.readers.builder import Y_UP_TO_Z_UP, ModelBuilder
from plants.readers.formats.obj.lines import Lines
from plants.readers.formats.obj.materials import MaterialLibrary
from plants.readers.materials.uv_mapping import MappedMaterial, transform_uvs
from plants.readers.materials.vertex_colours import select_tint
from plants.readers.roles import is_marked

SUFFIXES = (".obj",)


def read(builder: ModelBuilder) -> None:
    data = read_bytes(builder.path)
    builder.check_triangles(data.count(b"\nf "))  # a first count, which needs no more memory
    lines = Lines(decode(data))
    del data
    face_lines = lines.starting("f")
    builder.reserve(max(lines.count_words(face_lines) - 2 * len(face_lines), len(lines.starting("v")) // 3))
    points = _points(lines)
    written, sizes = lines.corners(face_lines)
    if (sizes < 3).any():
        builder.warn("faces with fewer than three corners were left out.")
        written, face_lines, sizes = (
            written[np.repeat(sizes > 2, sizes)],
            face_lines[sizes > 2],
            sizes[sizes > 2],
        )
    if not len(sizes):
        return
    if len(lines.starting("l")) or len(lines.starting("p")):
        builder.warn("its loose points and lines were left out.")
    corner_lines = np.repeat(face_lines, sizes)
    faces = Chains.sized(_corner_indices(lines, "v", written[:, 0], corner_lines), sizes)
    corner_data = {"smooth": np.repeat(_smoothing_groups(lines, face_lines), sizes)}
    for column, (name, word, least, width) in enumerate((("uv", "vt", 1, 2), ("normal", "vn", 3, 3)), 1):
        # Files often number UVs or normals that they never list.
        if written[:, column].any() and len(lines.starting(word)):
            values = np.vstack([_columns(*lines.numbers(word, least), width), np.zeros(width)])
            corner_data[name] = values.astype(np.float32)[
                _corner_indices(lines, word, written[:, column], corner_lines)
            ]
    names, numbers = _statement_values(lines, "usemtl", face_lines)
    library = MaterialLibrary(builder, lines.arguments(lines.starting("mtllib")))
    unpainted = MappedMaterial(Material() if "colour" in points else PLAIN)
    surfaces = [library.surface(name) or unpainted for name in names]
    if "uv" in corner_data:
        corner_data["uv"] = transform_uvs(surfaces, np.repeat(numbers, sizes), corner_data["uv"])
    materials = tuple(surface.material for surface in surfaces)
    whole = Geometry(points, faces, Chains(), {"material": numbers}, corner_data, materials)
    objects, groups = (_statement_values(lines, word, face_lines) for word in "og")
    by_group = len(objects[0]) == 1 and (len(groups[0]) > 1 or not objects[0][0])
    names, owners = groups if by_group else objects
    if builder.conventions and any(map(is_marked, objects[0] if by_group else groups[0])):
        names, owners = _paired_names(*((objects, groups) if by_group else (groups, objects)))
    for name, mesh in _split_objects(builder, whole, names, owners):
        builder.add_mesh(name, select_tint(builder, mesh), Y_UP_TO_Z_UP)


def _columns(values: Array, counts: Array, width: int, first: int = 0) -> Array:
    """(lines, width) of each line's numbers, from its `first`, with 0 where a line is short."""
    places = np.arange(first, first + width)
    index = np.minimum(tables.offsets_of(counts)[:-1, None] + places, len(values) - 1)
    return np.where(places < counts[:, None], values[index], 0)


def _points(lines: Lines) -> dict[str, Array]:
    values, counts = lines.numbers("v", 3)
    points = {"position": stored_positions(_columns(values, counts, 3))}
    if (painted := counts >= 6).any():  # a fourth number alone is a weight
        colours = np.where(painted[:, None], _columns(values, counts, 3, 3), 0)
        points["colour"] = np.where(
            painted[:, None], to_linear(colours / (255 if colours.max() > 2 else 1)), 1
        )
    return points


def _corner_indices(lines: Lines, word: str, written: Array, corner_lines: Array) -> Array:
    """The row that each corner means: numbers count from 1, or back from the face. -1 is none."""
    listed = lines.starting(word)
    rows = written - 1
    if (backward := written < 0).any():
        rows[backward] = written[backward] + np.searchsorted(listed, corner_lines[backward])
    bad = ((rows < 0) | (rows >= len(listed))) & ((written != 0) | (word == "v"))
    if bad.any():
        cause = f"has a bad index, {written[bad][0]}, where there are {len(listed)} '{word}' lines"
        raise lines.line_error(corner_lines[bad][0], cause)
    return rows


def _statement_values(lines: Lines, word: str, face_lines: Array) -> tuple[list[str], Array]:
    """The values that statements such as `usemtl` give the faces, and which of them each face has."""
    statements = lines.starting(word)
    used, latest = np.unique(np.searchsorted(statements, face_lines) - 1, return_inverse=True)
    values = [""] * int(used[0] < 0) + list(lines.arguments(statements[used[used >= 0]]))
    distinct = {value: number for number, value in enumerate(dict.fromkeys(values))}
    return list(distinct), np.array([distinct[value] for value in values], np.int32)[latest]


def _smoothing_groups(lines: Lines, face_lines: Array) -> Array:
    groups, numbers = _statement_values(lines, "s", face_lines)
    hard = np.array([group.lower() in ("", "0", "off") for group in groups])
    return np.where(hard[numbers], -1, numbers).astype(np.int32)


def _paired_names(extra: tuple[list[str], Array], main: tuple[list[str], Array]) -> tuple[list[str], Array]:
    """The `main` names of the faces, split and extended where only the `extra` ones tell a level or a collider."""
    pairs, owners = np.unique(np.column_stack([main[1], extra[1]]), axis=0, return_inverse=True)
    # A group that repeats an object's name stays in force for later objects, and says nothing about those.
    telling = {name for name in extra[0] if is_marked(name)}.difference(main[0])
    names = [
        f"{main[0][a]} {extra[0][b]}" if extra[0][b] in telling and not is_marked(main[0][a]) else main[0][a]
        for a, b in pairs.tolist()
    ]
    distinct = {name: number for number, name in enumerate(dict.fromkeys(names))}
    return list(distinct), np.array([distinct[name] for name in names])[owners.reshape(-1)]


def _split_objects(
    builder: ModelBuilder, whole: Geometry, names: list[str], owners: Array
) -> Iterable[tuple[str, Geometry]]:
    builder.check_objects(len(names))
    sizes, starts = whole.faces.sizes, whole.faces.offsets
    members = np.split(np.argsort(owners, kind="stable"), np.cumsum(np.bincount(owners))[:-1])
    for name, faces in zip(names, members, strict=True):
        corners = tables.runs(starts[faces], sizes[faces])
        points, indices = np.unique(whole.faces.indices[corners], return_inverse=True)
        materials, numbers = np.unique(whole.face_materials[faces], return_inverse=True)
        mesh = Geometry(
            tables.take(whole.points, points),
            Chains.sized(indices, sizes[faces]),
            face_data={"material": numbers.astype(np.int32)},
            corner_data=tables.take(whole.corner_data, corners),
            materials=tuple(whole.materials[number] for number in materials),
        )
        yield name, mesh
