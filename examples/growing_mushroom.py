"""A mushroom that grows from a button to an old plate, again and again: python examples/growing_mushroom.py"""

from direct.interval.IntervalGlobal import LerpFunc, Sequence, Wait
from direct.showbase.ShowBase import ShowBase
from panda3d.core import AmbientLight, DirectionalLight

import plants

SECONDS = 6.0


def start(game: ShowBase) -> tuple[plants.Live, Sequence]:
    project = plants.load("fly-agaric").set("Seed.count", 1).set("Seed.radius", 0.001)
    mushroom = plants.Live(project.set("Controls.age", 0))
    mushroom.reparent_to(game.render)

    # An ordinary interval drives it. Age changes the form, and not only the size.
    growth = LerpFunc(lambda age: mushroom.set("Controls.age", age), duration=SECONDS, blendType="easeInOut")
    life = Sequence(growth, Wait(1.5))
    life.loop()

    sun, sky = DirectionalLight("sun"), AmbientLight("sky")
    sun.direction, sun.color, sky.color = (0.5, 0.8, -0.7), (0.75, 0.7, 0.6, 1), (0.45, 0.48, 0.52, 1)
    for light in (sun, sky):
        game.render.set_light(game.render.attach_new_node(light))
    if game.win:
        game.set_background_color(0.12, 0.17, 0.16)
        game.disable_mouse()
        game.camLens.set_near(0.01)
        game.camera.set_pos(0, -0.75, 0.3)
        game.camera.look_at(0, 0, 0.11)
    return mushroom, life


if __name__ == "__main__":
    application = ShowBase()
    start(application)
    application.run()
