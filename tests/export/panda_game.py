"""A game that `run_stock` runs: it saves pictures of a package's stage from above, and prints what it finds."""

import json
import sys
from importlib.util import find_spec
from pathlib import Path

import foliage
from direct.showbase.ShowBase import ShowBase
from panda3d import core

PIXELS, METRES = 128, 16  # across a picture, whose middle is at the origin


def card(parent, frame, height):
    maker = core.CardMaker("card")
    maker.set_frame(*frame)
    path = parent.attach_new_node(maker.generate())
    path.set_pos_hpr(0, 0, height, 0, -90, 0)
    material = core.Material()
    material.base_color, material.roughness, material.metallic = (0.8, 0.8, 0.8, 1), 1, 0
    path.set_material(material)
    return path


class Game(ShowBase):
    def __init__(self, pipeline, folder):
        settings = f"load-display pandagl\naudio-library-name null\nwin-size {PIXELS} {PIXELS}\n"
        core.load_prc_file_data("", settings + "gl-version 3 2" * (pipeline == "simplepbr"))  # as on macOS
        super().__init__(windowType="offscreen")
        self.folder, self.facts = folder, {"importable": [n for n in ("plants", "numpy") if find_spec(n)]}
        self.clock.mode = core.ClockObject.M_slave
        if pipeline == "generator":
            self.render.set_shader_auto()
        else:
            import simplepbr

            simplepbr.init(msaa_samples=0, max_lights=1, enable_shadows=True)
        self.plants = foliage.load()
        self.plants.reparent_to(self.render)
        self.plants.wind = (0, 0)
        self.eye = self.render.attach_new_node("eye")
        self.plants.follow(self.eye)
        self.look()
        self.sun = self.render.attach_new_node(core.DirectionalLight("sun"))
        self.sun.set_pos_hpr(
            -10, 0, 10, -90, -45, 0
        )  # in the west, so a shadow is as long as its thing is tall
        self.sun.node().set_shadow_caster(True, 256, 256)
        self.sun.node().get_lens().set_film_size(METRES)
        self.sun.node().get_lens().set_near_far(1, 30)
        self.sun.node().color = (1, 1, 1, 1) if pipeline == "generator" else (3, 3, 3, 1)
        self.render.set_light(self.sun)

    def look(self, place=(0, 0, 20), pitch=-90, width=METRES, far=30):
        lens = core.OrthographicLens()
        lens.set_film_size(width)
        lens.set_near_far(1, far)
        self.cam.node().set_lens(lens)
        self.cam.set_pos_hpr(place, (0, pitch, 0))

    def picture(self, name, frames=1):
        for _ in range(frames):
            self.clock.frame_count += 1
            self.task_mgr.step()
        self.win.save_screenshot(core.Filename.from_os_specific(str(self.folder / f"{name}.png")))

    def touched(self, x, y):
        """The nodes of the plants that a ball there collides with."""
        ball = core.CollisionNode("ball")
        ball.add_solid(core.CollisionSphere(x, y, 1, 0.4))
        traverser, queue = core.CollisionTraverser(), core.CollisionHandlerQueue()
        path = self.render.attach_new_node(ball)
        traverser.add_collider(path, queue)
        traverser.traverse(self.render)
        path.remove_node()
        return sorted({plant.node for plant in map(self.plants.plant_of, queue.entries) if plant})

    def shadows_and_removal(self):
        cards = card(self.render, (-3, -2, 3, 5), 0.1), card(self.render, (2, 4, 3, 5), 2)
        cards[1].set_two_sided(True)  # a roof, which casts a shadow
        self.picture("stage", 3)  # shadows start a frame late
        ray, before = ((-7, 4, 1), (1, 0, 0), 6), self.touched(-5.7, 4)
        hit = self.plants.pick(*ray)
        self.facts["hit"] = [hit.plant, list(hit.point), hit.distance]
        saved = json.loads(json.dumps(hit.plant))
        self.facts["removals"] = [self.plants.remove_plant(saved), self.plants.remove_plant(saved)]
        self.facts["touched"], self.facts["hit again"] = (
            [before, self.touched(-5.7, 4)],
            self.plants.pick(*ray),
        )
        self.picture("removed")
        for path in cards:
            path.remove_node()

    def wind(self):
        for name, wind, time in (
            ("calm", 0, 1),
            ("calm later", 0, 2),
            ("gale", 0.3, 1),
            ("gale later", 0.3, 2),
        ):
            self.plants.wind, self.clock.frame_time = (wind, 0), time
            self.picture(name)
        self.plants.wind = (0, 0)

    def other_lights(self):
        self.sun.set_pos_hpr(500, 0, 0, 0, 90, 0)  # where its map holds nothing
        self.picture("from below")
        self.render.clear_light()
        spot, lamp = core.Spotlight("spot"), core.PointLight("lamp")
        spot.color, spot.exponent, lamp.color, lamp.attenuation = (1, 0, 0, 1), 0, (0, 0, 1, 1), (1, 0, 0)
        spot.get_lens().set_fov(80)
        spot.get_lens().set_near_far(1, 20)
        for lens in range(6):
            lamp.get_lens(lens).set_near_far(0.1, 9)
        for light, place in ((spot, (-5, -7, 6)), (lamp, (-3, -4, 2))):
            light.set_shadow_caster(True, 128, 128)
            path = self.render.attach_new_node(light)
            path.set_pos_hpr(place, (0, -90, 0))
            self.render.set_light(path)
        self.picture("lamps", 2)

    def levels(self):
        """The one shrub on the stage, close up, as it is drawn for an eye that is ever farther off."""
        groups = json.loads(Path(foliage.__file__).with_name("foliage.json").read_text())["groups"]
        switches = next(group for group in groups if group["node"] == "Shrubs")["variants"][0]["switches"]
        self.look((3, -7, 1.02), 0, 2, 6)
        self.set_background_color(1, 0, 1)
        for level, away in enumerate([1, *(1.05 * switch for switch in switches)]):
            self.eye.set_pos(3, -4 - away, 0)
            self.picture(f"level {level}")
        self.eye.set_pos(0, 0, 0)
        self.look()


if __name__ == "__main__":
    game = Game(sys.argv[1], Path(sys.argv[2]))
    game.shadows_and_removal()
    game.wind()
    if sys.argv[1] == "generator":
        game.levels()
        game.other_lights()
    print(json.dumps(game.facts))
    game.destroy()
