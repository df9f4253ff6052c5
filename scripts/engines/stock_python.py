"""Running a program as a game's player would: in a Python that has Panda3D, and neither Sporeling nor numpy."""

import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from scripts.engines.views import display

_STOCK = ("panda3d", "direct", "simplepbr", "typing_extensions")
_START = """import runpy, sys
sys.path[:0] = sys.argv[1:3]
del sys.argv[:3]
runpy.run_path(sys.argv[0], None, "__main__")"""


def run_stock(program: Path, package: Path, *arguments: str) -> str:
    """What it printed. It can import the modules in the folder `package`. An error of Panda3D's raises."""
    with TemporaryDirectory() as folder:
        for name in _STOCK:
            spec = find_spec(name)
            assert spec and spec.origin, f"{name} is not installed."
            source = Path(spec.origin).parent if spec.submodule_search_locations else Path(spec.origin)
            Path(folder, source.name).symlink_to(source)
        python = [sys.executable, "-I", "-S", "-B", "-c", _START]
        command = [*display(), *python, folder, package, program, *arguments]
        done = subprocess.run(
            list(map(str, command)), cwd=folder, capture_output=True, text=True, check=False
        )
    said = done.stdout + done.stderr
    # A machine with no input devices is no fault of the program's.
    if done.returncode or re.search(r"(?<!:device)\(error\)|Assertion failed", said):
        raise RuntimeError(f"{program.name} failed:\n{said[:3000]}\n...\n{said[3000:][-3000:]}")
    return done.stdout
