"""Panda3D's package: .bam files, placements, and a module that draws them. See docs/panda3d.md."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from panda3d import core

from plants.export.job import Job
from plants.export.package import Package
from plants.export.packages.panda3d import sources
from plants.export.packages.panda3d.contents import Contents
from plants.export.packages.panda3d.runtime.foliage import Foliage


def write(package: Package) -> None:
    def keep(path: str, make: Callable[[], Any], _key: str | None) -> object:
        package.job.build.report("Writing", 0.5)
        package.write(path, _encoded(made := make()))
        return made

    package.write_json("foliage.json", Contents(package, keep).description())
    for path, text in sources.programs().items():
        package.write(path, text)


def in_memory(job: Job, kept: dict[str, Any], textures: dict[str, Any]) -> Foliage:
    """The same with no files, at the package's origin.

    Variants that are `kept` from an earlier area are shared with it. So are `textures`, for as long as one is in use.
    """
    package = Package(job, Path("patch"), next(reversed(job.options.last_levels), None))
    files: dict[str, Any] = {}

    def keep(path: str, make: Callable[[], Any], key: str | None) -> object:
        if key is None:
            files[path] = make()
        elif path.startswith("textures/"):
            files[path] = textures[key] = textures[key] if key in textures else make()
        else:
            files[path] = kept[key] = kept[key] if key in kept else make()
        return files[path]

    foliage = Foliage(Contents(package, keep).description(), files.__getitem__)
    foliage.set_pos(*package.origin)
    for key in [key for key, texture in textures.items() if texture.get_ref_count() == 1]:
        del textures[key]
    return foliage


def _encoded(thing: Any) -> bytes:
    if isinstance(thing, bytes):
        return thing
    if not isinstance(thing, core.Texture):
        return bytes(thing.encode_to_bam_stream())
    # Unlike a PNG, a .txo keeps its sampler, and the mips in which a cut-out keeps its cover.
    stream = core.StringStream()
    thing.write_txo(stream)
    return zlib.compress(stream.data, 1)
