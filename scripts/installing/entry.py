"""The script that is frozen."""

import os
from importlib import import_module

if __name__ == "__main__":
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # before numpy loads, as in main.py
    import_module("plants.editor.frozen").main()
