"""A skate ramp shaped by sliders, along a path that is made at run time: python examples/skate_ramp.py"""

import random

from direct.gui.DirectGui import DirectButton, DirectSlider
from direct.showbase.ShowBase import ShowBase
from panda3d.core import AmbientLight, DirectionalLight, TextNode

import plants

SLIDERS = {"height": (0.5, 2.2), "angle": (55, 90), "floor": (0.2, 1.5), "deck": (0.4, 1.5)}


def winding_path() -> list[tuple[float, float, float]]:
    """A game would take this from its level, or from the player."""
    return [(random.uniform(-0.6, 0.6), y, 0) for y in range(-9, 10, 6)]


def start(game: ShowBase) -> tuple[plants.Live, dict[str, DirectSlider]]:
    ramp = plants.Live("skate-ramp")
    ramp.reparent_to(game.render)

    # Events are tied to settings by name, so there is no update code.
    ramp.bind("new-path", "Path.points", winding_path)
    sliders = {}
    for row, (name, span) in enumerate(SLIDERS.items()):
        sliders[name] = slider = DirectSlider(
            game.a2dTopLeft, range=span, value=ramp.get(f"Controls.{name}"), pos=(0.65, 0, -0.1 - 0.1 * row),
            scale=0.35, text=name, text_scale=0.16, text_pos=(-1.7, -0.04), text_fg=(1, 1, 1, 1),
            text_align=TextNode.A_left,
        )  # fmt: skip
        ramp.bind(slider.guiItem.get_adjust_event(), f"Controls.{name}", slider.getValue)
    DirectButton(
        game.a2dTopLeft, text="New path", scale=0.06, pad=(0.4, 0.2), pos=(0.2, 0, -0.55),
        command=game.messenger.send, extraArgs=["new-path"],
    )  # fmt: skip
    game.messenger.send("new-path")

    sun, sky = DirectionalLight("sun"), AmbientLight("sky")
    sun.direction, sun.color, sky.color = (-0.5, 0.6, -0.8), (0.65, 0.62, 0.55, 1), (0.45, 0.48, 0.52, 1)
    for light in (sun, sky):
        game.render.set_light(game.render.attach_new_node(light))
    if game.win:
        game.set_background_color(0.2, 0.3, 0.42)
        game.disable_mouse()
        game.camera.set_pos(11, -27, 13)
        game.camera.look_at(-0.5, -2, 1)
    return ramp, sliders


if __name__ == "__main__":
    application = ShowBase()
    start(application)
    application.run()
