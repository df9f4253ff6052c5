"""The packages for Unity, Unreal and Blender as ufbx and USD read them. All is in metres, with Z up."""

import csv
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import ufbx
from PIL import Image
from pxr import Usd, UsdGeom, UsdValidation
from scipy.spatial.transform import Rotation

from plants.geometry.tables import Array
from plants.readers.formats.fbx.elements import keep_alive


class Shape(NamedTuple):
    triangles: list[int]  # of each level
    points: Array  # of the first, or the corners of its box
    place: Array | None = None  # of a piece of scenery

    @property
    def box(self) -> Array:
        return np.array([self.points.min(axis=0), self.points.max(axis=0)])


def usd_errors(path: Path) -> list[str]:
    context = UsdValidation.ValidationContext(UsdValidation.ValidationRegistry().GetOrLoadAllValidators())
    stage = Usd.Stage.Open(str(path))
    return [error.GetErrorAsString() for error in context.Validate(stage)]


def usd_pieces(path: Path) -> dict[str, Shape]:
    """Each variant and each piece of scenery, by its name."""
    stage, found = Usd.Stage.Open(str(path)), {}
    stage.SetEditTarget(stage.GetSessionLayer())
    unit = UsdGeom.GetStageMetersPerUnit(stage)
    for kind in ("Prototypes", "Scenery"):
        holder = stage.GetDefaultPrim().GetChild(kind)
        for piece in holder.GetAllChildren() if holder else []:
            levels, meshes = piece.GetVariantSet("LOD"), []
            for level in levels.GetVariantNames() or [None]:
                if level:
                    levels.SetVariantSelection(level)
                mesh = UsdGeom.Mesh(piece.GetAllChildren()[0])
                meshes.append((mesh.GetFaceCount(), unit * np.array(mesh.GetPointsAttr().Get())))
            place = unit * np.array(UsdGeom.Xformable(piece).GetLocalTransformation())[3, :3]
            counts = [count for count, _ in meshes]
            found[piece.GetName()] = Shape(counts, meshes[0][1], place if kind == "Scenery" else None)
    return found


def whole_shape(tables: Path, pieces: Mapping[str, Shape]) -> Shape:
    """The first level of everything, from a folder of tables in Unreal's axes."""
    placed = [(each, each.points + each.place) for each in pieces.values() if each.place is not None]
    triangles, boxes = sum(each.triangles[0] for each, _ in placed), [points for _, points in placed]
    for path in tables.glob("*.csv"):
        for row in csv.DictReader(path.read_text("utf-8").splitlines()):
            x, y, z, qx, qy, qz, qw, scale = map(float, list(row.values())[4:])
            piece, turn = pieces[row["mesh"]], Rotation.from_quat([-qx, qy, -qz, qw]).as_matrix()
            boxes.append(Shape([], scale * piece.points @ turn.T + np.array([x, -y, z]) / 100).box)
            triangles += piece.triangles[0]
    return Shape([triangles], np.concatenate(boxes))


def in_ufbx(path: Path) -> dict[str, Any]:
    """As `blender_checks.measure` gives it, for a file whose nodes are all at the origin."""
    scene = keep_alive(ufbx.load_file(str(path), strict=True))
    meshes = [
        keep_alive(node.mesh)
        for node in sorted(map(keep_alive, scene.nodes), key=lambda node: node.name)
        if keep_alive(node.mesh) and not node.name.startswith("UCX_") and not node.name.endswith("_Collider")
    ]
    stored = np.array([tuple(point) for point in meshes[0].vertices]) * scene.settings.unit_meters
    right, up, front = (stored[:, axis // 2] * (-1) ** axis for axis in map(int, scene.settings.axes))
    images = [path.parent / keep_alive(texture).relative_filename for texture in scene.textures]
    return {
        "triangles": [mesh.num_triangles for mesh in meshes],
        "box": Shape([], np.column_stack([right, -front, up])).box.tolist(),
        "images": [each.is_file() and Image.open(each).width > 0 for each in images],
    }
