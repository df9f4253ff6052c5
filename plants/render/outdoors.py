"""Drawing out of doors: under a sky and through haze, with meshes near the viewer and billboards further off."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from plants.base.errors import CancelledError
from plants.geometry.tables import Array
from plants.render import cascades
from plants.render.billboards import Billboards
from plants.render.camera import axes
from plants.render.crowd import Crowd, Crowds, mirrors
from plants.render.device import Device, Target
from plants.render.figure import figure_scene
from plants.render.lighting import SKIES
from plants.render.lit import LitCanvas
from plants.render.programs import fill, set_uniforms, shader, square
from plants.render.scene_buffers import SceneBuffers, set_copies
from plants.render.scene_index import SceneIndex
from plants.render.shot import Drawn, Shot

_CANOPY_PIXELS = 128
_HAZE = 1 / 620  # in a metre of air
_CLEAR = 12.0  # metres from a walker


class OutdoorCanvas(LitCanvas):
    _switches = ("OUTDOORS",)

    def __init__(self, device: Device) -> None:
        super().__init__(device)
        # The triangles of plants in a draft, and in a finished picture.
        self._budgets = (55_000, 1_500_000) if device.is_software else (4_000_000, 20_000_000)
        self._draft_pixels = 95_000 if device.is_software else self._draft_pixels
        self._far_shadow = self._heights = Target(device, depth_only=True, to_memory=False)
        self._targets = (self._picture, self._shadow, self._far_shadow, self._glows)
        self._casters.instance_to(self._far_shadow.root)
        self._billboards = Billboards(device)
        self._far = self._picture.root.attach_new_node("far")
        self._billboards.root.instance_to(self._far)
        for target in (self._shadow, self._far_shadow):
            far = target.root.attach_new_node("far")
            far.set_shader(shader("billboard", "billboard", "DEPTH"))
            self._billboards.root.instance_to(far)
        self._heavens = self._picture.root.attach_new_node(square())
        self._heavens.set_bin("fixed", 0)
        self._heavens.set_depth_write(False)
        self._picture.root.set_shader_input("far_shadow", self._far_shadow.texture)
        self._figure = SceneBuffers(SceneIndex(figure_scene()))
        self._crowds: Crowds | None = None
        self._crowd: tuple[object, Crowd] | None = None  # with the camera that it is for
        self._drawn_for: dict[
            object, tuple[tuple[object, ...], bool]
        ] = {}  # by map: a key, and whether it is fine

    def draw(self, index: SceneIndex, shot: Shot, wanted: Callable[[], bool] = lambda: True) -> Array:
        return super().draw(index, replace(shot, outdoors=True), wanted)

    def clear(self) -> None:
        super().clear()
        self._billboards.follow(None)

    def close(self) -> None:
        super().close()
        self._billboards.close()

    def _drop_scene(self) -> None:
        super()._drop_scene()
        self._crowds, self._crowd, self._drawn_for = None, None, {}

    def _take(self, index: SceneIndex) -> None:
        before, far_shadow = self._scene_index, self._drawn_for.get(self._far_shadow)
        super()._take(index)
        # After an edit, the old far shadows will do for a draft.
        if (
            before
            and far_shadow
            and self._coarse_drafts
            and np.array_equal(before.ground_box, index.ground_box)
        ):
            self._drawn_for[self._far_shadow] = far_shadow[0], False
        assert self._buffers is not None
        self._billboards.follow(index)
        self._buffers.scenery.set_bin("fixed", -1)  # after the plants, which hide most of it
        for scene_root in (self._solid, self._casters):
            self._figure.root.instance_to(scene_root)

    def _about(self, index: SceneIndex, shot: Shot) -> Crowd:
        self._crowds = self._crowds or Crowds(index)
        key = shot.camera.walking and shot.camera.eye.round(3).tolist()
        if self._crowd is None or self._crowd[0] != key:
            self._crowd = key, self._crowds.about(shot.camera)
        return self._crowd[1]

    def _is_stale(self, thing: object, key: tuple[object, ...], fine: bool) -> bool:
        before, was_fine = self._drawn_for.get(thing, ((), False))
        if stale := before != key or (fine and not was_fine):
            self._drawn_for.pop(thing, None)
        return stale

    def _update_lighting(self, index: SceneIndex, shot: Shot, wanted: Callable[[], bool]) -> None:
        assert self._buffers is not None
        fine, crowd, budget = shot.sample is not None, self._about(index, shot), self._budget(shot)
        near, far = cascades.foci(index, shot.camera)
        self._place_figure(shot)
        self._buffers.mirror_scenery([])
        if self._is_stale(self._sky, (far,), False):
            above = cascades.beam(np.eye(3), far, crowd)
            fill(self._sky, cascades.canopy_map(above, index, crowd, _CANOPY_PIXELS))
            set_uniforms(self._picture, to_sky=above.matrix)
            self._drawn_for[self._sky] = (far,), True
        if self._emitters is not None and self._is_stale(self._spill, (near,), False):
            above = cascades.beam(np.eye(3), near, crowd[:0])
            fill(self._spill, self._emitters.spill_map(above, 2 * _CANOPY_PIXELS))
            set_uniforms(self._picture, to_spill=above.matrix)
            self._drawn_for[self._spill] = (near,), True
        pixels = (2048 if max(shot.size) > 1000 else 1024) if fine or not self._coarse_drafts else 512
        sun = (shot.camera.walking, shot.lit_for, shot.light)
        moving = (shot.wind, shot.shift, shot.figure if fine or not self._coarse_drafts else None)
        for target, focus, name, key in (
            (self._shadow, near, "sun", (near, sun, moving)),
            (self._far_shadow, far, "far_sun", (far, sun)),
        ):
            if not self._is_stale(target, key, fine):
                continue
            beam = cascades.beam(shot.sun, focus, crowd)
            # What is under two pixels of the map casts no shadow worth the time.
            casters = crowd[beam.plants[crowd.radii[beam.plants] > 2 * beam.width / pixels]]
            if target is self._far_shadow and near == far:
                casters = casters[:0]
            share = 0.5 if target is self._shadow else 0.25 * fine
            meshes, rest = casters.split(index, shot.camera, shot.size[1], int(share * budget), shot.selected)
            set_uniforms(target, to_clip=beam.matrix, viewer=shot.sun[2])
            scenery = (fine or not self._coarse_drafts) and (target is self._shadow or near != far)
            (
                self._figure.root.show
                if shot.figure and key[-1] != (*moving[:2], None)
                else self._figure.root.hide
            )()
            self._draw_crowd(target, (pixels, pixels), meshes, rest, wanted, scenery=scenery)
            box = np.array([beam.width, beam.depth, pixels])
            set_uniforms(self._picture, **{f"to_{name}": beam.matrix, f"{name}_box": box})
            self._drawn_for[target] = key, fine

    def _draw_picture(self, index: SceneIndex, shot: Shot, wanted: Callable[[], bool]) -> None:
        assert self._buffers is not None
        sky, camera, (width, height) = SKIES[shot.light], shot.camera, shot.size
        self._set_view(index, replace(shot, ground=False))
        quality = ["DRAFT" if shot.sample is None else "FINE", *["GLOW"] * (self._emitters is not None)]
        self._far.set_shader(shader("billboard", "billboard", *quality))
        self._heavens.set_shader(shader("sky", "sky", *quality))
        to_ray = np.eye(4)
        to_ray[:3, :3] = camera.axes.T * (camera.slope * width / height, camera.slope, -1)
        low, high = index.ground_box
        orbit = (0.05 / (camera.distance + index.radius), 0.85 * camera.distance, 0)
        set_uniforms(
            self._picture,
            viewer=(*camera.eye, 1),
            to_ray=to_ray,
            zenith_light=sky.zenith,
            horizon_light=sky.horizon,
            glow_light=sky.glow,
            cloud_light=(*sky.cloud, sky.stars),
            air=(_HAZE, _CLEAR, 1) if camera.walking else orbit,
            rim=(*low[:2], *high[:2]) if index.is_level else (-1e9, -1e9, 1e9, 1e9),
            plain=low[2] if index.floor is None else index.floor,
        )
        (self._figure.root.show if shot.figure and camera.walking else self._figure.root.hide)()
        crowd = self._about(index, shot)
        seen = camera.sees(crowd.centres, crowd.radii * 1.1, width / height) | (crowd.plants == shot.selected)
        meshes, rest = crowd[np.flatnonzero(seen)].split(
            index, camera, height, self._budget(shot), shot.selected
        )
        ground = index.scene.fixed.triangle_count + index.scene.backdrop.triangle_count
        triangles = (
            index.triangles[meshes.plants].sum()
            + 2 * len(rest)
            + ground * (1 + len(self._mirrors(index, shot)))
        )
        self.drawn = Drawn(len(meshes), len(rest), int(triangles))
        self._buffers.mirror_scenery(self._mirrors(index, shot))
        clear = (*sky.light.background, 1)
        self._draw_crowd(self._picture, shot.size, meshes, rest, wanted, clear, sky=camera.walking)

    def _mirrors(self, index: SceneIndex, shot: Shot) -> list[tuple[Array, Array]]:
        """Those of the ground that are in view."""
        low, high = index.ground_box
        radius, aspect = np.linalg.norm(high - low) / 2, shot.size[0] / shot.size[1]
        return [
            (factors, offset)
            for factors, offset in mirrors(index, shot.camera)
            if shot.camera.sees(((low + high) / 2 * factors + offset)[None], radius[None], aspect)[0]
        ]

    def _budget(self, shot: Shot) -> int:
        return self._budgets[shot.sample is not None]

    def _place_figure(self, shot: Shot) -> None:
        if shot.figure is not None:
            pose = np.column_stack([axes(shot.camera.azimuth + 20, 90).T, shot.figure]).reshape(-1)
            for path in self._figure.scenery.children:
                set_copies(path, np.append(pose, (0, 0))[None])

    def _draw_crowd(
        self,
        target: Target,
        size: tuple[int, int],
        meshes: Crowd,
        rest: Crowd,
        wanted: Callable[[], bool],
        clear: tuple[float, ...] = (0, 0, 0, 1),
        scenery: bool = True,
        sky: bool = False,
    ) -> None:
        """From front to back, so that little is shaded and then hidden."""
        index, buffers = self._scene_index, self._buffers
        assert index is not None and buffers is not None
        batches = meshes.batches(index, self._batch_triangles // 2)
        batches += [meshes[:0]] * (len(batches) > 1)  # a chance to cancel before all that is not a mesh
        self._billboards.show(index, rest, buffers.inputs)
        for number, batch in enumerate(batches):
            if not wanted():
                raise CancelledError
            is_last = number == len(batches) - 1
            buffers.show_changed(batch.plants, batch.shifts, batch.sizes, scenery and is_last)
            last = {self._billboards.root: True, self._heavens: sky, self._bloom: self._emitters is not None}
            for path, shown in last.items():
                (path.show if shown and is_last else path.hide)()
            target.draw(size, None if number else clear)
