"""Drawing with shaders: a sun with soft shadows, sky light, and a studio floor."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from panda3d import core

from plants.base.errors import CancelledError
from plants.encoding import panda_mesh
from plants.encoding.panda_mesh import collect_unused_states
from plants.geometry.tables import Array
from plants.render import light
from plants.render.device import Device, Target
from plants.render.dots import Dots
from plants.render.scene_buffers import SceneBuffers
from plants.render.scene_index import SceneIndex
from plants.render.shot import BACKGROUND, Shot

_SKY_PIXELS = 192
_SWAY = 0.06  # of a typical plant's height


class LitCanvas:
    def __init__(self, device: Device) -> None:
        # The triangles in a draft, and between two chances to cancel.
        self._batch_triangles = 300_000 if device.is_software else 10_000_000
        self.draft_pixels = 260_000 if device.is_software else 4_000_000
        self._coarse_drafts = device.is_software  # whether a draft has coarse shadows, and no sky occlusion
        self._picture = Target(device)
        self._shadow = Target(device, depth_only=True, to_memory=False)
        self._heights = Target(device)
        self._sky = core.Texture("sky")
        self._scene_index: SceneIndex | None = None
        self._buffers: SceneBuffers | None = None
        self._dots: Dots | None = None
        self._lighting_key: tuple[object, ...] = ()  # what the shadows were last drawn for
        self._lighting_is_fine = False
        root = self._picture.root
        self._solid, self._wires = root.attach_new_node("solid"), root.attach_new_node("wires")
        self._wires.set_shader(_shader("plant", "wire"))
        self._wires.set_render_mode_wireframe()
        self._wires.set_bin("fixed", 1)
        self._wires.set_depth_write(False)
        self._wires.set_transparency(core.TransparencyAttrib.M_alpha)
        self._dot_node = root.attach_new_node(core.GeomNode("dots"))
        sized = core.ShaderAttrib.make(_shader("dot", "dot")).set_flag(
            core.ShaderAttrib.F_shader_point_size, True
        )
        self._dot_node.set_attrib(sized)
        self._floor = root.attach_new_node(_floor_quad())
        self._floor.set_bin("fixed", 0)  # after the plants, which hide some of it
        self._casters = self._shadow.root.attach_new_node("casters")
        self._occluders = self._heights.root.attach_new_node("tops")
        self._casters.set_two_sided(True, 1)
        self._occluders.set_two_sided(True, 1)
        self._scene_roots = (self._solid, self._wires, self._casters, self._occluders)
        root.set_shader_inputs(sky=self._sky, shadow=self._shadow.texture, grain=_floor_noise())
        _set_uniforms(self._picture, haze=BACKGROUND)

    def draw(self, index: SceneIndex, shot: Shot, wanted: Callable[[], bool] = lambda: True) -> Array:
        if index is not self._scene_index:
            self.clear()
            self._scene_index, self._buffers = index, SceneBuffers(index)
            for scene_root in self._scene_roots:
                self._buffers.root.instance_to(scene_root)
        for target in (self._picture, self._shadow, self._heights):
            _set_uniforms(
                target,
                wind=(shot.wind or 0.0, 0.0 if shot.wind is None else _SWAY * index.typical_height),
                selection=(*shot.shift, -2 if shot.selected is None else shot.selected),
            )
        quality = "DRAFT" if shot.sample is None else "FINE"
        # A shader that may discard is slower even where it never does.
        edges = "CUTOUT" if any(material.uses_alpha for material in index.scene.materials) else "SOLID"
        self._casters.set_shader(_shader("plant", "depth", edges))
        self._occluders.set_shader(_shader("plant", "height", edges))
        self._update_lighting(index, shot, wanted)
        self._solid.set_shader(_shader("plant", "surface", quality, edges))
        self._floor.set_shader(_shader("floor", "floor", quality))
        (self._wires.show if shot.wireframe else self._wires.hide)()
        (self._floor.show if shot.ground and index.floor is not None else self._floor.hide)()
        centre = (index.low + index.high) / 2
        _set_uniforms(
            self._picture,
            to_clip=shot.matrix(index),
            eye=shot.camera.eye,
            sun=shot.sun[2],
            lamp=np.array([0.55, -0.1, 0.83]) @ shot.camera.axes,
            floor_disc=(
                centre[0],
                centre[1],
                index.floor or 0.0,
                max(index.radius, 0.8 * index.typical_height),
            ),
            details=(
                shot.sample or 0,
                shot.grid,
                index.typical_height,
                shot.camera.distance / shot.camera.pixel_size(shot.size[1]),
            ),
        )
        self._draw_pass(self._picture, shot.size, shot, shot.in_view(index), wanted, (*BACKGROUND, 1))
        collect_unused_states()
        return self._picture.pixels()

    def clear(self) -> None:
        for scene_root in self._scene_roots:
            scene_root.node().remove_all_children()
        self._dot_node.node().remove_all_geoms()
        self._scene_index, self._buffers, self._dots, self._lighting_key = None, None, None, ()
        collect_unused_states()

    def close(self) -> None:
        self.clear()
        for target in (self._picture, self._shadow, self._heights):
            target.close()
        self._sky.release_all()

    def _update_lighting(self, index: SceneIndex, shot: Shot, wanted: Callable[[], bool]) -> None:
        """Draw the shadow map and the sky's occlusion, unless those at hand will do."""
        fine = shot.sample is not None
        focus = light.shadow_focus(index, shot)
        key = (focus, shot.lit_for, shot.wind, shot.shift)
        if key == self._lighting_key and (self._lighting_is_fine or not fine):
            return
        moved, self._lighting_key = self._lighting_key[:1] != key[:1], ()
        if moved or (fine and not self._lighting_is_fine):
            above = light.fit_frustum(index, np.eye(3), focus)
            depths = None
            if fine or not self._coarse_drafts:
                _set_uniforms(self._heights, to_clip=above.matrix)
                self._draw_pass(self._heights, (_SKY_PIXELS,) * 2, shot, above.plants, wanted, (1, 1, 0, 1))
                depths = self._heights.pixels()
            self._sky.setup_2d_texture(_SKY_PIXELS, _SKY_PIXELS, core.Texture.T_float, core.Texture.F_rgb32)
            layers = light.sky_map(depths, above, index, _SKY_PIXELS)
            self._sky.set_ram_image(layers[..., ::-1].copy().reshape(-1))  # Panda stores BGR
            self._sky.wrap_u = self._sky.wrap_v = core.SamplerState.WM_clamp
            _set_uniforms(self._picture, to_sky=above.matrix)
        sun = light.fit_frustum(index, shot.sun, focus)
        pixels = (2048 if max(shot.size) > 900 else 1024) if fine or not self._coarse_drafts else 512
        _set_uniforms(self._shadow, to_clip=sun.matrix)
        partial = not fine and index.triangles[sun.plants].sum() > self._batch_triangles
        casters = shot.in_view(index) if partial else sun.plants
        self._draw_pass(self._shadow, (pixels, pixels), shot, casters, wanted)
        _set_uniforms(self._picture, to_sun=sun.matrix, sun_box=(sun.width, sun.depth, pixels))
        self._lighting_key, self._lighting_is_fine = key[:1] if partial else key, fine

    def _draw_pass(
        self,
        target: Target,
        size: tuple[int, int],
        shot: Shot,
        plants: Array,
        wanted: Callable[[], bool],
        clear: tuple[float, ...] = (0, 0, 0, 1),
    ) -> None:
        assert self._scene_index is not None and self._buffers is not None
        batches = shot.batches(self._scene_index, plants, self._batch_triangles)
        if target is self._picture:
            self._dot_node.node().remove_all_geoms()
            if shot.sample is None and len(batches) > 1:
                self._dots = self._dots or Dots(self._scene_index)
                self._dot_node.node().add_geom(self._dots.geom(np.concatenate(batches[1:])))
        for number, batch in enumerate(batches[:1] if shot.sample is None else batches):
            if not wanted():
                raise CancelledError
            self._buffers.show(batch, scenery=number == 0)
            if number and target is self._picture:
                self._floor.hide()
            target.draw(size, None if number else clear)


