"""A walk through the package that this file is in: python walk.py

W and S walk, A and D step aside, the arrow keys look round, Shift runs, and Space removes the plant ahead. CC0.
"""

import json
import math
import sys
from pathlib import Path
from typing import Any

import foliage
from direct.gui.OnscreenText import OnscreenText
from direct.showbase.ShowBase import ShowBase
from panda3d import core

EYE = 1.7  # metres over the ground
PACE, TURN = 3.0, 80.0  # metres and degrees a second
SUN, SKY = (0.76, 0.62, 0.45, 1), (0.74, 0.82, 0.88, 1)
TO_SUN = core.Vec3(-0.63, 0.26, 0.73)
HORIZON, ZENITH = core.Vec4(0.76, 0.85, 0.90, 1), core.Vec4(0.35, 0.58, 0.90, 1)
SHADOWS = 150.0  # metres across the sun's map


class Walk:
    def __init__(self, game: ShowBase) -> None:
        self.game, self.plants = game, foliage.load()
        self.plants.reparent_to(game.render)
        self.shadow_pixels = 2048
        # Mesa's software renderer takes minutes over one frame with these.
        if "llvmpipe" not in game.win.get_gsg().driver_renderer:
            self.shadow_pixels = 4096
            core.load_prc_file_data("", "texture-anisotropic-degree 8")  # keeps the ground sharp at a slant
            game.render.set_antialias(core.AntialiasAttrib.M_multisample)
        self.body = game.render.attach_new_node("body")
        game.disable_mouse()
        game.camera.reparent_to(self.body)
        game.camera.set_z(EYE)
        game.camLens.set_near_far(0.1, 2000)
        game.camLens.set_min_fov(50)
        self._light()
        self._sky()
        self._collide()
        self._start()
        game.task_mgr.add(self._follow, sort=40)  # after the collisions
        if game.mouseWatcherNode:
            OnscreenText(
                "W A S D walk, arrows look, Space removes a plant", pos=(0, -0.95), scale=0.05, fg=(1,) * 4
            )
            game.accept("escape", sys.exit)
            game.accept("space", self.remove_ahead)
            game.task_mgr.add(self._steer)

    def stand(self, x: float, y: float, bearing: float = 0.0) -> None:
        self.body.set_pos_hpr(x, y, self.plants.ground_height(x, y) or 0, -bearing, 0, 0)

    def remove_ahead(self) -> None:
        eye = self.game.cam
        if hit := self.plants.pick(eye.get_pos(self.plants), self.plants.get_relative_vector(eye, (0, 1, 0))):
            self.plants.remove_plant(hit.plant)
            print("Removed", hit.plant)

    def _start(self) -> None:
        """In the middle of the ground. With none to stand on, a little to the south of the plants' middle."""
        contents = json.loads(Path(__file__).with_name("foliage.json").read_text("utf-8"))
        boxes = [chunk["box"] for chunk in contents["scenery"]]
        boxes = boxes or [group["low"] + group["high"] for group in contents["groups"]] or [[0] * 6]
        x, y, z = ((min(box[n] for box in boxes) + max(box[n + 3] for box in boxes)) / 2 for n in range(3))
        self.body.set_pos(x, y - 4 * (self.plants.ground_height(x, y) is None), z)

    def _light(self) -> None:
        render, haze = self.game.render, core.Fog("haze")
        sun, sky = core.DirectionalLight("sun"), core.AmbientLight("sky")
        sun.color, sky.color = SUN, SKY
        sun.set_shadow_caster(True, self.shadow_pixels, self.shadow_pixels)
        sun.get_lens().set_film_size(SHADOWS)
        sun.get_lens().set_near_far(-SHADOWS, SHADOWS)
        self.sun = render.attach_new_node(sun)
        self.sun.look_at(core.Point3(-TO_SUN))
        render.set_light(self.sun)
        render.set_light(render.attach_new_node(sky))
        haze.color, haze.exp_density = HORIZON, 0.0022
        render.set_fog(haze)
        self.game.set_background_color(HORIZON)

    def _sky(self) -> None:
        data = core.GeomVertexData("sky", core.GeomVertexFormat.get_v3c4(), core.Geom.UH_static)
        points, colours = core.GeomVertexWriter(data, "vertex"), core.GeomVertexWriter(data, "color")
        bands = core.GeomTristrips(core.Geom.UH_static)
        for band in range(15):
            for step in range(25):
                for rise in (math.radians(6 * band), math.radians(6 * band + 6)):
                    turn = math.radians(15 * step)
                    points.add_data3(
                        math.cos(turn) * math.cos(rise), math.sin(turn) * math.cos(rise), math.sin(rise)
                    )
                    colours.add_data4(ZENITH + (HORIZON - ZENITH) * (1 - math.sin(rise)) ** 3)
            bands.add_next_vertices(50)
            bands.close_primitive()
        geom, node = core.Geom(data), core.GeomNode("sky")
        geom.add_primitive(bands)
        node.add_geom(geom, core.RenderState.make(core.ColorAttrib.make_vertex()))
        dome = self.game.camera.attach_new_node(node)
        dome.set_compass()
        dome.set_scale(1500)
        dome.set_two_sided(True)
        dome.set_light_off()
        dome.set_fog_off()

    def _collide(self) -> None:
        self.game.cTrav, pusher = core.CollisionTraverser(), core.CollisionHandlerPusher()
        chest = core.CollisionNode("chest")
        chest.add_solid(core.CollisionSphere(0, 0, 1.0, 0.4))
        chest.into_collide_mask = core.CollideMask.all_off()
        path = self.body.attach_new_node(chest)
        pusher.add_collider(path, self.body)
        self.game.cTrav.add_collider(path, pusher)

    def _follow(self, task: Any) -> Any:
        if (height := self.plants.ground_height(self.body.get_x(), self.body.get_y())) is not None:
            self.body.set_z(height)
        # The shadows keep ahead of the walker, in whole pixels of their map so that they do not shimmer.
        ahead = self.sun.get_relative_point(self.body, (0, 0.25 * SHADOWS, 0))
        pixel = SHADOWS / self.shadow_pixels
        self.sun.set_pos(self.sun, *(round(metres / pixel) * pixel for metres in ahead))
        return task.cont

    def _steer(self, task: Any) -> Any:
        down, seconds = self.game.mouseWatcherNode.is_button_down, min(self.game.clock.dt, 0.05)

        def held(more: str, less: str) -> float:
            return float((down(more) - down(less)) * seconds)

        camera, pace = self.game.camera, PACE * (2.5 if down("shift") else 1)
        self.body.set_h(self.body, TURN * held("arrow_left", "arrow_right"))
        camera.set_p(min(max(camera.get_p() + TURN * held("arrow_up", "arrow_down"), -80), 80))
        self.body.set_pos(self.body, pace * held("d", "a"), pace * held("w", "s"), 0)
        return task.cont


if __name__ == "__main__":
    core.load_prc_file_data("", "win-size 1280 720\nframebuffer-multisample true\nmultisamples 4")
    application = ShowBase()
    Walk(application)
    application.run()
