"""Prefabs that hold copies of other prefabs: a block's plants, and the whole package."""

import json
from collections.abc import Sequence
from typing import BinaryIO

import numpy as np

from plants.encoding.axes import UNITY
from plants.export.fbx_package import literal, poses
from plants.export.package import Group
from plants.export.packages.unity.assets import Assets
from plants.export.packages.unity.prefabs import ROOT_OBJECT, ROOT_TRANSFORM, game_object
from plants.export.packages.unity.text import HEADER, document, local
from plants.export.squares import Square
from plants.export.text import write_rows
from plants.geometry import hashing
from plants.geometry.tables import Array

_PREFAB = 100100000  # the id of any prefab as a whole
_POSE = [
    f"m_Local{part}.{axis}" for part, axes in (("Position", "xyz"), ("Rotation", "xyzw")) for axis in axes
]
# Words that stand for a row's fields until the text is a template.
_COPY, _TRANSFORM, _NAME = "COPY", "TRANSFORM", "NAME"


def write_block(assets: Assets, group: Group, block: Square, variants: Sequence[str]) -> str:
    """Each plant is named after its variant and its id. `variants` are their prefabs' paths. Returns its own."""
    with assets.package.open(path := f"placements/{group.name}_{block.label}.prefab") as stream:
        _write_root(stream, group.node, _ids(block.plants["id"]))
        for number, plants in block.by_variant():
            name = f"{group.variants[number].piece.name}_{{2}}"
            columns = [plants["id"], *poses(plants, UNITY).T]
            _write_copies(stream, assets, variants[number], name, _ids(plants["id"]), columns)
    assets.describe(path, "PrefabImporter", {})
    return path


def write_whole(assets: Assets, name: str, parts: Sequence[tuple[str, str, Sequence[float]]]) -> None:
    """Each part is a name, a prefab's path, and where that stands."""
    ids = np.array([_ids(path) for _, path, _ in parts], np.int64).reshape(-1, 1)
    with assets.package.open(whole := f"{name}.prefab") as stream:
        _write_root(stream, name, ids[:, 0])
        for (label, path, origin), own in zip(parts, ids, strict=True):
            pose = np.array([[*UNITY.places(np.array(origin)), 0, 0, 0, 1, 1]])
            _write_copies(stream, assets, path, literal(label), own, [own, *pose.T])
    assets.describe(whole, "PrefabImporter", {})


def _ids(keys: Array | str) -> Array:
    """For copies. They follow the plant, so that what a scene overrides stays with it after an edit."""
    return np.asarray(hashing.hashed("prefab", keys) >> np.uint64(2) | np.uint64(2**62)).astype(np.int64)


def _write_root(stream: BinaryIO, name: str, copies: Array) -> None:
    root = HEADER + game_object(ROOT_OBJECT, name)
    stream.write((root.removesuffix(" []\n") + "\n" if len(copies) else root).encode())
    write_rows(stream, "  - {{fileID: {0}}}\n", [copies ^ ROOT_TRANSFORM])


def _write_copies(
    stream: BinaryIO, assets: Assets, source: str, name: str, copies: Array, columns: Sequence[Array]
) -> None:
    """`name` is a template. `columns` are a number for that, and then a pose."""
    scale = [(f"m_LocalScale.{axis}", 10) for axis in "xyz"]
    fields = {f"FIELD{column}_": f"{{{column}:.6f}}" for column in range(3, 11)}
    changes = [
        (ROOT_TRANSFORM, path, f"FIELD{column}_")
        for path, column in [*zip(_POSE, range(3, 10), strict=True), *scale]
    ]
    overrides = [
        {
            "target": assets.reference(source, target),
            "propertyPath": path,
            "value": value,
            "objectReference": local(0),
        }
        for target, path, value in [(ROOT_OBJECT, "m_Name", _NAME), *changes]
    ]
    copy = {
        "serializedVersion": 2,
        "m_Modification": {"m_TransformParent": local(ROOT_TRANSFORM), "m_Modifications": overrides},
        "m_SourcePrefab": assets.reference(source, _PREFAB),
    }
    link = {
        "m_CorrespondingSourceObject": assets.reference(source, ROOT_TRANSFORM),
        "m_PrefabInstance": local(_COPY),
    }
    template = literal(
        document("PrefabInstance", _COPY, copy) + document("Transform", _TRANSFORM, link, True)
    )
    fields |= {_COPY: "{0}", _TRANSFORM: "{1}", _NAME: json.dumps(name, ensure_ascii=False)}
    for word, field in fields.items():
        template = template.replace(word, field)
    # Unity gives an object of a nested prefab the exclusive or of the two ids.
    write_rows(stream, template, [copies, copies ^ ROOT_TRANSFORM, *columns])
