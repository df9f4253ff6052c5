"""Draws views in a stock ShowBase: python -m scripts.engines.in_panda PIPELINE VIEWS.json"""

import json
import math
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from direct.showbase.ShowBase import ShowBase
from panda3d import core
from PIL import Image

from plants.export.options import Options
from plants.export.panda_graph import scene_node, shade_impostors
from plants.geometry.colour import to_srgb
from plants.geometry.material import Material
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.scene.bake import bake

_KEY = (1, 0, 1, 0)  # a background that no plant has
_EXPOSURE = -0.35  # stops: simplepbr's film curve shows mid-tones about this much lighter than sRGB


class Stage:
    def __init__(self, pipeline: str, size: tuple[int, int]) -> None:
        settings = "load-display pandagl\naudio-library-name null\ntextures-power-2 none\nsync-video false"
        core.load_prc_file_data("", f"{settings}\nwin-size {size[0]} {size[1]}")
        self.game, self.size, self.is_linear = ShowBase(windowType="offscreen"), size, pipeline == "simplepbr"
        self.game.set_background_color(*_KEY)
        self.game.disable_mouse()
        if self.is_linear:
            import simplepbr

            simplepbr.init(
                msaa_samples=0,
                max_lights=1,
                exposure=_EXPOSURE,
                use_normal_maps=True,
                use_occlusion_maps=True,
            )
        elif pipeline == "generator":
            self.game.render.set_shader_auto()
        self.has_shadows = pipeline != "fixed"
        self.sun = self.game.render.attach_new_node(core.DirectionalLight("sun"))
        self.sky = self.game.render.attach_new_node(core.AmbientLight("sky"))
        self.game.render.set_light(self.sun)
        self.game.render.set_light(self.sky)
        self.empty = self._frame()[0, 0]

    def draw(self, view: dict[str, Any]) -> Array:
        """RGBA bytes. A view that is smaller than the window is cut from its middle."""
        content = self.game.render.attach_new_node("content")
        self._model(view).reparent_to(content)
        if view["floor"]:
            self._floor(view["floor"]).reparent_to(content)
        self._light(view)
        (width, height), reach = view["size"], math.dist(view["eye"], view["target"])
        lens = self.game.camLens
        lens.set_film_size(*self.size)
        lens.set_focal_length(height / 2 / math.tan(math.radians(view["fov"] / 2)))
        lens.set_near_far(reach / 20, reach * 50)
        self.game.camera.set_pos(*view["eye"])
        self.game.camera.look_at(*view["target"])
        left, top = (self.size[0] - width) // 2, (self.size[1] - height) // 2
        pixels = self._frame()[top : top + height, left : left + width]
        content.remove_node()
        return np.dstack([pixels, (pixels != self.empty).any(axis=2) * np.uint8(255)])

    def _model(self, view: dict[str, Any]) -> core.NodePath:
        model = self.game.loader.load_model(core.Filename.from_os_specific(view["model"]), noCache=True)
        for path in model.find_all_matches("**/+LODNode"):
            switch = path.node()
            switch.force_switch(sorted(range(switch.get_num_switches()), key=switch.get_in)[view["level"]])
        if not view["mipmaps"]:
            for texture in model.find_all_textures():
                texture.minfilter = core.SamplerState.FT_linear
        if view["wind_shader"]:
            import_module("examples.walkthrough").add_wind(model, (0, 0))
        return shade_impostors(model) if view["impostor_shader"] else model

    def _floor(self, colour: list[float]) -> core.NodePath:
        corners = [(-200, -200, 0), (200, -200, 0), (200, 200, 0), (-200, 200, 0)]
        plain = Material("floor", tuple(to_srgb(colour).tolist()), roughness=1)
        scene = bake(Geometry.of(corners, [(0, 1, 2, 3)]).with_material(plain))
        return scene_node(scene, "floor", Options.of({"simplepbr": self.is_linear}))

    def _light(self, view: dict[str, Any]) -> None:
        sun, ambient = np.array(view["sun"]), np.array(view["ambient"])
        if self.is_linear:
            sun = sun * math.pi
        else:  # sRGB values are added, so the sun is matched on a face that is turned partly away
            sun, ambient = (to_srgb(ambient + 0.6 * sun) - to_srgb(ambient)) / 0.6, to_srgb(ambient)
        self.sun.node().color, self.sky.node().color = (*sun, 1), (*ambient, 1)
        reach = view["shadows"] or 1
        self.sun.set_pos(core.Point3(*view["target"]) + core.Vec3(*view["to_sun"]) * 2 * reach)
        self.sun.look_at(*view["target"])
        self.sun.node().get_lens().set_film_size(2 * reach)
        self.sun.node().get_lens().set_near_far(0, 4 * reach)
        self.sun.node().set_shadow_caster(self.has_shadows and bool(view["shadows"]), 1024, 1024)

    def _frame(self) -> Array:
        for _ in range(3 if self.sun.node().is_shadow_caster() else 2):  # shadows start late
            self.game.task_mgr.step()
        image = np.frombuffer(self.game.win.get_screenshot().get_ram_image_as("RGB"), np.uint8)
        return image.reshape(self.size[1], self.size[0], 3)[::-1].copy()


if __name__ == "__main__":
    views = json.loads(Path(sys.argv[2]).read_text())
    stage = Stage(sys.argv[1], (max(v["size"][0] for v in views), max(v["size"][1] for v in views)))
    for each in views:
        Image.fromarray(stage.draw(each)).save(each["picture"])
    stage.game.destroy()
