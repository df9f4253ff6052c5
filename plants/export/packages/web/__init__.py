"""The package for the web: GPU-instanced glTF, a module for three.js, and a page that shows it."""

from plants.export.package import Package
from plants.export.packages.web.models import write_models
from plants.export.packages.web.scripts import write_module, write_page


def write(package: Package) -> None:
    if package.options.colliders:
        package.job.warn("three.js has no physics, so the package for the web has no colliders.")
    write_models(package)
    write_module(package)
    write_page(package)
