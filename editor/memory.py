"""Returning freed memory to the system."""

import ctypes
import sys


def give_back() -> None:
    """With glibc, software GL leaves megabytes of holes in the heap at each refined picture, for ever."""
    if sys.platform == "linux" and hasattr(library := ctypes.CDLL(None), "malloc_trim"):
        library.malloc_trim(0)
