"""What Ivy and Moss share: they wrap a host, and give it back with their growth."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar, cast

import numpy as np

from plants.base.detail import COLLISION, HERO
from plants.geometry import hashing, tables
from plants.geometry.combine import merge
from plants.geometry.model import Geometry
from plants.geometry.schema import NO_COLLIDER
from plants.geometry.tables import Array
from plants.graph import settings as s
from plants.graph.context import Context
from plants.graph.elements import in_full_detail, in_scope, pool_scope
from plants.graph.kinds import Input, Node, setting_group
from plants.graph.scope import Scope
from plants.graph.varying import Varying
from plants.overgrowth.host import Host, find_host
from plants.scene.levels import same_plants

HOST = Input("host", "What it grows over: a plant, a model, a ground or a whole patch.", ("mesh",), many=True)


@setting_group
class LifeSettings:
    age: Varying = s.share(0.7, "How far it has spread. More adds to what is there.", varies=True)
    health: Varying = s.share(1, "From 0, brown and thin, to 1, thriving.", varies=True)
    season: Varying = s.share(0.5, "From 0, early spring, to 1, late autumn.", varies=True)


@setting_group
class HostSettings:
    keep_host: bool = s.toggle(True, "Off gives the growth alone, to lay over your own model.", group="Host")
    smallest: float = s.number(
        0.1, "Plants that are less than this across stay bare.", low=0, soft=(0, 2), unit="m", group="Host"
    )
    across_plants: bool = s.toggle(
        False,
        "Above a Seed, joins the patch into one mesh and grows over that. Off, each plant has its own.",
        group="Host",
    )


@dataclass(frozen=True, eq=False)
class Site:
    """What is grown over: the node's own plants, or the prototypes of one pool."""

    host: Host  # at the usual detail, which decides where things go
    shown: Geometry  # the same at this level of detail
    scope: Scope
    seeds: Array  # the node's own uint64 for each plant
    is_pool: bool

    @property
    def level(self) -> int:
        """`HERO`, 0, 1 or 2."""
        return HERO if self.scope.detail == HERO else self.scope.level


_Kind = TypeVar("_Kind", bound=Node)


def overgrow(own: _Kind, context: Context, grow: Callable[[_Kind, Site], Geometry]) -> Geometry:
    """The node's input with what `grow` makes on it, and on the prototypes in its pools."""
    settings, shown = cast(HostSettings, own), context.input()
    full = in_full_detail(context)
    if settings.across_plants:
        full, shown = context.realise(full), context.realise(shown)
    grew = []

    def covered(scope: Scope, surface: Geometry, mesh: Geometry, is_pool: bool) -> Geometry:
        kept = replace(mesh, pools=()) if settings.keep_host else Geometry()
        if scope.detail == COLLISION:
            return kept
        host = find_host(surface, len(scope), settings.smallest)
        if not len(host.mesh.faces):
            return kept
        grew.append(True)
        seeds = hashing.hashed(context.node.salt, scope.ids)
        site = Site(host, mesh, scope, seeds, is_pool)
        growth = _labelled(_above_floor(grow(in_scope(own, scope), site), host), kept, site)
        context.reserve(kept.triangle_count + growth.triangle_count)
        return merge([kept, context.own(growth)])

    usual = full.pools if same_plants(full.pools, shown.pools) else shown.pools
    pools = [
        replace(
            pool,
            prototypes=covered(pool_scope(context, number, pool), source.prototypes, pool.prototypes, True),
        )
        for number, (pool, source) in enumerate(zip(shown.pools, usual, strict=True))
    ]
    fixed = covered(context.scope, full, shown, False)
    if not grew and context.scope.detail != COLLISION:
        context.warn(_why_nothing_grew(full, settings.smallest))
    return replace(fixed, pools=tuple(pools))


def _above_floor(growth: Geometry, host: Host) -> Geometry:
    """Nothing reaches under a host that stands on its floor, or it would seem to float wherever it is stood."""
    lowest = np.minimum(host.floor, host.bounds[0][:, 2])
    positions = growth.positions.copy()
    positions[:, 2] = np.maximum(positions[:, 2], lowest[growth.plants])
    return growth.with_points(position=positions)


def _labelled(growth: Geometry, kept: Geometry, site: Site) -> Geometry:
    """With the columns that say which level it was made for, and that nothing collides with it."""
    count = len(growth.faces)
    if not count:
        return Geometry()
    if len(site.scope) == 1 and "plant" not in kept.points:
        growth = replace(growth, points=tables.without(growth.points, "plant"))
    return growth.with_faces(
        detail=np.full(count, site.level, np.int8), _collision=np.full(count, NO_COLLIDER, np.int8)
    )


def _why_nothing_grew(geometry: Geometry, smallest: float) -> str:
    if not any(len(mesh.faces) for mesh in (geometry, *(pool.prototypes for pool in geometry.pools))):
        return "it has no faces to grow on. Wire a plant, a model or a ground into its host."
    return (
        f"nothing in its host is solid and at least {smallest:g} m across, and it does not grow on leaves. "
        "Lower smallest, or give it another host."
    )
