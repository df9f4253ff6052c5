"""Ivy on a host: from its settings to its stems and leaves."""

import numpy as np

from plants.geometry import tables
from plants.geometry.combine import merge
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.graph.context import Context
from plants.overgrowth import rooting
from plants.overgrowth.host import Host
from plants.overgrowth.ivy_leaves import mesh_leaves, place_leaves
from plants.overgrowth.ivy_looks import IvyLooks
from plants.overgrowth.ivy_settings import IvySettings
from plants.overgrowth.ivy_stems import mesh_stems
from plants.overgrowth.supports import Supports
from plants.overgrowth.tips import STEP, Habit
from plants.overgrowth.vines import grow_vines, measure_vines
from plants.overgrowth.wrapping import Site

_LENGTHS = (0.3, 10.0)  # metres: the shortest and the longest that an old vine is, at a reach of 1
_ON_GROUND = 3.5  # and with nothing to climb
_RADII = (0.02, 0.085)  # metres: of a tip's ball, on the smallest and the largest hosts
_COVER = 0.62  # nodes for each square step of a host, which at the usual branching leaves some of it showing
_FULL_SIZE = 3.0  # square metres: the least host on which leaves are as large as is asked


def grow_ivy(
    ivy: IvySettings, site: Site, context: Context, looks: IvyLooks, roots: Geometry | None
) -> Geometry:
    """`roots` are the artist's own points, if any."""
    host = site.host
    height, length = _measure(host)
    radii = (0.034 * length**0.5).clip(*_RADII)
    steps = STEP * radii
    supports = Supports(host, radii)
    if roots is None:
        counts = ivy.vines.per_plant()
        context.reserve(float(counts.sum()) * 24)
        found = rooting.find_roots(supports, counts, ivy.from_top.per_plant(), height, site.seeds)
    else:
        found = rooting.given_roots(supports, roots, site.seeds)
    if not tables.rows(found):
        return Geometry()
    lifetime = np.maximum(length * ivy.reach.per_plant() / steps, 1e-9)
    most = ivy.most_stem.per_plant() / steps
    habit = Habit(
        np.ceil(lifetime * (0.1 + 0.9 * ivy.age.per_plant())),
        lifetime,
        most,
        np.minimum(most, _COVER * (2 * ivy.branching.per_plant()) ** 1.5 * host.area / steps**2),
        height,
        *(setting.per_plant() for setting in (ivy.branching, ivy.wander, ivy.climb, ivy.hang, ivy.creep)),
    )

    def report(share: float, count: int) -> None:
        context.progress(share)
        context.reserve(2 * count)

    nodes = grow_vines(supports, found, habit, report)
    nodes |= measure_vines(nodes)
    lengths = ivy.leaf_size.per_plant() * (host.area / _FULL_SIZE).clip(0.02, 1) ** 0.33
    leaves = place_leaves(ivy, nodes, steps, lengths, site.level)
    context.reserve(tables.rows(leaves) * looks.cards[0].triangle_count)
    stems = mesh_stems(nodes, steps, ivy.thickness.per_plant(), site.level).with_material(looks.stem)
    return merge([stems, mesh_leaves(leaves, looks)])


def _measure(host: Host) -> tuple[Array, Array]:
    """Each plant's height, and the metres that take a vine up it and some way down the far side."""
    low, high = host.bounds
    size = (high - low).max(axis=1)
    is_prop = ~host.mesh.face_data["ground"]
    heights = host.mesh.positions[host.mesh.triangles[is_prop], 2]
    top, bottom = np.full(host.count, -np.inf), np.full(host.count, np.inf)
    np.maximum.at(top, host.plants[is_prop], heights.max(axis=1, initial=-np.inf))
    np.minimum.at(bottom, host.plants[is_prop], heights.min(axis=1, initial=np.inf))
    height = (top - np.maximum(bottom, host.floor)).clip(0)
    length = np.where(
        np.isfinite(top), 2.0 * height + 0.25 * np.minimum(size, 3), np.minimum(0.7 * size, _ON_GROUND)
    )
    return height, length.clip(*_LENGTHS)
