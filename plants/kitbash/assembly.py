"""Placing a Part's elements: how many, where, of which shape, and at what size."""

import numpy as np

from plants.geometry import hashing, tables, vectors
from plants.geometry.tables import Array, Table
from plants.graph.attachment import INHERITED
from plants.graph.context import Context
from plants.kitbash import arranging, posing
from plants.kitbash.choices import Choice
from plants.kitbash.parent import Parent
from plants.kitbash.part_settings import PartSettings
from plants.kitbash.placed_part import PlacedPart
from plants.kitbash.shape import Shape
from plants.kitbash.sizing import size_table

# The share of many elements that full `thinning` leaves out, at each level of detail. No collider is left out.
_THINNED = (0.0, 0.3, 0.55, 0.0)


def place_elements(
    part: PartSettings, context: Context, choice: Choice, parent: Parent | None
) -> PlacedPart | None:
    """The Part's elements on every plant of the scope; None if there are none."""
    usual = next(iter(choice.shapes.values())).part
    where = "socket" if parent is None else usual.on if part.on == "auto" else part.on
    anchors = _parent_anchors(part, context, parent, where, usual.socket)
    counts = part.count.over(anchors)
    triangles = np.mean([max(shape.mesh.triangle_count, 8) for shape in choice.shapes.values()])
    context.reserve(float(counts.sum()) * triangles)
    table = arranging.spawn_elements(
        anchors, counts, context.node.salt, part.arrangement, part.whorl, part.jitter.over(anchors)
    )
    table |= {name: getattr(part, name).over(table) for name in INHERITED}
    kept = 1 - part.thinning * _THINNED[min(max(context.scope.detail, 0), len(_THINNED) - 1)]
    table["cover"] = np.where(table["count"] > 2, 1 / kept, 1)
    table = tables.take(
        table, _are_present(part, table, parent is None) & (table["rank"] * table["cover"] < 1)
    )
    if not tables.rows(table):
        return None
    shapes, numbers = choice.pick(table)
    # A network may give nothing at some age.
    table = tables.take(
        table | {"shape": numbers}, np.array([len(s.mesh.faces) > 0 for s in shapes])[numbers]
    )
    if not tables.rows(table):
        return None
    table["azimuth"] = table["azimuth"] + np.radians(part.turn.over(table))
    table = _position_elements(part, table, parent, where)
    young = 1 - vectors.smoothstep(-0.15, 0.7, table["age"])
    young = young / (1 - vectors.smoothstep(-0.15, 0.7, 0.0))
    sizes = _sizes(part, table, young, shapes, where == "socket" and parent is not None)
    table["flex"] = part.flex.over(table)
    return PlacedPart(table, shapes, sizes, _pose(part, table, young, sizes["length"]))


def _parent_anchors(
    part: PartSettings, context: Context, parent: Parent | None, where: str, usual_socket: str
) -> Table:
    """A row for each plant, each of the parent's elements, or each of their sockets."""
    if parent is None:
        count, sites = len(context.scope), context.scope.sites
        return {
            **{name: sites.get(name, np.full(count, value)) for name, value in INHERITED.items()},
            **{name: np.zeros(count) for name in ("height", "distance", "radius", "wind")},
            "id": context.scope.ids,
            "plant": np.arange(count),
            "scale": np.ones(count),
            "position": np.zeros((count, 3)),
            "rotation": np.broadcast_to(np.eye(3), (count, 3, 3)),
        }
    passed = {name: parent.elements[name] for name in ("id", "plant", "scale", *INHERITED)}
    if where != "socket":
        passed |= {"length": parent.elements["length"]} if "length" in parent.elements else {}
        return {**passed, "parent": np.arange(tables.rows(passed))}
    sockets = parent.sockets(part.socket, usual_socket)
    if len(np.unique(sockets["parent"])) < tables.rows(passed):
        context.warn(
            f"some of its parent's shapes have no socket {part.socket or 'for it'}, so it is left off those. "
            f"Their sockets: {', '.join(parent.socket_names) or 'none'}."
        )
    anchors = {**tables.take(passed, sockets["parent"]), **tables.without(sockets, "name", "number")}
    return {**anchors, "id": hashing.hashed(anchors["id"], sockets["number"])}


