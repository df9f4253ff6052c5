"""Drawing with shaders: a sun with soft shadows, sky light, glows, and a studio floor."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from panda3d import core

from plants.base.errors import CancelledError
from plants.encoding.panda_mesh import collect_unused_states
from plants.geometry.colour import to_srgb
from plants.geometry.tables import Array
from plants.render import glow, light
from plants.render.device import Device, Target
from plants.render.dots import Dots
from plants.render.programs import cloudy_noise, fill, set_uniforms, shader, square
from plants.render.scene_buffers import SceneBuffers
from plants.render.scene_index import SceneIndex
from plants.render.shot import Drawn, Shot

_SKY_PIXELS = 192
_SPILL_PIXELS = 128
_SPILL_REACH = 2.5  # times a typical plant's height
_GLOW_PIXELS = 20_000  # in the small picture that the bloom is made from
_HALO_LIMIT = 0.7  # of white: a halo never hides what it surrounds
_FAINT_HALO = 0.03  # linear light, under which a halo dies away and does not fog the night


class LitCanvas:
    _switches: tuple[str, ...] = ()  # of the surface shader
    drawn: Drawn | None = None

    def __init__(self, device: Device) -> None:
        # The triangles in a draft, and between two chances to cancel.
        self._batch_triangles = 300_000 if device.is_software else 10_000_000
        self._draft_pixels = 260_000 if device.is_software else 4_000_000
        self._coarse_drafts = (
            device.is_software
        )  # whether a draft has coarse shadows, and no sky occlusion or bumps
        self._picture = Target(device)
        self._shadow = Target(device, depth_only=True, to_memory=False)
        self._heights = Target(device)
        self._glows = Target(device)
        self._targets = (self._picture, self._shadow, self._heights, self._glows)
        self._sky, self._spill, self._halo = map(core.Texture, ("sky", "spill", "halo"))
        self._emitters: glow.Emitters | None = None  # where the scene glows
        self._halo_shot: Shot | None = None  # what the bloom was last made for
        self._scene_index: SceneIndex | None = None
        self._buffers: SceneBuffers | None = None
        self._dots: Dots | None = None
        self._lighting_key: tuple[object, ...] = ()  # what the shadows were last drawn for
        self._lighting_is_fine = False
        root = self._picture.root
        self._solid, self._wires = root.attach_new_node("solid"), root.attach_new_node("wires")
        self._wires.set_shader(shader("plant", "wire"))
        self._wires.set_render_mode_wireframe()
        self._wires.set_bin("fixed", 1)
        self._wires.set_depth_write(False)
        self._wires.set_transparency(core.TransparencyAttrib.M_alpha)
        self._dot_node = root.attach_new_node(core.GeomNode("dots"))
        sized = core.ShaderAttrib.make(shader("dot", "dot")).set_flag(
            core.ShaderAttrib.F_shader_point_size, True
        )
        self._dot_node.set_attrib(sized)
        self._floor = root.attach_new_node(square())
        self._floor.set_bin("fixed", 0)  # after the plants, which hide some of it
        self._bloom = root.attach_new_node(square())
        self._bloom.set_shader(shader("bloom", "bloom"))
        self._bloom.set_bin("fixed", 2)
        self._bloom.set_depth_test(False)
        self._bloom.set_depth_write(False)
        blend = core.ColorBlendAttrib
        self._bloom.set_attrib(blend.make(blend.M_add, blend.O_one, blend.O_one_minus_incoming_color))
        self._glowing = self._glows.root.attach_new_node("glowing")
        self._casters = self._shadow.root.attach_new_node("casters")
        self._occluders = self._heights.root.attach_new_node("tops")
        self._casters.set_two_sided(True, 1)
        self._occluders.set_two_sided(True, 1)
        self._scene_roots = (self._solid, self._wires, self._casters, self._occluders, self._glowing)
        root.set_shader_inputs(sky=self._sky, shadow=self._shadow.texture, grain=cloudy_noise())
        root.set_shader_inputs(spill=self._spill, halo=self._halo)

    def draft_pixels(self, index: SceneIndex, shot: Shot) -> int:
        return self._draft_pixels

    def draw(self, index: SceneIndex, shot: Shot, wanted: Callable[[], bool] = lambda: True) -> Array:
        if index is not self._scene_index:
            self._take(index)
        assert self._buffers is not None
        is_draft = shot.sample is None
        # A draft uses the maps that are at hand, and waits only for those that make a plant what it is: glows.
        self._buffers.load_maps(is_draft, wanted)
        if self._emitters is None and any(map(glow.glows, index.scene.materials)):
            self._emitters = glow.Emitters.of(index)
        for target in self._targets:
            set_uniforms(
                target,
                wind=(shot.wind or 0.0, float(shot.wind is not None)),
                selection=(*shot.shift, -2 if shot.selected is None else shot.selected),
            )
        quality = ["DRAFT" if is_draft else "FINE", *["GLOW"] * (self._emitters is not None)]
        bumps = ["BUMP"] * (self._buffers.has_bumps and not (is_draft and self._coarse_drafts))
        # A shader that may discard is slower even where it never does.
        edges = "CUTOUT" if any(material.uses_alpha for material in index.scene.materials) else "SOLID"
        self._casters.set_shader(shader("plant", "depth", edges))
        self._occluders.set_shader(shader("plant", "height", edges))
        self._update_lighting(index, shot, wanted)
        if self._emitters is not None:
            self._glowing.set_shader(shader("plant", "glow", edges))
            self._update_bloom(index, shot, wanted)
        self._solid.set_shader(shader("plant", "surface", *self._switches, *quality, *bumps, edges))
        self._floor.set_shader(shader("floor", "floor", *quality))
        (self._wires.show if shot.wireframe else self._wires.hide)()
        self._draw_picture(index, shot, wanted)
        collect_unused_states()
        return self._picture.pixels()

    def _take(self, index: SceneIndex) -> None:
        buffers = SceneBuffers(index, self._buffers)
        self._drop_scene()
        self._scene_index, self._buffers = index, buffers
        for scene_root in self._scene_roots:
            buffers.root.instance_to(scene_root)

    def _draw_picture(self, index: SceneIndex, shot: Shot, wanted: Callable[[], bool]) -> None:
        self._set_view(index, shot)
        clear = (*shot.lighting.background, 1)
        self._draw_pass(self._picture, shot.size, shot, shot.in_view(index), wanted, clear)

    def _set_view(self, index: SceneIndex, shot: Shot) -> None:
        lighting = shot.lighting
        (self._floor.show if shot.ground and index.floor is not None else self._floor.hide)()
        centre = (index.low + index.high) / 2
        set_uniforms(
            self._picture,
            to_clip=shot.matrix(index),
            eye=shot.camera.eye,
            sun=shot.sun[2],
            lamp=np.array([0.55, -0.1, 0.83]) @ shot.camera.axes,
            sun_light=lighting.sun,
            sky_light=lighting.sky,
            bounce_light=lighting.bounce,
            lamp_light=lighting.lamp,
            pallor=lighting.pallor,
            exposure=lighting.exposure,
            haze=lighting.background,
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

    def clear(self) -> None:
        self._drop_scene()

    def _drop_scene(self) -> None:
        for scene_root in self._scene_roots:
            scene_root.node().remove_all_children()
        self._dot_node.node().remove_all_geoms()
        self._scene_index, self._buffers, self._dots, self._lighting_key = None, None, None, ()
        self._emitters = self._halo_shot = None
        collect_unused_states()

    def close(self) -> None:
        self.clear()
        for target in self._targets:
            target.close()
        for texture in (self._sky, self._spill, self._halo):
            texture.release_all()

    def _update_lighting(self, index: SceneIndex, shot: Shot, wanted: Callable[[], bool]) -> None:
        """Draw the shadow map and the sky's occlusion, unless those at hand will do."""
        fine = shot.sample is not None
        focus = light.shadow_focus(index, shot)
        key = (focus, shot.lit_for, shot.light, shot.wind, shot.shift)
        if key == self._lighting_key and (self._lighting_is_fine or not fine):
            return
        moved, self._lighting_key = self._lighting_key[:1] != key[:1], ()
        if moved or (fine and not self._lighting_is_fine):
            above = light.fit_frustum(index, np.eye(3), focus)
            depths = None
            if fine or not self._coarse_drafts:
                set_uniforms(self._heights, to_clip=above.matrix)
                self._draw_pass(self._heights, (_SKY_PIXELS,) * 2, shot, above.plants, wanted, (1, 1, 0, 1))
                depths = self._heights.pixels()
            fill(self._sky, light.sky_map(depths, above, index, _SKY_PIXELS))
            if moved and self._emitters is not None:
                wider = light.fit_frustum(index, np.eye(3), focus, _SPILL_REACH * index.typical_height)
                fill(self._spill, self._emitters.spill_map(wider, _SPILL_PIXELS))
                set_uniforms(self._picture, to_spill=wider.matrix)
            set_uniforms(self._picture, to_sky=above.matrix)
        sun = light.fit_frustum(index, shot.sun, focus)
        pixels = (2048 if max(shot.size) > 900 else 1024) if fine or not self._coarse_drafts else 512
        set_uniforms(self._shadow, to_clip=sun.matrix)
        partial = not fine and index.triangles[sun.plants].sum() > self._batch_triangles
        casters = shot.in_view(index) if partial else sun.plants
        self._draw_pass(self._shadow, (pixels, pixels), shot, casters, wanted)
        set_uniforms(self._picture, to_sun=sun.matrix, sun_box=(sun.width, sun.depth, pixels))
        self._lighting_key, self._lighting_is_fine = key[:1] if partial else key, fine

    def _update_bloom(self, index: SceneIndex, shot: Shot, wanted: Callable[[], bool]) -> None:
        """Draw the glows alone and blur them, once for all the samples of a picture."""
        same = replace(shot, sample=None if shot.sample is None else 0)
        if same != self._halo_shot:
            self._halo_shot = None
            shrink = min((_GLOW_PIXELS / (shot.size[0] * shot.size[1])) ** 0.5, 1)
            width, height = (max(round(side * shrink), 1) for side in shot.size)
            set_uniforms(self._glows, to_clip=same.matrix(index))
            self._draw_pass(self._glows, (width, height), shot, shot.in_view(index), wanted)
            halo = glow.bloom(self._glows.pixels()[::-1]) * shot.lighting.bloom
            fill(self._halo, _HALO_LIMIT * to_srgb(halo * halo / (halo + _FAINT_HALO) / (1 + halo)))
            self._halo_shot = same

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
        batches = batches[:1] if shot.sample is None else batches
        for number, batch in enumerate(batches):
            if not wanted():
                raise CancelledError
            self._buffers.show(batch, scenery=number == 0)
            if number and target is self._picture:
                self._floor.hide()
            is_last = number == len(batches) - 1
            (self._bloom.show if is_last and self._emitters is not None else self._bloom.hide)()
            target.draw(size, None if number else clear)
