"""What the areas of one project share, for as long as the project lasts."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from functools import lru_cache
from threading import RLock
from typing import TYPE_CHECKING, Any
from weakref import finalize

from plants.build import Build
from plants.geometry.model import Geometry
from plants.graph.cache import Cache
from plants.scene.material_table import is_level
from plants.scene.reuse import looks_of

if TYPE_CHECKING:
    from plants.export.job import Job
    from plants.export.packages.panda3d.runtime.foliage import Foliage
    from plants.export.panda_graph import StateFor

_KEPT_MATERIALS = 32


class Shared:
    """Hold its `lock` to build with it: a second thread then finds the first one's species."""

    def __init__(self, cache: Cache | None = None) -> None:
        self.lock, self.cache = RLock(), cache or Cache()
        self._prototypes: list[Geometry] = []
        self._nodes: dict[Hashable, dict[str, Any]] = {}
        self._textures: dict[str, Any] = {}
        self._state_for: StateFor | None = None

    def keep(self, build: Build) -> None:
        """Its prototypes are the next build's too, even if its patch has gone by then."""
        self._prototypes = [pool.prototypes for pool in build.scene.pools]

    @property
    def state_for(self) -> StateFor:
        """A texture that is made afresh would be sent to the graphics card again."""
        from plants.encoding.panda_materials import game_state

        self._state_for = self._state_for or lru_cache(_KEPT_MATERIALS)(game_state)
        return self._state_for

    def nodes(self, build: Build, options: Hashable) -> dict[str, Any]:
        """Where Panda3D's nodes for its variants are kept, by name."""
        pools = build.scene.pools
        plants = tuple(
            (pool.species, pool.prototypes.fingerprint, looks_of(pool.prototypes), pool.level_scale)
            for pool in pools
        )
        key = (options, plants)
        self._nodes = {key: self._nodes.get(key, {})}
        return self._nodes[key]

    def foliage(self, job: Job) -> Foliage:
        """The job's plants, instanced, with what they can share of earlier ones' vertices and textures."""
        from plants.export.packages.panda3d import in_memory

        kept = self.nodes(job.build, replace(job.options, area="")) if is_level(job.build.geometry) else {}
        return in_memory(job, kept, self._textures)


_by_project: dict[int, Shared] = {}


def shared_by(project: object) -> Shared:
    """It is kept beside the project and not in it, since a project is a value, to compare and to pickle."""
    new = Shared()
    if (shared := _by_project.setdefault(id(project), new)) is new:
        finalize(project, _by_project.pop, id(project))
    return shared
