"""Calling one function in a new Python process, which shares no state with this one.

Unlike `multiprocessing`, it does not import the calling script, which may be a game.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from plants.base.errors import SporelingError

_Result = TypeVar("_Result")
_START = "import sys; sys.path[:0] = sys.argv[1:]; from plants.base.child_process import serve; serve()"
_ANSWER = b"\0sporeling\0"  # before it is whatever Python's start-up printed
_HOOK_FLAG = "sporeling_child_flag"  # where in `sys` the hook leaves the argument that it answers to


class ChildCrashedError(Exception):
    pass


def can_start_child() -> bool:
    """A frozen program has no Python to start. It can start itself instead, if it has our PyInstaller hook."""
    return not getattr(sys, "frozen", False) or hasattr(sys, _HOOK_FLAG)


def _command() -> list[str]:
    if hasattr(sys, _HOOK_FLAG):
        return [sys.executable, getattr(sys, _HOOK_FLAG)]
    # -P: a stranger's folder may be the current one, and hold a numpy.py.
    return [sys.executable, "-P", "-c", _START, *_search_path()]


def call_in_child(function: Callable[..., _Result], *arguments: Any, seconds: float | None = None) -> _Result:
    """The result of a module's function, or its error. It can also raise `OSError` and `TimeoutExpired`."""
    child = subprocess.run(
        _command(),
        input=pickle.dumps((function, arguments), 5),
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
        timeout=seconds,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    if child.returncode or (start := child.stdout.find(_ANSWER)) < 0:
        raise ChildCrashedError
    result = pickle.loads(memoryview(child.stdout)[start + len(_ANSWER) :])
    if isinstance(result, Exception):
        raise result
    return cast(_Result, result)


def _search_path() -> list[str]:
    """Where this process finds its modules, and us, but for the current folder."""
    ours = str(Path(__file__).resolve().parents[2])
    return [*(entry for entry in sys.path if entry and Path(entry).absolute() != Path.cwd()), ours]


def serve() -> None:
    """The other end of `call_in_child`."""
    answer = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # libraries may print, and may quote a file as they do
    function, arguments = pickle.load(sys.stdin.buffer)
    try:
        result = pickle.dumps(function(*arguments), 5)
    except SporelingError as error:
        result = pickle.dumps(SporelingError(str(error)))
    except MemoryError:
        result = pickle.dumps(MemoryError())
    except Exception as error:  # the libraries' own kinds, which the other end may not have imported
        result = pickle.dumps(ValueError(str(error)))
    answer.writelines([_ANSWER, result])
    answer.flush()
    os._exit(0)  # ufbx crashes as it tidies up
