"""The command line. Each file here adds its commands to `program`."""

import atexit
import gc
import os
import sys
from importlib import import_module
from pkgutil import iter_modules

from plants.cli.program import OpenEditor, program

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")


def main(open_editor: OpenEditor) -> None:
    """Run the process's command line, and exit."""
    # Nothing here gains from threaded matrix products, and each such thread spins and reserves memory.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.argv[1:2] == ["generate"]:
        # Collecting among the libraries' own objects, as they load and at exit, is a quarter of a short run.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        # A name in another script must not stop the output on a console that cannot show it.
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    program.main(prog_name="sporeling", obj=open_editor)
