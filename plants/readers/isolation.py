"""Running a reader in a process of its own.

Panda3D's loaders, ufbx and mesh decoders can crash, hang or take all the memory on a corrupt file. Apart,
that costs one message, and their global settings never touch a game that has imported us.
"""

import importlib
import os
import pickle
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np

from plants.base.errors import SporelingError
from plants.readers.builder import ModelBuilder

SECONDS = 30.0  # and more for a large file
_SECONDS_PER_MEGABYTE = 3.0
_MEMORY = 2 * 2**30
_MEMORY_PER_BYTE = 60
_START = "import sys; sys.path[:0] = sys.argv[1:]; from plants.readers.isolation import serve; serve()"
_ANSWER = b"\0sporeling\0"  # before it is whatever Python's start-up printed


def read_isolated(module: str, builder: ModelBuilder, data: bytes) -> None:
    """Fill in `builder` by that module's `collect(builder, data)`."""
    if getattr(sys, "frozen", False):  # sys.executable would start the game again
        raise SporelingError(
            "a packaged game has no Python to run its loader in. Ship the model as OBJ or uncompressed GLB."
        )
    seconds = SECONDS + _SECONDS_PER_MEGABYTE * len(data) / 2**20
    try:
        # -P: a stranger's folder may be the current one, and hold a numpy.py.
        child = subprocess.run(
            [sys.executable, "-P", "-c", _START, *_search_path()],
            input=pickle.dumps((module, builder, data), 5),
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
            timeout=seconds,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except subprocess.TimeoutExpired as error:
        cause = f"its loader was still at work after {seconds:.0f} s"
        raise SporelingError(f"it seems corrupt: {cause}. Export it again.") from error
    except OSError as error:
        raise SporelingError(f"its loader could not be run: {error.strerror or error}.") from error
    if child.returncode or (start := child.stdout.find(_ANSWER)) < 0:
        raise SporelingError("it is truncated or corrupt: its loader crashed. Export it again.")
    result = pickle.loads(memoryview(child.stdout)[start + len(_ANSWER) :])
    if isinstance(result, Exception):
        raise result
    vars(builder).update(vars(result))


def _search_path() -> list[str]:
    """Where this process finds its modules, and us, but for the current folder."""
    ours = str(Path(__file__).resolve().parents[2])
    return [*(entry for entry in sys.path if entry and Path(entry).absolute() != Path.cwd()), ours]


def serve() -> None:
    """The other end of `read_isolated`."""
    answer = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # the loaders may print, and may quote the file as they do
    module, builder, data = pickle.load(sys.stdin.buffer)
    _limit_memory(_MEMORY + _MEMORY_PER_BYTE * len(data))
    try:
        with np.errstate(all="ignore"):
            importlib.import_module(module).collect(builder, data)
        result = pickle.dumps(builder, 5)
    except (SporelingError, MemoryError) as error:
        result = pickle.dumps(
            SporelingError(str(error)) if isinstance(error, SporelingError) else MemoryError()
        )
    except Exception as error:  # the libraries' own kinds, which the other end may not have imported
        result = pickle.dumps(ValueError(str(error)))
    answer.writelines([_ANSWER, result])
    answer.flush()
    os._exit(0)  # ufbx crashes as it tidies up


def _limit_memory(size: int) -> None:
    if sys.platform != "win32":
        import resource

        with suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            if not 0 <= resource.getrlimit(resource.RLIMIT_DATA)[0] < size:
                resource.setrlimit(resource.RLIMIT_DATA, (size, size))
