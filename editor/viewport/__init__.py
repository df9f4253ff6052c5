"""The 3D view and its tools."""

from .view import SceneView
from .viewport import Viewport

__all__ = ["SceneView", "Viewport"]
