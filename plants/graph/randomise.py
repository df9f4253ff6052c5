"""Randomise: redrawing settings within their ranges."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from plants.base.errors import SporelingError, quoted
from plants.geometry import hashing
from plants.geometry.colour import from_hex, to_hex
from plants.graph.document import Document, NodeData
from plants.graph.parsing import parse
from plants.graph.settings import Setting
from plants.graph.values import Range, Value

LARGEST_SEED = 2**63 - 1


def checked_seed(seed: object) -> int:
    if isinstance(seed, bool) or not isinstance(seed, int | np.integer) or not 0 <= seed <= LARGEST_SEED:
        raise SporelingError(f"The seed must be a whole number from 0 to {LARGEST_SEED}, not {quoted(seed)}.")
    return int(seed)


def randomised(
    document: Document, seed: int, only: Collection[str] | None = None, amount: float = 1.0
) -> Document:
    """With every unlocked setting that has a range redrawn, and `seed` as the project's seed.

    With `only`, just those nodes are redrawn and the project keeps its seed. An `amount` under 1 stays
    that much nearer to the present values.
    """
    seed = checked_seed(seed)
    chosen = document.by_name if only is None else {document.node(name).name for name in only}
    nodes = tuple(_redrawn(node, seed, amount) if node.name in chosen else node for node in document.nodes)
    return replace(document, nodes=nodes, seed=seed if only is None else document.seed)


def _redrawn(node: NodeData, seed: int, amount: float) -> NodeData:
    values = dict(node.values)
    for name, vary in node.ranges.items():
        if name not in node.locked and name not in node.links:
            setting, own = node.setting(name), f"{node.salt} {name}"
            value = vary.draw(setting, seed, own)
            if amount < 1:
                leap = hashing.uniform(seed, "leap", vary.link or own)[0] < amount
                value = _blend(setting, node.value(name), value, amount, leap)
                value = parse(setting, value)
            values[name] = value
    return replace(
        node, values={name: value for name, value in values.items() if not node.setting(name).implies(value)}
    )


def _blend(setting: Setting, old: Value, new: Value, amount: float, leap: bool) -> Value:
    """Numbers and colours move part of the way. Whatever cannot be mixed changes only on a `leap`."""
    if setting.type == "colour":
        return to_hex(np.add(np.multiply(from_hex(old), 1 - amount), np.multiply(from_hex(new), amount)))
    if setting.type == "vector":
        axis = replace(setting, type="number")
        return tuple(_blend(axis, a, b, amount, leap) for a, b in zip(old, new, strict=True))
    if not (setting.is_numeric and all(isinstance(value, int | float | Range) for value in (old, new))):
        return new if leap else old
    start, end = (np.array([v.low, v.high] if isinstance(v, Range) else [v, v]) for v in (old, new))
    mixed = [
        round(x) if setting.type == "integer" else float(f"{x:.4g}") for x in start + (end - start) * amount
    ]
    return np.clip(mixed, setting.low, setting.high).tolist()
