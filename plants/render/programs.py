"""Shaders, and what is handed to them."""

import re
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from panda3d import core

from plants.encoding import panda_mesh
from plants.geometry.tables import Array
from plants.render.device import Target


def set_uniforms(target: Target, **uniforms: ArrayLike) -> None:
    """Set vectors of up to four numbers, and (4, 4) matrices."""
    for name, value in uniforms.items():
        numbers = np.asarray(value, float).T.reshape(-1).tolist()
        typed = core.LMatrix4f(*numbers) if len(numbers) == 16 else core.LVecBase4f(*[*numbers, 0, 0, 0][:4])
        target.root.set_shader_input(name, typed)


def fill(texture: core.Texture, layers: Array) -> None:
    """Give a texture (height, width, 3 or 4) numbers, bottom row first."""
    height, width, count = layers.shape
    kind = core.Texture.F_rgb32 if count == 3 else core.Texture.F_rgba32
    texture.setup_2d_texture(width, height, core.Texture.T_float, kind)
    texture.auto_texture_scale = core.ATS_none
    texture.set_ram_image(np.take(layers, [2, 1, 0, 3][:count], axis=2).astype(np.float32).ravel())  # BGRA
    texture.wrap_u = texture.wrap_v = core.SamplerState.WM_clamp


@cache
def shader(vertex: str, fragment: str, *switches: str) -> core.Shader:
    def source(name: str) -> str:
        folder = Path(__file__).parent / "shaders"
        text = (folder / name).read_text("utf-8")
        text = re.sub(r'#include "(.+)"', lambda line: (folder / line[1]).read_text("utf-8"), text)
        return "\n".join(["#version 150", *(f"#define {switch}" for switch in switches), text])

    return core.Shader.make(core.Shader.SL_GLSL, source(f"{vertex}.vert"), source(f"{fragment}.frag"))


def square() -> core.GeomNode:
    positions = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)], np.float32)
    data = panda_mesh.vertex_data({"vertex": positions})
    node = core.GeomNode("square")
    node.add_geom(panda_mesh.geom(data, np.array([(0, 1, 2), (0, 2, 3)]), panda_mesh.bounding_box(positions)))
    return node


@cache
def cloudy_noise(size: int = 256) -> core.Texture:
    """Cloudy noise that tiles, for the floor and the clouds."""
    frequency = np.hypot(*np.meshgrid(np.fft.fftfreq(size), np.fft.rfftfreq(size), indexing="ij"))
    white = np.random.default_rng(3).standard_normal((size, size))
    cloud = np.fft.irfft2(np.fft.rfft2(white) / (frequency + 0.02) ** 1.5)
    texture = core.Texture("grain")
    texture.setup_2d_texture(size, size, core.Texture.T_unsigned_byte, core.Texture.F_red)
    texture.set_ram_image(
        np.clip(128 + 40 * (cloud - cloud.mean()) / cloud.std(), 0, 255).astype(np.uint8).ravel()
    )
    texture.minfilter = texture.magfilter = core.SamplerState.FT_linear
    return texture
