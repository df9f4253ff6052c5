"""A baked mesh as the records of an FBX geometry."""

from collections.abc import Iterator

import numpy as np

from plants.encoding.axes import Axes
from plants.encoding.columns import wind_sets
from plants.encoding.fbx.records import Packed, Record, fields, packed, record
from plants.geometry.colour import to_srgb
from plants.geometry.model import Geometry
from plants.geometry.tables import Array, Table

FIRST_UV = "UVMap"
_WIND_UVS = ("wind", "wind_plant", "wind_limb")


def used_materials(mesh: Geometry) -> list[int]:
    """The numbers of those in its slots, in order."""
    return np.unique(mesh.face_materials).tolist() if mesh.materials else []


def geometry_records(mesh: Geometry, axes: Axes) -> list[Record]:
    """Its triangles go in the order of their slots, since Unity numbers submeshes as it meets them."""
    slots = np.unique(mesh.face_materials, return_inverse=True)[1]
    order = np.argsort(slots, kind="stable")
    triangles = mesh.triangles[order].astype(np.int32)
    elements = list(_elements(mesh.points, packed(triangles), axes))
    if "normal" in mesh.points:  # Unreal warns of a mesh without smoothing groups
        elements.append(_element("Smoothing", "ByPolygon", "Direct", Smoothing=packed(np.ones_like(order))))
    if mesh.materials:
        mapping, numbers = ("ByPolygon", slots[order]) if slots.any() else ("AllSame", slots[:1])
        elements.append(_element("Material", mapping, "IndexToDirect", Materials=packed(numbers)))
    triangles[:, 2] = ~triangles[:, 2]  # which marks a polygon's last corner
    records = fields(
        Vertices=packed(axes.places(mesh.positions)),
        PolygonVertexIndex=packed(triangles),
        GeometryVersion=124,
    )
    layers: list[list[Record]] = []
    for place, (kind, children) in enumerate(elements):
        number = sum(other == kind for other, _ in elements[:place])
        records.append(record(kind, number, children=children))
        layers += [fields(Version=100)] * (number == len(layers))
        layers[number].append(record("LayerElement", children=fields(Type=kind, TypedIndex=number)))
    return records + [record("Layer", number, children=layer) for number, layer in enumerate(layers)]


def _elements(points: Table, corners: Packed, axes: Axes) -> Iterator[tuple[str, list[Record]]]:
    directions: dict[str, Array] = {}
    if "normal" in points:
        directions["Normal"] = points["normal"]
        if "tangent" in points:
            tangents, signs = points["tangent"][:, :3], points["tangent"][:, 3:]
            directions |= {"Binormal": np.cross(points["normal"], tangents) * signs, "Tangent": tangents}
    for kind, column in directions.items():
        name = "" if kind == "Normal" else FIRST_UV
        yield _element(kind, "ByVertice", "Direct", name, **{f"{kind}s": packed(axes.directions(column))})
    indexed = ("ByPolygonVertex", "IndexToDirect")
    if "colour" in points:
        colours = np.insert(to_srgb(points["colour"].clip(0, 1)).astype(np.float32), 3, 1, axis=1)
        yield _element("Color", *indexed, "tint", Colors=packed(colours), ColorIndex=corners)
    if "uv" in points:
        for name, uv in zip((FIRST_UV, *_WIND_UVS), (points["uv"], *wind_sets(points)), strict=False):
            yield _element("UV", *indexed, name, UV=packed(uv), UVIndex=corners)


def _element(
    kind: str, mapping: str, reference: str, name: str = "", **arrays: Packed
) -> tuple[str, list[Record]]:
    about = fields(
        Version=102 if kind == "Smoothing" else 101,
        Name=name,
        MappingInformationType=mapping,
        ReferenceInformationType=reference,
    )
    return f"LayerElement{kind}", about + fields(**arrays)