def _set_uniforms(target: Target, **uniforms: ArrayLike) -> None:
    """Set vectors of up to four numbers, and (4, 4) matrices."""
    for name, value in uniforms.items():
        numbers = np.asarray(value, float).T.reshape(-1).tolist()
        typed = core.LMatrix4f(*numbers) if len(numbers) == 16 else core.LVecBase4f(*[*numbers, 0, 0][:4])
        target.root.set_shader_input(name, typed)


@cache
def _shader(vertex: str, fragment: str, *switches: str) -> core.Shader:
    def source(name: str) -> str:
        folder = Path(__file__).parent / "shaders"
        text = (folder / name).read_text("utf-8")
        text = re.sub(r'#include "(.+)"', lambda line: (folder / line[1]).read_text("utf-8"), text)
        return "\n".join(["#version 150", *(f"#define {switch}" for switch in switches), text])

    return core.Shader.make(core.Shader.SL_GLSL, source(f"{vertex}.vert"), source(f"{fragment}.frag"))


def _floor_quad() -> core.GeomNode:
    positions = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)], np.float32)
    data = panda_mesh.vertex_data({"vertex": positions})
    node = core.GeomNode("floor")
    node.add_geom(panda_mesh.geom(data, np.array([(0, 1, 2), (0, 2, 3)]), panda_mesh.bounding_box(positions)))
    return node


@cache
def _floor_noise(size: int = 256) -> core.Texture:
    """Cloudy noise that tiles, for the floor."""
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
