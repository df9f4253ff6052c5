"""Nodes and their settings as plain data, for listings and for the API."""

from inspect import cleandoc
from typing import Any

from plants.graph.document import NodeData
from plants.graph.kinds import Node
from plants.graph.random_range import random_range_to_json
from plants.graph.settings import Setting
from plants.graph.values import to_json


def kind_described(kind: type[Node]) -> dict[str, Any]:
    return {
        "name": kind.kind,
        "category": kind.category,
        "help": " ".join(cleandoc(kind.__doc__ or "").split()),
        "gives": kind.gives,
        "inputs": [{**vars(entry), "accepts": list(entry.accepts)} for entry in kind.inputs],
        "settings": [_setting(key, setting) for key, setting in kind.settings.items()],
    }


def node_described(node: NodeData) -> dict[str, Any]:
    """With what is wired into each input, and each setting as it stands, controls included."""
    settings = {
        name: {
            **_setting(name, setting),
            "value": node.links.get(name) or to_json(node.value(name)),
            "range": random_range_to_json(node.ranges[name]) if name in node.ranges else None,
            "locked": name in node.locked,
        }
        for name, setting in node.settings.items()
        if not setting.hidden
    }
    inputs = {entry.name: list(node.inputs.get(entry.name, ())) for entry in node.declaration.inputs}
    return {
        "name": node.name,
        "kind": node.kind,
        "bypassed": node.bypassed,
        "inputs": inputs,
        "settings": settings,
    }


def _setting(name: str, setting: Setting) -> dict[str, Any]:
    described = {
        "name": name,
        "type": setting.type,
        "default": to_json(setting.default),
        "help": setting.help,
    }
    if setting.is_numeric or setting.type == "vector":
        described |= {
            "low": setting.low,
            "high": setting.high,
            "unit": setting.unit,
            "varies": setting.varies,
        }
    if setting.choices:
        described["choices"] = list(setting.choices)
    if setting.when:
        described["when"] = {setting.when[0]: to_json(setting.when[1])}
    if setting.replaced_by:
        described["replaced_by"] = setting.replaced_by
    return described
