"""Sporeling's Python API. What `__all__` lists is public and stays working; all else is internal.

project = plants.load("mushroom").randomised(7).set("Seed.count", 40)
plants.generate(project).export("patch.bam")
"""

from plants.base.errors import SporelingError
from plants.base.version import VERSION as __version__
from plants.patch import Patch, generate
from plants.project import Project, load, templates

__all__ = ["Patch", "Project", "SporelingError", "__version__", "generate", "load", "templates"]
