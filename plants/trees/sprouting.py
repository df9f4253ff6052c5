"""Where stems and twigs set out from: the ground, a drawn path, or the stems of the level before."""

from collections.abc import Callable

import numpy as np

from plants.base.errors import SporelingError
from plants.geometry import hashing, tables, vectors
from plants.geometry.model import Geometry
from plants.geometry.tables import Array, Table
from plants.graph.attachment import INHERITED
from plants.graph.context import Context
from plants.kitbash.arranging import spawn_elements
from plants.modelling import lines
from plants.trees import ageing
from plants.trees.profiles import width_at
from plants.trees.settings import BranchSettings, SproutSettings
from plants.trees.stems import Stems

_FLAT = ("alternate", "pinnate", "one-sided")  # these keep to their parent's own left and right
_LEAST_TRIANGLES = 4  # that a stem or a twig comes to


def sprout(
    settings: SproutSettings, context: Context, parent: Stems, starts: Callable[[Table], Array] | None = None
) -> dict[str, Array]:
    """A row for each bud on the parent, with its `seat`, its `position` and the unit `out` and `axis` there.

    `starts` multiplies the `start` setting.
    """
    passed = {name: parent[name] for name in ("id", "plant", "length", "size", "bulge", "vigour", *INHERITED)}
    passed["parent"] = np.arange(len(parent))
    wanted = settings.count.over(passed)
    counts = np.floor(wanted * parent["size"] ** 0.7 + hashing.uniform("count", parent["id"]))
    counts = np.where(parent["is_stub"], 0, counts.clip(np.minimum(wanted, 1), wanted)).astype(np.intp)
    context.reserve(float(counts.sum()) * _LEAST_TRIANGLES)
    salt, jitter = context.node.salt, settings.jitter.over(passed)
    buds = spawn_elements(passed, counts, salt, settings.arrangement, settings.whorl, jitter)
    # One alone is at the end, and the last is always there, so that no parent ends bare.
    buds["along"] = np.where(buds["index"] == buds["count"] - 1, 1, buds["along"])
    start = settings.start.over(buds) * (starts(buds) if starts else 1)
    buds["seat"] = (start + (settings.end.over(buds) - start) * buds["along"]) * parent["reach"][
        buds["parent"]
    ]
    buds = tables.take(tables.without(buds, "flatten"), buds["seat"] >= parent.begin[buds["parent"]])
    rows, azimuth = buds["parent"], buds["azimuth"]
    if settings.arrangement not in _FLAT:
        azimuth = azimuth + (hashing.uniform(salt, parent["id"]) * 2 * np.pi)[rows]
    x, y, z = parent.axes(rows, buds["seat"])
    turn = azimuth.astype(np.float32)[:, None]
    position, sway = parent.at(rows, buds["seat"], "centre", "sway")
    return buds | {"position": position, "sway": sway, "axis": z, "out": x * np.sin(turn) - y * np.cos(turn)}


def tipped(buds: Table, degrees: Array) -> Array:
    """(n, 3) unit directions, so far out from their parents' axes."""
    angle = np.radians(degrees).astype(np.float32)[:, None]
    return np.asarray(buds["axis"] * np.cos(angle) + buds["out"] * np.sin(angle))


def limb_starts(branch: BranchSettings, context: Context, parent: Stems, on_trunk: bool) -> dict[str, Array]:
    """A row for each stem that leaves the parent, before any fork."""

    def lower_when_young(buds: Table) -> Array:
        return ageing.factor("start", {**buds, "ageing": branch.ageing.over(buds)})

    buds = _with_life(branch, sprout(branch, context, parent, lower_when_young if on_trunk else None))
    degrees = branch.angle.over(buds) + branch.end_angle.over(buds) * buds["along"]
    width, ids = width_at(branch.profile, buds["along"]), buds["id"]
    length = buds["length"] * parent["reach"][buds["parent"]] * branch.length.over(buds) * width
    return buds | {
        "direction": tipped(buds, degrees * ageing.factor("angle", buds)),
        "length": np.maximum(length * ageing.factor("length", buds), 1e-5),
        # A sapling has as many limbs as a grown tree, but little on them.
        "size": buds["size"]
        * width
        * (parent["scale"][buds["parent"]].clip(0, 1) ** 0.75 if on_trunk else 1),
        "bulge": buds["bulge"] * (not on_trunk) + hashing.signed("bulge", ids) * (1 if on_trunk else 0.45),
        "vigour": _vigour(buds["vigour"], ids, on_trunk),
    }


