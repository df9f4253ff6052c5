"""Import Model."""

from pathlib import Path

import numpy as np

from plants.base.errors import SporelingError, quoted
from plants.geometry.model import Geometry
from plants.geometry.seams import bendable
from plants.geometry.transform import transform
from plants.graph import settings
from plants.graph.context import Context
from plants.graph.document import Document, NodeData
from plants.graph.kinds import Node, node
from plants.graph.values import Supplied
from plants.readers.cache import cached_model, model_stamps
from plants.readers.model import Model, model_suffixes
from plants.readers.pivots import end_centre, up_axis_correction


@node("Import Model", "Meshes")
class ImportModel(Node):
    """A mesh from a glTF, GLB, OBJ, FBX, egg or bam file, with its materials, in metres and upright.

    Its bones and named empties become sockets. Meshes named `_LOD1` and `_LOD2` are its lower levels.
    """

    gives = "mesh"

    file: str | Supplied = settings.file(model_suffixes(), "The model. It is read again when it changes.")
    meshes: tuple[str, ...] = settings.names(["*"], "Which of the file's meshes to use.")
    scale: float = settings.number(
        1, "Multiplies its size: 0.01 for a file in centimetres.", low=1e-6, soft=(0.01, 10)
    )
    up: str = settings.choice(["auto", "y", "z"], "The file's up axis, if the model comes in on its side.")
    origin: str = settings.choice(
        ["file", "base"], "Keep the file's origin, or stand the model on the middle of its base."
    )
    flex: float = settings.number(0, "How much its top bends in the wind.", low=0, high=1)

    def run(self, context: Context) -> Geometry:
        if isinstance(self.file, Supplied):
            mesh, taken = self.file.geometry, "z"
        elif self.file:
            mesh, taken = self._read(Path(self.file), context)
        else:
            context.warn("Choose a model file.")
            return Geometry()
        if self.scale != 1 or self.up not in ("auto", taken):
            mesh = transform(mesh, up_axis_correction(taken, self.up, self.scale))
        if self.origin == "base" and len(mesh):
            mesh = transform(mesh, np.eye(3), -end_centre(mesh, top=False)[0])
        if self.flex and len(mesh):
            heights = mesh.positions[:, 2] - mesh.positions[:, 2].min()
            mesh = mesh.with_points(wind=np.float32(self.flex) * (heights / (heights.max() or 1)) ** 2)
        return mesh

    def _read(self, path: Path, context: Context) -> tuple[Geometry, str]:
        model = cached_model(path, context.document.triangle_limit)
        for warning in model.warnings:
            context.warn(warning)
        levels = model.levels() if "*" in self.meshes else [[n for n in self.meshes if n in model.meshes]]
        for name in self.meshes:
            if name != "*" and name not in model.meshes:
                context.warn(f"{path.name} has no mesh named {quoted(name)}. Untick it.")
        if not self.meshes:
            context.warn("No mesh is ticked.")
        elif _is_ground(context.node, context.document) and (cards := _left_out_cards(model, self.meshes)):
            context.warn(
                f"cut-outs are not ground, so it leaves out {len(cards):,} of its meshes, such as "
                f"{quoted(cards[0])}. Tick those that you want in meshes."
            )
        level = min(context.scope.detail, len(levels) - 1)
        mesh = bendable(model.geometry(levels[level]))
        if level:
            mesh = mesh.with_faces(detail=np.full(len(mesh.faces), level, np.int8))
        return mesh, model.up

    @classmethod
    def options(cls, setting: str, node: NodeData, document: Document) -> tuple[str, ...] | None:
        file = node.value("file")
        if setting != "meshes" or not isinstance(file, str) or not file:
            return None
        try:
            return tuple(cached_model(Path(file), document.triangle_limit).meshes)
        except SporelingError:
            return None

    @classmethod
    def stamps(cls, node: NodeData, document: Document) -> object:
        file = node.value("file")
        if not (isinstance(file, str) and file):
            return None
        return model_stamps(Path(file), document.triangle_limit), _is_ground(node, document)


def ground_meshes(path: Path, document: Document) -> list[str]:
    """The `meshes` for a model that is to be a ground: nothing should grow on the cards of its foliage."""
    model = cached_model(path.absolute(), document.triangle_limit)
    return solid if 0 < len(solid := model.solid()) < len(model.levels()[0]) else ["*"]


def _left_out_cards(model: Model, ticked: tuple[str, ...]) -> list[str]:
    """Nothing, once the artist has made a choice of their own."""
    return [name for name in model.levels()[0] if name not in ticked] if {*ticked} == {*model.solid()} else []


def _is_ground(node: NodeData, document: Document) -> bool:
    return any(node.name in other.inputs.get("ground", ()) for other in document.nodes)
