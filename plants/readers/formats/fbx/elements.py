"""Holding ufbx's elements safely."""

import ctypes
from typing import Any


def keep_alive(element: Any) -> Any:
    """ufbx 0.0.5 hands out nodes, meshes and the like with too few references, and would free them in use."""
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(element))
    return element
