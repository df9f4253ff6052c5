"""Declaring a kind of node: a frozen dataclass of settings, its inputs, and one `run`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from inspect import get_annotations
from typing import TYPE_CHECKING, ClassVar, Literal, TypeAlias, TypeVar, dataclass_transform

from plants.base.errors import unknown
from plants.geometry.heightfield import Heightfield
from plants.geometry.model import Geometry
from plants.graph.parsing import parse
from plants.graph.settings import Setting

if TYPE_CHECKING:
    from plants.graph.context import Context
    from plants.graph.document import Document, NodeData

Data: TypeAlias = Literal["points", "lines", "mesh"]
ANY: tuple[Data, ...] = ("points", "lines", "mesh")


@dataclass(frozen=True)
class Input:
    name: str
    help: str
    accepts: tuple[Data, ...] = ANY
    many: bool = False
    keyed: bool = False  # whether its sources compete by their salts: see `wire_keys`
    is_guide: bool = False  # whether its sources are only measured, and so are no part of the result


class Node:
    """The base of every kind. An instance holds one node's resolved settings; its docstring is the help."""

    kind: ClassVar[str]
    category: ClassVar[str]
    settings: ClassVar[Mapping[str, Setting]]

    # The first input is where the tree puts children, and what passes through when the node is bypassed.
    inputs: ClassVar[tuple[Input, ...]] = ()
    gives: ClassVar[Data | Literal["same", "nothing"]] = "same"
    # True if `run` handles all plants at once, which overlap at the origin, and keeps their `plant`
    # column. If not, the evaluator runs the node plant by plant whenever the plants differ.
    batch: ClassVar[bool] = False
    # For a batch node: True if a range in a setting that cannot vary is drawn once for all plants.
    # If not, such a range makes the evaluator run it plant by plant.
    draws_once: ClassVar[bool] = False
    # True if it draws on chance even when its settings are fixed, so that each plant differs.
    individual: ClassVar[bool] = False
    # True if `run` copes with pools in its inputs. If not, it gets them as ordinary faces.
    keeps_pools: ClassVar[bool] = False
    # True if it builds on each point, edge or face of its input, so that more of them would give another shape.
    counts_elements: ClassVar[bool] = False
    # True if it works its settings out for each point or face. Then the same holds if they draw on chance.
    per_element: ClassVar[bool] = False
    # True if the user may add settings to it.
    extendable: ClassVar[bool] = False

    # What it is to other nodes, to edits and to the editor. Ask these, and never compare a kind's name.
    # It grows on a parent's attachment, and offers one to the children in its first input.
    grows: ClassVar[bool] = False
    # It places the plants in its first input, and has hand edits, strokes, a layout and a ground.
    scatters: ClassVar[bool] = False
    # It scatters by density, over the level that is above it.
    is_layer: ClassVar[bool] = False
    # It is a level: it gives the layers in its first input a ground, paths and clearings.
    holds_layers: ClassVar[bool] = False
    # It only passes on some or all of its first input, unchanged.
    routes: ClassVar[bool] = False
    # It works on an assembled plant as a whole, and counts as that plant's top.
    shapes_plant: ClassVar[bool] = False
    # It grows over its input, and needs to know which way is up. So a new one wraps a plant, and never a limb.
    overgrows: ClassVar[bool] = False
    # It puts its input somewhere else, so that the input's own coordinates are not the scene's.
    relocates: ClassVar[bool] = False
    # It makes a new mesh or a picture of its first input, so it must not be given that input's hidden faces.
    remakes: ClassVar[bool] = False
    # What it gives is meant as a ground.
    is_terrain: ClassVar[bool] = False
    # It takes its shapes from a kit, by the settings `kit`, `part` and `shapes`.
    uses_kit: ClassVar[bool] = False
    # It keeps each plant within its `triangles` setting, so a budget can be met by lowering that.
    has_budget: ClassVar[bool] = False
    # It grows a level of a tree's stems, and has `cuts`. A tree's first also takes a `path` and a `crown`.
    is_wood: ClassVar[bool] = False
    # It hangs the twig in its first input on a tree's stems.
    hangs_twigs: ClassVar[bool] = False
    # The settings that name things by its salt. A copy has another salt, so it goes without them.
    salted: ClassVar[tuple[str, ...]] = ()
    # It evaluates the project that its `source` names, and inherits settings from it: see `sources`.
    has_source: ClassVar[bool] = False
    # It also reads the maps that lie beside its `image`.
    reads_side_maps: ClassVar[bool] = False

    def run(self, context: Context) -> Geometry:
        raise NotImplementedError

    def heightfields(self, below: Sequence[Heightfield]) -> Sequence[Heightfield]:
        """For a terrain, or a node that relocates those `below`: what it gives, as heights, if it can say."""
        return ()

    @classmethod
    def attaches(cls, node: NodeData) -> bool:
        """Whether it takes its parent's attachment just now. If not, it is carried to the parent's tips."""
        return cls.grows

    @classmethod
    def hides_own(cls) -> bool:
        """Whether hiding it spares what it grows on or carries. Its `run` then calls `Context.own`."""
        return cls.overgrows or (cls.grows and not cls.hangs_twigs)

    @classmethod
    def idle_settings(cls, node: NodeData, document: Document) -> Mapping[str, str]:
        """Those that have no effect as the node is wired just now, each with words for why: "on a trunk"."""
        return {}

    @classmethod
    def options(cls, setting: str, node: NodeData, document: Document) -> tuple[str, ...] | None:
        """What a `names` or `text` setting can hold just now, or None if it can hold anything."""
        return None

    @classmethod
    def stamps(cls, node: NodeData, document: Document) -> object:
        """A value that changes when files that the node reads do, beyond those in `file` settings."""
        return None


KINDS: dict[str, type[Node]] = {}
_Kind = TypeVar("_Kind", bound=type[Node])
_Group = TypeVar("_Group")


@dataclass_transform(frozen_default=True)
def setting_group(cls: type[_Group]) -> type[_Group]:
    """Declare settings that several kinds of node can share, by listing the group among their bases."""
    return dataclass(frozen=True)(cls)


def _setting_names(cls: type) -> list[str]:
    """In the order of the inspector: each base's from left to right, then the class's own."""
    return [*(name for base in cls.__bases__ for name in _setting_names(base)), *get_annotations(cls)]


@dataclass_transform(frozen_default=True)
def declared(cls: _Kind) -> _Kind:
    """Declare a kind of node, without offering it to projects."""
    found = {f.name: f.metadata["setting"] for f in fields(setting_group(cls))}  # type: ignore[arg-type]
    ordered = {name: found[name] for name in _setting_names(cls) if name in found}
    cls.settings = {name: replace(s, default=parse(s, s.default)) for name, s in ordered.items()}
    return cls


@dataclass_transform(frozen_default=True)
def node(kind: str, category: str) -> Callable[[_Kind], _Kind]:
    """Declare and register a kind of node."""

    def register(cls: _Kind) -> _Kind:
        cls.kind, cls.category = kind, category
        KINDS[kind] = declared(cls)
        return cls

    return register


def kind_named(name: str) -> type[Node]:
    if name not in KINDS:
        raise unknown("kind of node", name, sorted(KINDS))
    return KINDS[name]
