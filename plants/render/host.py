"""Drawing without disturbing a game that has imported us.

Panda3D has one clock for the whole process, and every frame that is drawn ticks it, whichever engine draws it.
Stopping the clock would freeze the game's time, and ticking it would steal from the game's next step. So where
a game uses it, we draw in a process of our own.
"""

import builtins
from collections.abc import Callable
from typing import Any, TypeVar

from panda3d import core

from plants.base.child_process import ChildCrashedError, call_in_child, can_start_child
from plants.base.errors import SporelingError

_Result = TypeVar("_Result")
_own_frames = 0  # only the drawing thread changes it


def render_frame(engine: core.GraphicsEngine) -> None:
    global _own_frames
    _own_frames += 1  # first, so that another thread never takes this frame for a game's
    engine.render_frame()


def _is_game_running() -> bool:
    clock = core.ClockObject.get_global_clock()
    has_showbase = hasattr(builtins, "base")
    return bool(has_showbase or clock.mode != core.ClockObject.M_normal or clock.frame_count > _own_frames)


class LocalCallback:
    """An argument for `call_clear_of_game` that reports progress, or does nothing if it goes to another process."""

    def __init__(self, report: Callable[[float], None] | None = None) -> None:
        self._report = report

    def __call__(self, share: float) -> None:
        if self._report:
            self._report(share)

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return LocalCallback, ()


def call_clear_of_game(draw: Callable[..., _Result], *arguments: Any) -> _Result:
    """The result of a module's function that draws. Its arguments and its result must pickle."""
    if not (_is_game_running() and can_start_child()):
        return draw(*arguments)
    try:
        return call_in_child(draw, *arguments)
    except (ChildCrashedError, OSError) as error:
        raise SporelingError(
            "Cannot draw: the process that draws did not finish. There may be too little memory, or a fault in "
            "the graphics driver: set SPORELING_RENDERER to p3tinydisplay to do without it."
        ) from error