def _vigour(parents: Array, ids: Array, on_trunk: bool) -> Array:
    """Whole limbs die, and more often the small branches on them."""
    own = hashing.uniform("vigour", ids) ** (0.45 if on_trunk else 0.7)
    return np.asarray(np.minimum(parents, own))


def _with_life(branch: BranchSettings, table: dict[str, Array]) -> dict[str, Array]:
    table = table | {name: getattr(branch, name).over(table) for name in INHERITED}
    return table | {"ageing": branch.ageing.over(table)}


def tree_table(branch: BranchSettings, context: Context) -> dict[str, Array]:
    """A row for each tree of the scope."""
    count, sites = len(context.scope), context.scope.sites
    trees = {name: sites.get(name, np.full(count, value)) for name, value in INHERITED.items()}
    trees = _with_life(branch, trees | {"id": context.scope.ids, "plant": np.arange(count)})
    young = branch.young_scale.over(trees)
    trees["scale"] = young + (1 - young) * ageing.grown(trees["age"])
    trees["height"] = branch.height.over(trees) * trees["scale"]
    return trees


def trunk_starts(branch: BranchSettings, context: Context, trees: Table) -> dict[str, Array]:
    """A row for each trunk. Those that follow a path have its (n, segments, 3) `steps`."""
    paths = _paths(context, branch.segments)
    counts = branch.trunks.over(trees)
    if paths is not None:
        counts = np.bincount(paths.plants[paths.lines.firsts], minlength=len(counts))
    context.reserve(float(counts.sum()) * _LEAST_TRIANGLES * branch.segments)
    trunks = spawn_elements(trees, counts, context.node.salt, "spiral", 1, np.ones(len(counts)))
    count, ids = len(trunks["id"]), trunks["id"]
    bearing = trunks["azimuth"] + (hashing.uniform("bearing", trees["id"]) * 2 * np.pi)[trunks["plant"]]
    out = np.column_stack([np.cos(bearing), np.sin(bearing), np.zeros(count)])
    # Trunks that share a foot lean apart, and the later ones are smaller.
    later = np.sqrt(trunks["index"] / trunks["count"])
    lean = branch.lean.over(trunks) + (trunks["count"] > 1) * (4 + 14 * later)
    length = trunks["height"] * (1 - 0.3 * later * hashing.uniform("lesser", ids))
    trunks |= {"out": out, "axis": np.broadcast_to([0.0, 0.0, 1.0], out.shape)}
    trunks |= {"direction": tipped(trunks, lean), "length": length, "position": np.zeros((count, 3))}
    if paths is not None:
        order = np.argsort(paths.plants[paths.lines.firsts], kind="stable")
        points = paths.positions[paths.lines.indices].reshape(count, -1, 3)[order]
        steps = np.diff(points, axis=1)
        length = vectors.lengths(steps).sum(axis=1)
        trunks |= {"steps": steps, "direction": vectors.unit(steps[:, 0]), "position": points[:, 0]}
    # A palm is as thick when short as when tall, and an oak is not.
    stout = trunks["scale"] ** (trunks["ageing"] - 1) * ageing.factor("girth", trunks)
    radius = length * branch.girth.over(trunks) * stout / trunks["count"] ** 0.3
    if paths is None:
        trunks["position"] = out * (radius * (trunks["count"] > 1) * (0.5 + later))[:, None]
    zeros = np.zeros(count)
    return tables.without(trunks, "flatten", "height") | {
        "length": length,
        "girth": radius,
        "parent": trunks["plant"],
        "seat": zeros,
        "size": zeros + 1,
        "bulge": zeros,
        "vigour": zeros + 1,
        "sway": np.zeros((count, 2)),
    }


def _paths(context: Context, segments: int) -> Geometry | None:
    """The lines of the `path` input, each in so many steps."""
    if not context.sources("path"):
        return None
    drawn = context.input("path", context.scope.at_detail(0))
    drawn = lines.drop_zero_segments(Geometry(drawn.points, lines=drawn.lines))
    if len(np.unique(drawn.plants[drawn.lines.firsts])) < len(context.scope):
        raise SporelingError("its path input has no line to follow. Wire in a Curve with two points or more.")
    return lines.resample(drawn, np.full(len(drawn.lines), segments))
