"""Sporeling's Python API. What `__all__` lists is public and stays working; all else is internal.

project = plants.load("mushroom").randomised(7).set("Seed.count", 40)
plants.generate(project).export("patch.bam")
"""

from plants.base.errors import SporelingError
from plants.base.version import VERSION as __version__
from plants.kitbash.importing import add_to_kit
from plants.kitbash.importing_report import inspect
from plants.patch import Patch, generate, generate_files
from plants.project import Project, load, templates

__all__ = [
    "Patch",
    "Project",
    "SporelingError",
    "__version__",
    "add_to_kit",
    "generate",
    "generate_files",
    "inspect",
    "load",
    "templates",
]