def age_in_season(age: Array, season: Array) -> Array:
    """Plants are younger early in the season and older late in it."""
    return np.asarray((age + (season - 0.5) * 0.4).clip(0, 1))


def _are_present(part: PartSettings, table: dict[str, Array], is_root: bool) -> Array:
    if is_root:
        table["age"] = age_in_season(table["age"], table["season"])  # which its children inherit
    fallen = part.sheds.over(table) * vectors.smoothstep(0.6, 1, table["season"])
    in_age = (table["age"] >= part.from_age.over(table)) & (table["age"] <= part.until_age.over(table))
    return np.asarray(
        in_age & (hashing.uniform("chance", table["id"]) < part.chance.over(table) * (1 - fallen))
    )


def _position_elements(
    part: PartSettings, table: dict[str, Array], parent: Parent | None, where: str
) -> dict[str, Array]:
    if parent is None or where == "socket":
        table = arranging.on_sockets(table, part.spread.over(table) * table["scale"], part.arrangement)
        slide = part.slide.over(table) * (
            parent.sides.lengths(table["parent"]) if parent else table["scale"] * 0.1
        )
        table["position"] = table["position"] + table["rotation"][:, :, 2] * slide[:, None]
        return {**table, "seat": table["distance"] + slide}
    start, end, along = part.start.over(table), part.end.over(table), table["along"]
    along = along + part.crowding.over(table) * along * (1 - along)
    if where == "side":
        table = arranging.on_side(parent, table, start + (end - start) * along)
    else:
        # Even by area, and with none on the very middle unless it is alone.
        along = np.where(table["count"] > 1, (along * (table["count"] - 1) + 0.5) / table["count"], 0)
        table = arranging.on_surface(parent, where, table, np.sqrt(start**2 + (end**2 - start**2) * along))
    return {**table, "seat": table["distance"]}


def _sizes(
    part: PartSettings, table: dict[str, Array], young: Array, shapes: list[Shape], jointed: bool
) -> Table:
    """The elements' sizes. It also sets their `scale`, `width` and `height` in the table."""

    def grown(name: str) -> Array:
        return np.asarray(
            getattr(part, name).over(table) * (1 + (getattr(part, f"young_{name}").over(table) - 1) * young)
        )

    along = table["along"]
    scale = table["scale"] * grown("scale") * (1 + (part.end_scale.over(table) - 1) * along)
    scale = scale * (1 + (part.middle_scale.over(table) - 1) * 4 * along * (1 - along))
    width, height = scale * grown("width") * table["cover"] ** 0.8, scale * grown("height")
    alone = (table["count"] == 1) & jointed
    sick = 1 - table["health"]
    wanted = {
        "id": table["id"],
        "width": width,
        "height": height,
        "joint": table.get("radius", 0) * alone,
        "room": table["seat"] * alone * (table.get("radius", 0) > 0),
        "closed": part.button.over(table) * vectors.smoothstep(0.55, 0.02, table["age"]),
        "opened": part.upturn.over(table) * vectors.smoothstep(0.45, 1.05, table["age"]),
        "waves": part.waves.over(table) * (1 - 0.8 * young) * (1 + sick),
        "lobes": part.lobes.over(table),
    }
    table |= {"scale": scale, "width": width, "height": height}
    return size_table(np.array([shape.measures for shape in shapes])[table["shape"]], wanted)


def _pose(part: PartSettings, table: Table, young: Array, length: Array) -> posing.Pose:
    angle = (
        part.angle.over(table)
        + part.end_angle.over(table) * table["along"]
        + part.young_angle.over(table) * young
    )
    roll = np.radians(part.roll.over(table)) + table["flatten"]
    rotation = table["rotation"]
    for axis, radians in (((1, 0, 0), np.radians(angle)), ((0, 0, 1), roll)):
        if radians.any():
            rotation = rotation @ vectors.about(axis, radians)
    rotation = posing.lit(rotation, part.upright.over(table), part.face_light.over(table))
    droop = np.radians(part.droop.over(table) + part.wilt.over(table) * (1 - table["health"]))
    bend = posing.bends(rotation, droop, np.radians(part.curl.over(table)))
    return posing.Pose(table["position"], rotation, bend, length, part.stiffness.over(table))
