"""Running a reader in a process of its own.

Panda3D's loaders, ufbx and mesh decoders can crash, hang or take all the memory on a corrupt file. Apart,
that costs one message, and their global settings never touch a game that has imported us.
"""

import importlib
import subprocess
import sys
from contextlib import suppress

import numpy as np

from plants.base.child_process import ChildCrashedError, call_in_child, can_start_child
from plants.base.errors import SporelingError
from plants.readers.builder import ModelBuilder

SECONDS = 30.0  # and more for a large file
_SECONDS_PER_MEGABYTE = 3.0
_MEMORY = 2 * 2**30
_MEMORY_PER_BYTE = 60


def read_isolated(module: str, builder: ModelBuilder, data: bytes) -> None:
    """Fill in `builder` by that module's `collect(builder, data)`."""
    if not can_start_child():
        raise SporelingError(
            "this packaged game has no Python to run its loader in. "
            "Freeze it with PyInstaller, or ship the model as OBJ or uncompressed GLB."
        )
    seconds = SECONDS + _SECONDS_PER_MEGABYTE * len(data) / 2**20
    try:
        filled = call_in_child(_collect, module, builder, data, seconds=seconds)
    except subprocess.TimeoutExpired as error:
        cause = f"its loader was still at work after {seconds:.0f} s"
        raise SporelingError(f"it seems corrupt: {cause}. Export it again.") from error
    except OSError as error:
        raise SporelingError(f"its loader could not be run: {error.strerror or error}.") from error
    except ChildCrashedError as error:
        raise SporelingError("it is truncated or corrupt: its loader crashed. Export it again.") from error
    vars(builder).update(vars(filled))


def _collect(module: str, builder: ModelBuilder, data: bytes) -> ModelBuilder:
    _limit_memory(_MEMORY + _MEMORY_PER_BYTE * len(data))
    with np.errstate(all="ignore"):
        importlib.import_module(module).collect(builder, data)
    return builder


def _limit_memory(size: int) -> None:
    if sys.platform != "win32":
        import resource

        with suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            if not 0 <= resource.getrlimit(resource.RLIMIT_DATA)[0] < size:
                resource.setrlimit(resource.RLIMIT_DATA, (size, size))
