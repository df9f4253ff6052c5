"""The document: an immutable network of nodes. `edits` has the functions that make changed copies."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from plants.base import limits
from plants.base.errors import SporelingError, quoted, unknown
from plants.base.times_of_day import DAY
from plants.graph.expressions import word_for
from plants.graph.kinds import Node, kind_named
from plants.graph.links import update_links
from plants.graph.random_range import RandomRange
from plants.graph.settings import Setting
from plants.graph.source_copy import SourceCopy
from plants.graph.values import Value, references


@dataclass(frozen=True)
class NodeData:
    name: str  # unique in its document, also as formulas spell it
    kind: str
    salt: int  # keeps its chances apart from other nodes', and survives a rename
    values: Mapping[str, Value] = field(default_factory=dict)  # only those that differ from the default
    inputs: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # node names, by input
    ranges: Mapping[str, RandomRange] = field(default_factory=dict)  # what Randomise may redraw
    links: Mapping[str, str] = field(default_factory=dict)  # the `Node.setting` that a setting follows
    locked: frozenset[str] = frozenset()
    bypassed: bool = False
    hidden: bool = False  # see `hiding`
    controls: Mapping[str, Setting] = field(default_factory=dict)  # settings that the user added
    keys: tuple[str, ...] = ()  # the nodes by which it knows the sources of its keyed input: see `wire_keys`
    place: tuple[float, float] | None = None  # in the graph view
    group: str = ""  # the name of the frame that holds it there
    copy: SourceCopy | None = None  # of its source, if it `has_source`

    @cached_property
    def declaration(self) -> type[Node]:
        return kind_named(self.kind)

    @cached_property
    def settings(self) -> Mapping[str, Setting]:
        if self.copy is not None:
            paths = dict.fromkeys([*self.values, *self.links, *self.ranges, *sorted(self.locked)])
            overrides = {path: self.copy.setting(path) for path in paths if "." in path}
            first = {name: s for name, s in self.declaration.settings.items() if not s.group}
            return {**first, **self.copy.controls, **overrides, **self.declaration.settings}
        return {**self.declaration.settings, **self.controls} if self.controls else self.declaration.settings

    @property
    def children(self) -> tuple[str, ...]:
        return tuple(name for slot in self.declaration.inputs for name in self.inputs.get(slot.name, ()))

    def setting(self, name: str) -> Setting:
        if name in self.settings:
            return self.settings[name]
        if self.copy is not None and "." in name:
            return self.copy.setting(name)
        raise unknown(f"setting of {self.name}:", name, self.settings)

    def spelt(self, name: str) -> str:
        """A setting's own name, however it was typed. It may be a `Node.setting` of the node's source."""
        if (name := name.strip()) in self.settings or (self.copy and name in self.copy.waiting):
            return name
        if self.copy is not None and "." in name:
            return self.copy.spelt(name)
        name = name.replace("color", "colour").replace("center", "centre").replace("-", "_")
        self.setting(name)
        return name

    def overruled_by(self, name: str) -> str | None:
        """The setting, if any, whose value leaves this one without effect."""
        setting = self.setting(name)
        if setting.replaced_by and self.value(setting.replaced_by):
            return setting.replaced_by
        if setting.when is None:
            return None
        other, wanted = setting.when
        value = self.value(other)
        if self.setting(other).type == "file" and isinstance(value, str):
            value = Path(value).suffix.lower()
        return self.overruled_by(other) or (None if value in wanted else other)

    def value(self, name: str) -> Value:
        return self.values[name] if name in self.values else self.setting(name).default

    def named_value(self, name: str) -> Value:
        """The value for a formula that names this setting."""
        value = self.value(name)
        if self.copy and name not in self.values and any(references(value)):
            raise SporelingError(
                f"{self.name}.{name} is a formula in its source. Give it a value here first."
            )
        return value


@dataclass(frozen=True)
class Document:
    nodes: tuple[NodeData, ...] = ()
    output: str = ""  # the node whose result is the patch
    seed: int = 0
    title: str = ""
    description: str = ""
    category: str = ""  # its heading in the gallery of templates
    kits: tuple[Path, ...] = ()  # further kit folders
    # The built-in kits that are kept at a revision other than the newest. A file records all: see `kit_use`.
    held_kits: Mapping[str, int] = field(default_factory=dict)
    export: Mapping[str, Any] = field(default_factory=dict)  # the last export's options; "path" is a file
    triangle_limit: int = limits.TRIANGLES
    light: str = DAY  # the time of day in the viewport and in pictures
    folded: frozenset[str] = frozenset()  # the groups that the graph view shows as one box
    folder: Path | None = field(default=None, compare=False)  # where it was loaded from
    file_name: str = field(default="", compare=False)  # and under what name
    within: tuple[str, ...] = field(default=(), compare=False)  # the sources that led to it, itself last

    def __post_init__(self) -> None:
        if any(node.links for node in self.nodes):
            words = {word_for(node.name): node for node in self.nodes}
            nodes = tuple(update_links(words, node)[0] if node.links else node for node in self.nodes)
            object.__setattr__(self, "nodes", nodes)

    @cached_property
    def by_name(self) -> Mapping[str, NodeData]:
        return {node.name: node for node in self.nodes}

    @cached_property
    def by_word(self) -> Mapping[str, NodeData]:
        return {word_for(node.name): node for node in self.nodes}

    def node(self, name: str) -> NodeData:
        if name not in self.by_name:
            raise unknown("node", name, self.by_name)
        return self.by_name[name]

    def locate(self, path: str) -> tuple[NodeData, str]:
        """The node and the setting that `Node.setting` names, or `Species.Node.setting` for an override."""
        name, dot, setting = path.rpartition(".")
        if not dot:
            raise SporelingError(
                f"{quoted(path)} does not name a setting. Write NODE.SETTING, as in Seed.count."
            )
        head, node = name, self._named(name)
        while node is None and "." in head:
            head = head.rpartition(".")[0]
            if (found := self._named(head)) and found.copy:
                node, setting = found, path[len(head) + 1 :]
        node = node or self.node(name.strip())
        return node, node.spelt(setting)

    def _named(self, name: str) -> NodeData | None:
        return self.by_name.get(name) or self.by_word.get(name.strip())

    def parents(self, name: str) -> list[NodeData]:
        return [node for node in self.nodes if name in node.children]

    @property
    def roots(self) -> list[NodeData]:
        """The output, then the other nodes that feed nothing."""
        fed = {child for node in self.nodes for child in node.children}
        loose = [node for node in self.nodes if node.name not in fed and node.name != self.output]
        return [self.node(self.output), *loose] if self.output else loose

    def below(self, name: str) -> Iterator[NodeData]:
        """The node and all that feed it, each once, parents first."""
        seen, pending = set(), [name]
        while pending:
            if (current := pending.pop()) not in seen:
                seen.add(current)
                yield self.node(current)
                pending.extend(reversed(self.node(current).children))
