"""FBX as ufbx reads it, and USD as a composed stage has it. Triangles are (n, 3, 3), in metres with Z up."""

import numpy as np
import ufbx
from pxr import Usd, UsdGeom, UsdValidation

import plants
from plants.readers.formats.fbx.elements import keep_alive
from tests.export.read_back import TO_Z_UP, farthest

WEDGE = "v 0 0 0\nv 1.5 0 0\nv 0 .9 0\nv .2 .1 .6\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"


def wedges(folder, seed="Seed", count=6):
    """Turned, tilted and scaled copies of a shape that is unlike its image in any mirror."""
    (folder / "wedge.obj").write_text(WEDGE)
    project = plants.Project().add("Import Model", "Wedge", file=folder / "wedge.obj")
    settings = {"count": count, "radius": 9, "variants": 2, "tilt": "10..40", "scale": "0.7..1.4"}
    return project.add("Seed", seed, **settings).connect("Wedge", seed)


def apart(these, those):
    """How far two sets of triangles differ in their middles and in the way that they face."""
    assert len(these) == len(those) > 0
    rows = (
        np.hstack([each.mean(axis=1), np.cross(each[:, 1] - each[:, 0], each[:, 2] - each[:, 0])])
        for each in (these, those)
    )
    return farthest(*rows)


def rows(values):
    return np.array([tuple(value) for value in values])


class Fbx:
    def __init__(self, path):
        self.scene = keep_alive(ufbx.load_file(str(path), strict=True))
        self.nodes = {node.name: node for node in map(keep_alive, self.scene.nodes) if not node.is_root}
        self.tops = [name for name, node in self.nodes.items() if node.node_depth == 1]
        self.unit, self.axes = self.scene.settings.unit_meters, tuple(map(int, self.scene.settings.axes))

    def children(self, name):
        return [keep_alive(child).name for child in self.nodes[name].children]

    def mesh(self, name):
        return keep_alive(self.nodes[name].mesh)

    def stored(self, name):
        """A mesh's triangles in the file's own axes and units."""
        mesh = self.mesh(name)
        return rows(mesh.vertices)[list(mesh.vertex_indices)].reshape(-1, 3, 3)

    def triangles(self, wanted=lambda name: True):
        found = []
        for name, node in self.nodes.items():
            if wanted(name) and self.mesh(name):
                matrix = rows(node.geometry_to_world)
                found.append(self.stored(name) @ matrix[:3] + matrix[3])
        upright = np.zeros((3, 3))
        for row, axis in enumerate(self.axes):
            upright[row, axis // 2] = -1 if axis % 2 else 1
        return np.concatenate(found) @ (TO_Z_UP @ upright).T * self.unit

    def images(self):
        return {keep_alive(texture).relative_filename for texture in self.scene.textures}


def valid_stage(path):
    stage = Usd.Stage.Open(str(path))
    context = UsdValidation.ValidationContext(UsdValidation.ValidationRegistry().GetOrLoadAllValidators())
    assert [error.GetErrorAsString() for error in context.Validate(stage)] == []
    return stage


def instancers(stage):
    return [UsdGeom.PointInstancer(prim) for prim in stage.Traverse() if prim.IsA(UsdGeom.PointInstancer)]


def usd_triangles(stage, purpose="default"):
    found = np.concatenate([*_under(stage.GetDefaultPrim(), purpose)])
    upright = TO_Z_UP if UsdGeom.GetStageUpAxis(stage) == "Y" else np.eye(3)
    return found @ upright.T * UsdGeom.GetStageMetersPerUnit(stage)


def _under(prim, purpose):
    found, now = [], Usd.TimeCode.Default()
    if mesh := UsdGeom.Mesh(prim):
        points, corners = np.array(mesh.GetPointsAttr().Get()), mesh.GetFaceVertexIndicesAttr().Get()
        found = [points[np.array(corners)].reshape(-1, 3, 3)] * (mesh.ComputePurpose() == purpose)
    elif instancer := UsdGeom.PointInstancer(prim):
        shapes = [
            [*_under(prim.GetStage().GetPrimAtPath(path), purpose)]
            for path in instancer.GetPrototypesRel().GetTargets()
        ]
        poses = np.array(instancer.ComputeInstanceTransformsAtTime(now, now))
        for number, pose in zip(instancer.GetProtoIndicesAttr().Get(), poses, strict=True):
            found += [shape @ pose[:3, :3] + pose[3, :3] for shape in shapes[number]]
    else:
        children = prim.GetAllChildren()
        found = [each for child in children if child.GetTypeName() for each in _under(child, purpose)]
    own = np.array(UsdGeom.Xformable(prim).GetLocalTransformation()) if UsdGeom.Xformable(prim) else np.eye(4)
    return [each @ own[:3, :3] + own[3, :3] for each in found]
