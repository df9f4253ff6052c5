"""Baked geometry and materials as Panda3D objects that look right with no shader."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from panda3d import core

from plants.encoding.columns import binormals, grouped_triangles, impostor_columns, wind_motion, wind_uv
from plants.encoding.mips import cover_mips
from plants.encoding.panda_samplers import sampler_settings
from plants.geometry.blocks import BLOCK, in_blocks
from plants.geometry.colour import to_srgb
from plants.geometry.material import Material
from plants.geometry.model import Geometry
from plants.geometry.tables import Array

WIND = "wind"  # the name of the second UV set: u is the bend weight, and v the plant's phase
# The rest is not a UV set, which a shader would get only through a further texture stage.
WIND_MOTION = "wind_motion"

# Panda's fixed pipeline multiplies sRGB values as they are, so vertex colours are stored as sRGB too.
_STEPS = 4095
_SRGB_BYTES = np.rint(to_srgb(np.linspace(0, 1, _STEPS + 1)) * 255).astype(np.uint8)
_LINEAR_BYTES = np.rint(np.linspace(0, 255, _STEPS + 1)).astype(np.uint8)
_CONTENTS = {
    "vertex": core.Geom.C_point,
    "normal": core.Geom.C_normal,
    "color": core.Geom.C_color,
    "texcoord": core.Geom.C_texcoord,
    "tangent": core.Geom.C_vector,
    "binormal": core.Geom.C_vector,
}


def geom_node(
    name: str, mesh: Geometry, states: Sequence[core.RenderState], simplepbr: bool = False
) -> core.GeomNode:
    """One Geom for each material that the baked mesh uses. `states` has one `render_state` a material.

    The wind UV set is written where the mesh has `wind`. Its v is the point column `phase`, or 0.
    """
    node = core.GeomNode(name)
    if len(mesh.faces):
        data, bounds = vertex_data(vertex_columns(mesh, simplepbr)), bounding_box(mesh.positions)
        for number, triangles in grouped_triangles(mesh.triangles, mesh.face_materials):
            node.add_geom(geom(data, triangles, bounds), states[number])
    return node


def vertex_columns(mesh: Geometry, simplepbr: bool = False) -> dict[str, Array]:
    """The baked mesh's points, under Panda's names for them. simplepbr wants linear colours, and signed tangents."""
    points = mesh.points
    colour = np.full((len(mesh), 4), 255, np.uint8)
    levels = _LINEAR_BYTES if simplepbr else _SRGB_BYTES
    colour[:, :3] = np.take(levels, (points["colour"].clip(0, 1) * _STEPS + 0.5).astype(np.int16))
    columns = {
        "vertex": mesh.positions,
        "normal": points["normal"],
        "color": colour,
        "texcoord": points["uv"],
    }
    if "wind" in points:
        columns[f"texcoord.{WIND}"] = wind_uv(points)
        if (motion := wind_motion(points)) is not None:
            columns[WIND_MOTION] = motion
    if "tangent" in points:
        columns["tangent"] = points["tangent"] if simplepbr else points["tangent"][:, :3]
        columns["binormal"] = binormals(points)
    return columns | impostor_columns(points, simplepbr)


def vertex_data(columns: Mapping[str, Array]) -> core.GeomVertexData:
    """Interleaved vertices from (n, width) columns. Bytes come in fours, and all else is stored as floats."""
    layout = tuple((name, column.shape[1], column.dtype == np.uint8) for name, column in columns.items())
    data = core.GeomVertexData("plants", _vertex_format(layout), core.Geom.UH_static)
    count = len(next(iter(columns.values())))
    data.unclean_set_num_rows(count)
    with memoryview(data.modify_array(0)) as memory:
        rows = np.frombuffer(memory, np.uint8).reshape(count, -1)
        start = 0
        for (_, width, is_bytes), column in zip(layout, columns.values(), strict=True):
            # Copying each row as one opaque item is several times faster than number by number.
            size = width if is_bytes else 4 * width
            source = np.ascontiguousarray(column, np.uint8 if is_bytes else np.float32)
            rows[:, start : start + size].view(f"V{size}")[:] = source.view(f"V{size}")
            start += size
        del rows
    return data


@lru_cache
def _vertex_format(layout: tuple[tuple[str, int, bool], ...]) -> core.GeomVertexFormat:
    array = core.GeomVertexArrayFormat()
    for name, width, is_bytes in layout:
        kind, _, suffix = name.partition(".")
        internal = core.InternalName.get_texcoord_name(suffix) if suffix else core.InternalName.make(name)
        number = core.Geom.NT_uint8 if is_bytes else core.Geom.NT_float32
        # Flattening would take a tangent's sign for a point's w, and add the node's position to it.
        contents = _CONTENTS.get("" if (kind, width) == ("tangent", 4) else kind, core.Geom.C_other)
        array.add_column(internal, width, number, contents)
    return core.GeomVertexFormat.register_format(array)


def geom(data: core.GeomVertexData, triangles: Array, bounds: core.BoundingBox) -> core.Geom:
    """A Geom of (n, 3) triangles. Given bounds save Panda a slow pass over the vertices."""
    primitive = core.GeomTriangles(core.Geom.UH_static)
    short = data.get_num_rows() < 0xFFFF
    primitive.set_index_type(core.Geom.NT_uint16 if short else core.Geom.NT_uint32)
    numbers = np.ascontiguousarray(triangles, np.uint16 if short else np.uint32).reshape(-1)
    primitive.modify_vertices().modify_handle().copy_data_from(numbers)
    result = core.Geom(data)
    result.add_primitive(primitive)
    result.set_bounds(bounds)
    return result


def bounding_box(positions: Array) -> core.BoundingBox:
    """The box round (n, 3) positions."""
    axes = [positions[:, axis] for axis in range(3)]
    return core.BoundingBox(tuple(float(a.min()) for a in axes), tuple(float(a.max()) for a in axes))


def texture(material: Material, mipmaps: bool = True) -> core.Texture:
    """The baked material's image. It has no file name, so a .bam embeds it.

    A cut-out comes with mips that keep its cover, unless it is for a draft that reads no `mipmaps`.
    """
    assert material.texture is not None
    pixels = material.texture.pixels
    channels = "BGRA" if material.uses_alpha else "BGR"
    result = core.Texture(material.texture.name)
    result.setup_2d_texture(
        pixels.shape[1],
        pixels.shape[0],
        core.Texture.T_unsigned_byte,
        core.Texture.F_rgba if material.uses_alpha else core.Texture.F_rgb,
    )
    if material.uses_alpha and pixels.flags.c_contiguous:
        _swizzle(pixels, np.frombuffer(memoryview(result.modify_ram_image()), "<u4"))
    else:
        result.set_ram_image(_ram_image(pixels, channels))
    for number, level in enumerate(cover_mips(material.texture) if material.cutout and mipmaps else (), 1):
        image = core.CPTA_uchar(core.PTA_uchar(_ram_image(level, channels)))
        result.set_ram_mipmap_image(number, image)
    for setting, value in sampler_settings(material.texture.sampler).items():
        parse = (
            core.SamplerState.string_wrap_mode if "wrap" in setting else core.SamplerState.string_filter_type
        )
        setattr(result, setting, parse(value))
    if (farthest := material.texture.sampler.max_lod) is not None:
        sampler = core.SamplerState(result.default_sampler)
        sampler.max_lod = farthest
        result.default_sampler = sampler
    # Otherwise Panda drops the pixels once they are drawn, and cannot load them again.
    result.keep_ram_image = True
    return result


def _swizzle(pixels: Array, image: Array) -> None:
    """RGBA pixels straight into Panda's image, which is BGRA with the bottom row first."""
    words, image = pixels.view("<u4")[::-1, :, 0], image.reshape(pixels.shape[:2])

    def work(rows: slice) -> None:
        own = words[rows]
        image[rows] = own & 0xFF00FF00 | own >> 16 & 0xFF | (own & 0xFF) << 16

    in_blocks(len(words), work, max(4 * BLOCK // words.shape[1], 1), 2048)


def _ram_image(pixels: Array, channels: str) -> Array:
    """RGBA pixels as Panda's bytes, bottom row first. Pillow reorders them several times faster than numpy."""
    from PIL import Image

    return np.frombuffer(Image.fromarray(pixels).tobytes("raw", channels, 0, -1), np.uint8)


def render_state(material: Material) -> core.RenderState:
    """The baked material, with a texture of its own: make it once, and share it between nodes."""
    # A Panda material with a diffuse colour would replace the vertex colours under lighting.
    surface = core.Material(material.name)
    surface.twoside = material.state.two_sided
    state = core.RenderState.make(
        core.TextureAttrib.make(texture(material)),
        core.MaterialAttrib.make(surface),
        core.ColorAttrib.make_vertex(),
    )
    if material.state.two_sided:
        state = state.add_attrib(core.CullFaceAttrib.make(core.CullFaceAttrib.M_cull_none))
    if material.uses_alpha:
        mode = core.TransparencyAttrib.M_binary if material.cutout else core.TransparencyAttrib.M_dual
        state = state.add_attrib(core.TransparencyAttrib.make(mode))
    return state


def collect_unused_states() -> None:
    """Free the states, and so the textures, that nothing uses. In a game, ShowBase does this each frame."""
    core.TransformState.garbage_collect()
    core.RenderState.garbage_collect()
