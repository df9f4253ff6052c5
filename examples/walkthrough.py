"""A walk through an exported forest floor, with wind and levels of detail: python examples/walkthrough.py

W and S walk, A and D step aside, and the arrow keys look round.
"""

import sys
import tempfile
from importlib.resources import files
from pathlib import Path

import numpy as np
from direct.gui.OnscreenText import OnscreenText
from direct.showbase.ShowBase import ShowBase
from direct.task.Task import Task
from panda3d import core

import plants

SIZE = 12  # metres across
EYE = 0.7  # metres over the ground: a fox's view
PACE = 1.2  # metres a second
TURN = 70.0  # degrees a second
MIST = (0.62, 0.72, 0.68)


def add_wind(model: core.NodePath, wind: tuple[float, float]) -> None:
    """`wind` is the way it blows, and its length is how far a tip sways for each metre of plant."""
    vertex, fragment = (
        files("plants.export").joinpath("shaders", name).read_text() for name in ("wind.vert", "wind.frag")
    )
    model.set_shader(core.Shader.make(core.Shader.SL_GLSL, vertex, fragment))
    model.set_shader_input("wind", wind)
    # Panda hands a shader the second UV set only if a second texture stage asks for it.
    stage, blank = core.TextureStage("wind"), core.Texture("blank")
    stage.texcoord_name, stage.sort = "wind", 1
    blank.setup_2d_texture(1, 1, core.Texture.T_unsigned_byte, core.Texture.F_rgb)
    blank.set_clear_color((1, 1, 1, 1))
    model.set_texture(stage, blank)


class Walk:
    def __init__(self, game: ShowBase) -> None:
        self.game = game
        patch = plants.generate(plants.load("forest-floor").set("Controls.size", SIZE))
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "floor.bam")
            # Merged chunks, each with three levels of detail.
            patch.export(path, preset="panda3d", chunk_size=4, lod_distance=3)
            self.model = game.loader.load_model(core.Filename.from_os_specific(str(path)), noCache=True)
        self.model.reparent_to(game.render)
        add_wind(self.model, (0.05, 0.02))
        self.roots = np.array([plant.position for plant in patch.placements])
        self._light()
        game.disable_mouse()
        game.camLens.set_near_far(0.05, 200)
        game.camLens.set_min_fov(45)
        game.camera.set_p(-18)
        self.stand(0, 0.8 * self.roots[:, 1].min())
        if game.mouseWatcherNode:
            OnscreenText("W A S D walk, arrows look", pos=(0, -0.95), scale=0.05, fg=(1, 1, 1, 1))
            game.accept("escape", sys.exit)
            game.task_mgr.add(self._step)

    def stand(self, x: float, y: float) -> None:
        """The plants near by tell how high the ground is."""
        weights = 1 / (((self.roots[:, :2] - (x, y)) ** 2).sum(axis=1) + 0.2) ** 3
        self.game.camera.set_pos(x, y, np.average(self.roots[:, 2], weights=weights) + EYE)

    def _light(self) -> None:
        sun, sky, mist = core.DirectionalLight("sun"), core.AmbientLight("sky"), core.Fog("mist")
        sun.direction, sun.color, sky.color = (0.6, 0.4, -0.7), (0.7, 0.64, 0.52, 1), (0.5, 0.55, 0.58, 1)
        for light in (sun, sky):
            self.game.render.set_light(self.game.render.attach_new_node(light))
        mist.color, mist.exp_density = (*MIST, 1), 0.06
        self.game.render.set_fog(mist)
        self.game.set_background_color(*MIST)

    def _step(self, task: Task) -> int:
        def held(more: str, less: str) -> float:
            down = self.game.mouseWatcherNode.is_button_down
            return float(down(more) - down(less)) * min(float(self.game.clock.dt), 0.2)

        camera = self.game.camera
        camera.set_h(camera.get_h() + TURN * held("arrow_left", "arrow_right"))
        camera.set_p(np.clip(camera.get_p() + TURN * held("arrow_up", "arrow_down"), -80, 60))
        ahead = core.Mat3.rotate_mat(camera.get_h()).xform_vec((held("d", "a"), held("w", "s"))) * PACE
        self.stand(camera.get_x() + ahead.x, camera.get_y() + ahead.y)
        return int(task.cont)


if __name__ == "__main__":
    application = ShowBase()
    Walk(application)
    application.run()
