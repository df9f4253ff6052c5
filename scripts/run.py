"""Runs Sporeling from a clone, setting it up first if need be: `python scripts/run.py [ARGS]`."""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parent.parent)
    from scripts.environment import ROOT, hand_over, prepare

    hand_over(prepare(testing=False), ROOT / "main.py", *sys.argv[1:])
