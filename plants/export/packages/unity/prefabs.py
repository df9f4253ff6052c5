"""One piece's prefab, with its LOD Group or its renderer on the root, where Unity's terrain looks for them."""

import math
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from plants.encoding.axes import UNITY
from plants.encoding.fbx.meshes import used_materials
from plants.export.fbx_pieces import level_names, unity_collider
from plants.export.model import Piece
from plants.export.package import Group
from plants.export.packages.unity.assets import Assets
from plants.export.packages.unity.colliders import mesh_collider, plain_colliders
from plants.export.packages.unity.materials import MATERIAL
from plants.export.packages.unity.text import HEADER, Component, Inline, document, local, vector
from plants.geometry.model import Geometry

ROOT_OBJECT, ROOT_TRANSFORM = 100, 101  # an object's components have the ids that follow its own
_MESH, _FIRST_MESH = 43, 4300000  # a class, and an id
_VIEW = 2 * math.tan(math.radians(30))  # the height that Unity's default camera sees, at a distance of 1
_MOST_COMPONENTS = 98  # besides a transform, before the ids of the next object


def write_prefab(
    assets: Assets, piece: Piece, model: str, materials: Sequence[str], group: Group | None
) -> str:
    """`model` is the path of its .fbx, and `materials` those of the package's. Returns its own path.

    Scenery has no `group`. A variant that collides also gets a twin that a terrain can take.
    """
    usual_scale = group.usual_scale if group else 1.0
    levels = dict(zip(level_names(piece), (level() for level in piece.levels), strict=True))
    solid = piece.collider() if piece.collider else Geometry()
    meshes = {
        name: mesh for name, mesh in (levels | {unity_collider(piece.name): solid}).items() if len(mesh.faces)
    }
    ids = {name: _FIRST_MESH + 2 * number for number, name in enumerate(meshes)}
    used = sorted({number for mesh in levels.values() for number in used_materials(mesh)})
    assets.describe(model, "ModelImporter", _import_settings(assets, ids, [materials[n] for n in used]))

    def drawing(name: str) -> list[Component]:
        worn = [assets.reference(materials[number], MATERIAL) for number in used_materials(levels[name])]
        return [
            ("MeshFilter", {"m_Mesh": assets.reference(model, ids[name]) if name in ids else local(0)}),
            (
                "MeshRenderer",
                {"m_Enabled": 1, "m_CastShadows": 1, "m_ReceiveShadows": 1, "m_Materials": worn},
            ),
        ]

    children: dict[int, str] = {}
    finest, ends = next(iter(levels.values())), _ends(piece)
    if len(levels) == 1:
        own = drawing(piece.name)
        if piece.draw_distance and len(finest.faces):
            own.append(_lod_group(finest, ends, [ROOT_OBJECT + 3], usual_scale))
    else:
        children = {ROOT_OBJECT * number: name for number, name in enumerate(list(levels)[: len(ends)], 2)}
        own = [_lod_group(finest, ends, [first + 3 for first in children], usual_scale)]

    def write(folder: str, colliders: Sequence[Component]) -> str:
        parts = [game_object(ROOT_OBJECT, piece.name, [*own, *colliders], [first + 1 for first in children])]
        parts += [game_object(first, name, drawing(name)) for first, name in children.items()]
        assets.package.write(path := f"{folder}/{piece.name}.prefab", HEADER + "".join(parts))
        assets.describe(path, "PrefabImporter", {})
        return path

    if not len(solid.faces):
        return write("prefabs", [])
    if group:
        write("terrain_trees", plain_colliders(solid)[: _MOST_COMPONENTS - len(own)])
    shape = assets.reference(model, ids[unity_collider(piece.name)])
    return write("prefabs", [mesh_collider(solid, piece.convex, shape)])


def game_object(
    first: int, name: str, components: Sequence[Component] = (), children: Sequence[int] = ()
) -> str:
    """With no `components` besides its transform, the text ends with its list of children."""
    transform = {
        "m_LocalRotation": Inline(x=0, y=0, z=0, w=1),
        "m_LocalPosition": Inline(x=0, y=0, z=0),
        "m_LocalScale": Inline(x=1, y=1, z=1),
        "m_Father": local(0 if first == ROOT_OBJECT else ROOT_TRANSFORM),
        "m_Children": [*map(local, children)],
    }
    numbered = list(enumerate([("Transform", transform), *components], first + 1))
    body = {
        "serializedVersion": 6,
        "m_Component": [{"component": local(number)} for number, _ in numbered],
        "m_Layer": 0,
        "m_Name": name,
        "m_TagString": "Untagged",
        "m_IsActive": 1,
    }
    others = (
        document(kind, number, {"m_GameObject": local(first), **own}) for number, (kind, own) in numbered
    )
    return document("GameObject", first, body) + "".join(others)


def _ends(piece: Piece) -> list[float]:
    """The distance at which each level ends, for those that start within the draw distance."""
    last = piece.draw_distance or math.inf
    return [*(switch for switch in piece.switches if switch < last), last]


def _lod_group(finest: Geometry, ends: Sequence[float], renderers: Sequence[int], scale: float) -> Component:
    """Unity switches by the share of the screen's height that a plant covers."""
    low, high = finest.positions.min(axis=0), finest.positions.max(axis=0)
    size, centre = float((high - low).max()), vector(UNITY.places((low + high) / 2))
    heights = np.minimum(size * scale / _VIEW / np.array(ends), 0.99 - 0.01 * np.arange(len(ends)))
    levels = [
        {
            "screenRelativeHeight": height,
            "fadeTransitionWidth": 0,
            "renderers": [{"renderer": local(renderer)}],
        }
        for height, renderer in zip(heights.tolist(), renderers, strict=True)
    ]
    return "LODGroup", {
        "serializedVersion": 2,
        "m_LocalReferencePoint": centre,
        "m_Size": size,
        "m_FadeMode": 0,
        "m_LODs": levels,
        "m_Enabled": 1,
    }


def _import_settings(assets: Assets, meshes: Mapping[str, int], materials: Sequence[str]) -> dict[str, Any]:
    """They fix each mesh's id, which Unity would otherwise choose, and swap the file's materials for ours."""
    kind = {"type": "UnityEngine:Material", "assembly": "UnityEngine.CoreModule"}
    return {
        "serializedVersion": 19300,
        "internalIDToNameTable": [
            {"first": {_MESH: number}, "second": name} for name, number in meshes.items()
        ],
        "externalObjects": [
            {"first": kind | {"name": PurePosixPath(path).stem}, "second": assets.reference(path, MATERIAL)}
            for path in materials
        ],
        "materials": {"materialImportMode": 1, "materialLocation": 1},
        "meshes": {
            "globalScale": 1,
            "importVisibility": 1,
            "generateSecondaryUV": 0,
            "useFileUnits": 1,
            "useFileScale": 1,
        },
        "tangentSpace": {"normalImportMode": 0, "tangentImportMode": 3},
        "importAnimation": 0,
        "animationType": 0,
    }
