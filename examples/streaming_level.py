"""Flying over a square kilometre whose areas are made on a thread: python examples/streaming_level.py"""

import math
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import product
from typing import Any

from direct.showbase.ShowBase import ShowBase
from panda3d.core import AmbientLight, DirectionalLight, NodePath

import plants

SIDE = 24.0  # metres, of an area
SPEED = 2.0  # metres a second


class Streamer:
    """Keeps the nine areas round a place in the scene. They all share their plants' vertices and textures."""

    def __init__(self, level: plants.Project, parent: NodePath) -> None:
        self._level, self._parent = level, parent
        self._thread = ThreadPoolExecutor(1)
        self.areas: dict[tuple[int, int], Future[NodePath]] = {}

    def follow(self, x: float, y: float) -> None:
        """Call it in every frame. It never waits."""
        column, row = math.floor(x / SIDE), math.floor(y / SIDE)
        wanted = [(column + across, row + up) for across, up in product((0, -1, 1), repeat=2)]
        for square in wanted:
            if square not in self.areas:
                self.areas[square] = self._thread.submit(self._made, *square)
        for square, area in list(self.areas.items()):
            if square not in wanted:
                if not self.areas.pop(square).cancel() and area.done():
                    area.result().remove_node()
            elif area.done() and not area.result().has_parent():
                area.result().reparent_to(self._parent)

    def _made(self, column: int, row: int) -> NodePath:
        area = (column * SIDE, row * SIDE, (column + 1) * SIDE, (row + 1) * SIDE)
        return plants.generate(self._level, area=area).to_panda(maps="colour")


def main() -> None:
    game = ShowBase()
    level = plants.load("woodland").set("Level.size", 1000).set("Level.export_ground", True)
    streamer = Streamer(level, game.render)
    sun, sky = DirectionalLight("sun"), AmbientLight("sky")
    sun.direction, sun.color, sky.color = (0.5, 0.8, -0.7), (0.75, 0.7, 0.6, 1), (0.45, 0.48, 0.52, 1)
    for light in (sun, sky):
        game.render.set_light(game.render.attach_new_node(light))
    game.disable_mouse()

    def fly(task: Any) -> Any:
        north = task.time * SPEED
        game.camera.set_pos_hpr(SIDE / 2, north - SIDE, 45, 0, -60, 0)
        streamer.follow(SIDE / 2, north)
        return task.cont

    game.task_mgr.add(fly, "fly")
    game.run()


if __name__ == "__main__":
    main()
