"""Import Model."""

from pathlib import Path

from plants.base.errors import SporelingError, quoted
from plants.geometry.model import Geometry
from plants.geometry.transform import transform
from plants.graph import settings
from plants.graph.context import Context
from plants.graph.document import Document, NodeData
from plants.graph.kinds import Node, node
from plants.graph.values import Supplied
from plants.kitbash.collider_settings import ColliderSettings
from plants.readers.cache import cached_model, model_stamps
from plants.readers.detail import mesh_at
from plants.readers.materials import vertex_colours as colours
from plants.readers.model import Model, model_suffixes
from plants.readers.pivots import stand, up_axis_correction


@node("Import Model", "Meshes")
class ImportModel(ColliderSettings, Node):
    """A mesh from a glTF, GLB, OBJ, FBX, egg or bam file, with its materials, in metres and upright.

    Its bones and named empties become sockets. Meshes named like `_LOD1` are its lower levels, and those named
    like `UCX_` its collider.
    """

    gives = "mesh"

    file: str | Supplied = settings.file(model_suffixes(), "The model. It is read again when it changes.")
    meshes: tuple[str, ...] = settings.names(["*"], "Which of the file's meshes to use.")
    scale: float = settings.number(
        1, "Multiplies its size: 0.01 for a file in centimetres.", low=1e-6, soft=(0.01, 10)
    )
    up: str = settings.choice(["auto", "y", "z"], "The file's up axis, if the model comes in on its side.")
    origin: str = settings.choice(
        ["file", "base", "lowest"],
        "Keep the file's origin, or stand the model on its base, or on its lowest point. The base is the "
        "file's origin if the model was made to stand there, even with roots or leaves below.",
    )
    flex: float = settings.number(0, "How much its top bends in the wind.", low=0, high=1)
    conventions: bool = settings.toggle(
        True,
        "Recognise levels, billboards and collision meshes as engines mark them. If not, only the ending "
        "_LOD1 counts, and all else is drawn.",
    )
    vertex_colours: str = settings.choice(colours.CHOICES, colours.HELP)

    def run(self, context: Context) -> Geometry:
        if isinstance(self.file, Supplied):
            mesh, full, taken = self.file.geometry, self.file.geometry, "z"
            mesh = colours.without_colours(mesh) if self.vertex_colours == "ignore" else mesh
        elif self.file:
            model = self._read(Path(self.file), context)
            mesh, taken = mesh_at(model, context.scope.detail), model.up
            full = model.geometry() if self.origin == "base" else mesh
        else:
            context.warn("Choose a model file.")
            return Geometry()
        if self.scale != 1 or self.up not in ("auto", taken):
            matrix = up_axis_correction(taken, self.up, self.scale)
            mesh, full = transform(mesh, matrix), transform(full, matrix)
        mesh = stand(mesh, full, self.origin, self.flex) if len(mesh) else mesh
        return self.with_collider(mesh, context.scope.detail)

    def _read(self, path: Path, context: Context) -> Model:
        model = cached_model(path, context.document.triangle_limit, self.conventions, self.vertex_colours)
        for warning in model.warnings:
            context.warn(warning)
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
        return model if "*" in self.meshes else model.only(self.meshes)

    @classmethod
    def options(cls, setting: str, node: NodeData, document: Document) -> tuple[str, ...] | None:
        file = node.value("file")
        if setting != "meshes" or not isinstance(file, str) or not file:
            return None
        try:
            return tuple(cached_model(Path(file), document.triangle_limit, *_reading(node)).meshes)
        except SporelingError:
            return None

    @classmethod
    def stamps(cls, node: NodeData, document: Document) -> object:
        file = node.value("file")
        if not (isinstance(file, str) and file):
            return None
        stamps = model_stamps(Path(file), document.triangle_limit, *_reading(node))
        return stamps, _is_ground(node, document)


def ground_meshes(path: Path, document: Document) -> list[str]:
    """The `meshes` for a model that is to be a ground: nothing should grow on the cards of its foliage."""
    model = cached_model(path.absolute(), document.triangle_limit)
    return solid if 0 < len(solid := model.solid()) < len(model.levels()[0]) else ["*"]


def _left_out_cards(model: Model, ticked: tuple[str, ...]) -> list[str]:
    """Nothing, once the artist has made a choice of their own."""
    return [name for name in model.levels()[0] if name not in ticked] if {*ticked} == {*model.solid()} else []


def _reading(node: NodeData) -> tuple[bool, str]:
    return node.value("conventions"), node.value("vertex_colours")


def _is_ground(node: NodeData, document: Document) -> bool:
    return any(node.name in other.inputs.get("ground", ()) for other in document.nodes)
