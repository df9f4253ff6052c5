"""A setting that follows another of its type, such as `Cap.colour = Controls.accent`. Numbers use formulas.

A linked setting holds a copy of its source's value, which every new document brings up to date. So whatever reads
a setting needs to know nothing of links, and one whose source has gone keeps its last value.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from plants.base.errors import SporelingError, quoted, unknown
from plants.graph.expressions import word_for
from plants.graph.parsing import parse
from plants.graph.settings import Setting
from plants.graph.values import Value

if TYPE_CHECKING:
    from plants.graph.document import NodeData

_PATH = re.compile(r"([^\W\d][\w ]*)\.([^\W\d]\w*)")
# Types whose own values never look like `Node.setting`, and those whose values may.
_PLAIN = ("colour", "choice", "toggle", "points")
_WORDY = ("text", "file", "names")


def can_follow(setting: Setting, source: Setting) -> bool:
    if setting.type == "choice":
        return source.type == "choice" and set(source.choices) <= set(setting.choices)
    is_alike = source.type == setting.type or (setting.type, source.type) == ("text", "choice")
    return is_alike and setting.type in (*_PLAIN, *_WORDY)


def link_in(raw: Any, setting: Setting, nodes: Mapping[str, NodeData]) -> str | None:
    """The `Node.setting` that typed text stands for, if it is a link. `nodes` are by their words in formulas."""
    text = raw.strip() if isinstance(raw, str) else ""
    match = _PATH.fullmatch(text.removeprefix("=").strip())
    if match is None or setting.type not in (*_PLAIN, *_WORDY) or text in setting.choices:
        return None
    word, name = word_for(match[1].strip()), match[2]
    if word in nodes and name not in nodes[word].settings:
        name = name.replace("color", "colour").replace("center", "centre")
    exists = word in nodes and name in nodes[word].settings
    return f"{word}.{name}" if exists or setting.type in _PLAIN or text.startswith("=") else None


def source_of(nodes: Mapping[str, NodeData], node: NodeData, name: str) -> tuple[NodeData, str]:
    """The setting at the end of a setting's links, which may be itself."""
    trail = [f"{word_for(node.name)}.{name}"]
    while name in node.links:
        setting, path = node.setting(name), node.links[name]
        if path in trail:
            raise SporelingError(f"links make a cycle: {' > '.join([*trail, path])}.")
        trail.append(path)
        word, _, name = path.partition(".")
        if word not in nodes:
            raise unknown("node", word, nodes)
        node = nodes[word]
        if not can_follow(setting, source := node.setting(name)):
            extra = [choice for choice in source.choices if choice not in setting.choices]
            if setting.type == source.type == "choice":
                raise SporelingError(f"{path} can be {quoted(extra[0])}, which this cannot.")
            raise SporelingError(f"{path} holds {_holds(source)}, and this holds {_holds(setting)}.")
    return node, name


def _holds(setting: Setting) -> str:
    words = {
        "integer": "a number",
        "text": "text",
        "points": "points",
        "names": "names",
        "records": "records",
    }
    return words.get(setting.type, f"a {setting.type}")


def linked_value(nodes: Mapping[str, NodeData], node: NodeData, name: str) -> Value:
    source, key = source_of(nodes, node, name)
    value = source.value(key)
    return value if value == node.value(name) else parse(node.setting(name), value)


def update_links(nodes: Mapping[str, NodeData], node: NodeData) -> tuple[NodeData, list[str]]:
    """The node with its sources' values, and a warning for each link that leads nowhere."""
    values, warnings = dict(node.values), []
    for name, path in node.links.items():
        try:
            values[name] = linked_value(nodes, node, name)
        except SporelingError as error:
            warnings.append(f"{name} keeps its last value, because it cannot follow {path}. {error}")
        else:
            if node.setting(name).implies(values[name]):
                del values[name]
    return node if values == node.values else replace(node, values=values), warnings
