"""Species."""

from dataclasses import replace

from plants.geometry.model import Geometry
from plants.graph import settings as s
from plants.graph.context import Context
from plants.graph.document import Document, NodeData
from plants.graph.kinds import Node, node, setting_group
from plants.kitbash.collider_settings import ColliderSettings
from plants.species.evaluation import source_key, source_plants


@setting_group
class SourceSettings:
    source: str = s.source("A template's name, a project or a model file. It follows a file as that changes.")
    roll: int = s.integer(
        0,
        "0 is the source as saved, and any other its roll of that number.",
        low=0,
        high=2**31 - 1,
        soft=(0, 50),
    )


@node("Species", "Plants")
class Species(SourceSettings, ColliderSettings, Node):
    """The plant of another project, template or model, to scatter here. Edit the source, and this follows.

    The source's Controls are settings of this node, and so is any `Node.setting` of it that you override.
    """

    gives = "mesh"
    batch = True
    individual = True
    has_source = True

    def run(self, context: Context) -> Geometry:
        return self.with_collider(source_plants(context, self.roll), context.scope.detail)

    @classmethod
    def options(cls, setting: str, node: NodeData, document: Document) -> tuple[str, ...] | None:
        if setting in cls.settings or node.copy is None or node.copy.document is None:
            return None
        inner, name = node.copy.locate(setting)
        prefix = setting.removesuffix(name)
        own = {
            key.removeprefix(prefix): value for key, value in node.values.items() if key.startswith(prefix)
        }
        values = {**inner.values, **{key: value for key, value in own.items() if key in inner.settings}}
        return inner.declaration.options(name, replace(inner, values=values), node.copy.document)

    @classmethod
    def stamps(cls, node: NodeData, document: Document) -> object:
        return source_key(node, document)
