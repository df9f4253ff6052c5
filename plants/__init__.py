"""Sporeling's Python API. What `__all__` lists is public and stays working; all else is internal.

project = plants.load("mushroom").randomised(7).set("Seed.count", 40)
plants.generate(project).export("patch.bam")
"""

from typing import TYPE_CHECKING

from plants.base.errors import SporelingError
from plants.base.heap import separate_heaps
from plants.base.version import VERSION as __version__
from plants.batch import generate_batch
from plants.export.options import ExportOptions
from plants.kitbash.importing.report import inspect
from plants.kitbash.importing.shapes import add_to_kit
from plants.packing.pack import pack
from plants.patch import Patch, generate, generate_files
from plants.project import Project, load, templates

if TYPE_CHECKING:
    from plants.live import Live

__all__ = [
    "ExportOptions",
    "Live",
    "Patch",
    "Project",
    "SporelingError",
    "__version__",
    "add_to_kit",
    "generate",
    "generate_batch",
    "generate_files",
    "inspect",
    "load",
    "pack",
    "templates",
]

separate_heaps()


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """`Live` is a Panda3D node, and Panda3D is imported only for those who ask for it."""
        if name != "Live":
            raise AttributeError(f"module 'plants' has no attribute {name!r}")
        from plants.live import Live

        return Live
