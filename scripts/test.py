"""Runs the tests, setting the clone up first if need be: `python scripts/test.py [PYTEST ARGS]`."""

import os
import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parent.parent)
    from scripts.environment import ROOT, hand_over, prepare

    os.chdir(ROOT)
    # Many tests start a Python of their own, and each would compile the whole program again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    hand_over(prepare(testing=True), "-m", "pytest", "--numprocesses=auto", "--maxprocesses=4", *sys.argv[1:])
