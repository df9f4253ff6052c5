"""Changes to a document. Each returns a new one, or raises and leaves the old one as it was."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from typing import Any

from plants.base.errors import NodeError, SporelingError, quoted, unknown
from plants.geometry.hashing import hashed
from plants.graph import expressions, links, weights, wire_keys, wiring
from plants.graph.document import Document, NodeData
from plants.graph.kinds import kind_named
from plants.graph.parsing import check_length, parse
from plants.graph.random_range import RandomRange, parse_random_range
from plants.graph.settings import CONTROL_TYPES, LARGEST, Setting
from plants.graph.values import Expression, Value


@contextmanager
def about(node: str, setting: str) -> Iterator[None]:
    """Make errors inside the block name the node and the setting."""
    try:
        yield
    except NodeError:
        raise
    except SporelingError as error:
        raise NodeError(node, f"{setting}: {error}") from error


def update(document: Document, name: str, /, **changes: Any) -> Document:
    """With fields of one node replaced, unchecked: for such as `bypassed` and `place`."""
    changed = replace(document.node(name), **changes)
    return replace(document, nodes=tuple(changed if node.name == name else node for node in document.nodes))


def with_value(node: NodeData, setting: str, raw: Any) -> NodeData:
    declared = node.setting(setting)
    with about(node.name, setting):
        value = parse(declared, raw)
    values = {**node.values, setting: value}
    if declared.implies(value):
        del values[setting]
    followed = {key: path for key, path in node.links.items() if key != setting}
    return replace(node, values=values, links=followed, copy=node.copy and node.copy.without(setting))


def set_value(document: Document, name: str, setting: str, raw: Any) -> Document:
    """With a setting changed. `raw` may be typed text, or another setting to follow.

    A name that is not on offer is refused.
    """
    old = document.node(name)
    if path := links.link_in(raw, old.setting(setting), document.by_word):
        linked = update(
            document, name, links={**old.links, setting: path}, copy=old.copy and old.copy.without(setting)
        )
        with about(name, setting):
            links.linked_value(linked.by_word, linked.node(name), setting)
        return linked
    node = with_value(old, setting, _axes_of(document, raw) if old.setting(setting).type == "vector" else raw)
    kind = node.setting(setting).type
    if kind in ("names", "text"):
        items, before = (n.value(setting) if kind == "names" else [n.value(setting)] for n in (node, old))
        added = [item for item in items if item and "*" not in item and item not in before]
        options = node.declaration.options(setting, node, document) if added else None
        for item in added:
            if options is not None and item not in options:
                raise NodeError(name, str(unknown(re.sub("(?<=sh)es$|s$", "", setting), item, options)))
    return update(document, name, values=node.values, links=node.links, copy=node.copy)


def _axes_of(document: Document, raw: Any) -> Any:
    """A formula for each axis, if `raw` names a whole vector."""
    word, _, name = (
        raw.strip().removeprefix("=").strip().partition(".") if isinstance(raw, str) else ("",) * 3
    )
    source = document.by_word[word].settings.get(name) if word in document.by_word else None
    return [f"{word}.{name}.{axis}" for axis in "xyz"] if source and source.type == "vector" else raw


def splice_records(document: Document, name: str, setting: str, rows: slice, raw: Any) -> Document:
    """With some rows of a list of records replaced. Only the new ones are checked, however long it is."""
    node = document.node(name)
    old = node.value(setting)
    with about(name, setting):
        records = old[: rows.start] + parse(node.setting(setting), raw) + old[rows.stop :]
        check_length(records)
    others = {key: value for key, value in node.values.items() if key != setting}
    return update(document, name, values={**others, setting: records} if records else others)


def set_range(document: Document, name: str, setting: str, raw: Any) -> Document:
    """With a setting's Randomise range changed, or with None removed."""
    node = document.node(name)
    declared = node.setting(setting)
    ranges = {key: vary for key, vary in node.ranges.items() if key != setting}
    if raw is not None:
        with about(name, setting):
            ranges[setting] = parse_random_range(declared, raw)
    return update(document, name, ranges=ranges)


def set_locked(document: Document, name: str, setting: str, locked: bool) -> Document:
    node = document.node(name)
    node.setting(setting)
    return update(document, name, locked=node.locked | {setting} if locked else node.locked - {setting})


def _check_control(setting: Setting) -> None:
    if setting.type not in CONTROL_TYPES:
        raise unknown("type of control", setting.type, CONTROL_TYPES)
    if not -LARGEST <= setting.low <= setting.high <= LARGEST:
        raise SporelingError(f"it needs a low under its high, both within ±{LARGEST:,.0f}.")
    if (setting.type == "choice") != bool(setting.choices):
        raise SporelingError("a choice needs a list of choices, and no other type takes one.")
    if not all(isinstance(choice, str) and choice.strip() for choice in setting.choices):
        raise SporelingError("each of its choices must be a word.")
    for choice in setting.choices:
        if parse(setting, choice) != choice or setting.choices.count(choice) > 1:
            raise SporelingError(f"it has the choice {quoted(choice)} twice, or nearly so.")


def set_control(document: Document, name: str, control: str, setting: Setting | None) -> Document:
    """With a setting of the user's own added to a Controls node, redeclared, or with None removed."""
    node = document.node(name)
    if not node.declaration.extendable:
        raise NodeError(name, "only a Controls node takes settings of your own.")
    if expressions.word_for(control) != control or control in node.declaration.settings:
        raise NodeError(
            name, f"{quoted(control)} cannot name a control. Use letters, digits and underscores."
        )
    controls = dict(node.controls)
    controls.pop(control, None)
    if setting is not None:
        with about(name, control):
            _check_control(setting)
            controls = {**node.controls, control: replace(setting, default=parse(setting, setting.default))}
    rest = {
        field: {key: value for key, value in getattr(node, field).items() if key != control}
        for field in ("values", "ranges", "links")
    }
    return update(document, name, controls=controls, locked=node.locked - {control}, **rest)


def free_name(taken: Iterable[str], wanted: str) -> str:
    words = {expressions.word_for(name) for name in taken}
    stem = re.sub(r" \d+$", "", wanted)
    names = (wanted if number == 1 else f"{stem} {number}" for number in count(1))
    return next(name for name in names if expressions.word_for(name) not in words)


def salt_for(name: str, taken: Iterable[int] = ()) -> int:
    used = set(taken)
    return next(salt for attempt in count() if (salt := int(hashed(name, attempt)[0]) % 2**31) not in used)


def add(
    document: Document, kind: str, name: str | None = None, parent: str | None = None, slot: str | None = None
) -> Document:
    """With a new node, last in `nodes`, that has its kind's Randomise ranges.

    Under a `parent` whose input is full, it goes between the two if it can. The first node that
    gives anything becomes the output.
    """
    declaration = kind_named(kind)
    name = name if name is not None else free_name(document.by_name, kind)
    ranges = {
        key: parse_random_range(s, s.randomise) for key, s in declaration.settings.items() if s.randomise
    }
    node = NodeData(name, kind, salt_for(name, (n.salt for n in document.nodes)), ranges=ranges)
    output = document.output or ("" if declaration.gives == "nothing" else name)
    result = wiring.checked(replace(document, nodes=(*document.nodes, node), output=output))
    if parent is None:
        return result
    entry = wiring.input_named(document.node(parent), slot)
    displaced = () if entry.many else document.node(parent).inputs.get(entry.name, ())
    if displaced and declaration.inputs:
        result = connect(result, displaced[0], name)
    return connect(result, name, parent, slot)


def _wired(node: NodeData, inputs: Mapping[str, Iterable[str]]) -> NodeData:
    kept = {slot: tuple(dict.fromkeys(sources)) for slot, sources in inputs.items()}
    return replace(node, inputs={slot: sources for slot, sources in kept.items() if sources})


def follow_wires(before: Document, after: Document, heirs: Mapping[str, str] | None = None) -> Document:
    """`after`, which differs only in its wires and nodes, with its keyed inputs' keys and weights carried over.

    `heirs` names, for some new sources, the old source whose weight each is to have.
    """

    def followed(node: NodeData) -> NodeData:
        if node.name not in before.by_name or not any(entry.keyed for entry in node.declaration.inputs):
            return node
        old = before.node(node.name)
        node = wire_keys.remember(after, old, replace(old, inputs=node.inputs))
        node = weights.follow_wires(before, after, node, heirs or {})
        return old if node == old else node

    return replace(after, nodes=tuple(map(followed, after.nodes)))


def connect(
    document: Document, source: str, target: str, slot: str | None = None, index: int | None = None
) -> Document:
    """With `source` wired into `target`, at `index` among its siblings. It replaces a single input's wire."""
    wiring.check_wire(document, source, target, slot)
    node = document.node(target)
    entry = wiring.input_named(node, slot)
    sources = [name for name in node.inputs.get(entry.name, ()) if name != source and entry.many]
    sources.insert(len(sources) if index is None else index, source)
    result = update(document, target, inputs={**node.inputs, entry.name: tuple(sources)})
    # Wiring the output into a node that feeds nothing carries the network on to that node.
    if source == document.output and not document.parents(target):
        result = replace(result, output=target)
    return follow_wires(document, wiring.checked(result))


def disconnect(document: Document, source: str, target: str, slot: str | None = None) -> Document:
    """Without the wire from `source` into that input of `target`, or into any of them."""
    node = document.node(target)
    inputs = {
        key: [n for n in names if n != source or slot not in (None, key)]
        for key, names in node.inputs.items()
    }
    return follow_wires(document, update(document, target, inputs=_wired(node, inputs).inputs))


def remove(document: Document, names: Iterable[str]) -> Document:
    """Without these nodes. What fed them stays, unwired: pass `branch(...)` to remove that too."""
    gone = {document.node(name).name for name in names}
    nodes = tuple(
        _wired(node, {slot: [n for n in sources if n not in gone] for slot, sources in node.inputs.items()})
        for node in document.nodes
        if node.name not in gone
    )
    result = replace(document, nodes=nodes, output="" if document.output in gone else document.output)
    result = follow_wires(document, result)
    if result.output or not document.output:
        return result
    heirs = [node.name for node in document.below(document.output) if node.name not in gone]
    return replace(result, output=heirs[0] if heirs else "")


def subgraph(document: Document, names: Iterable[str]) -> Document:
    """Just these nodes, and the wires among them."""
    return remove(document, document.by_name.keys() - set(names))


def branch(document: Document, name: str) -> list[str]:
    """The node, and those below it that nothing outside the branch uses."""
    inside = [node.name for node in document.below(name)]
    outside = {child for node in document.nodes if node.name not in inside for child in node.children} - {
        name
    }
    shared = {node.name for child in outside for node in document.below(child) if child in inside}
    return [entry for entry in inside if entry not in shared]


def _respelled(value: Value, names: Mapping[str, str]) -> Value:
    if isinstance(value, Expression):
        text = value.text
        # In two steps, so that one new name is never taken for another old one.
        for number, old in enumerate(names):
            text = expressions.renamed(text, old, f"_renamed_{number}_")
        for number, new in enumerate(names.values()):
            text = expressions.renamed(text, f"_renamed_{number}_", new)
        return Expression(text)
    if isinstance(value, RandomRange):
        return replace(value, options=_respelled(value.options, names))
    return tuple(_respelled(item, names) for item in value) if isinstance(value, tuple) else value


def checked_node_name(text: str) -> str:
    """The `check` that makes a text setting a node's name, which then follows a rename."""
    return text.strip()


def renamed_node(node: NodeData, names: Mapping[str, str]) -> NodeData:
    """With new names for some nodes, wherever it holds them."""
    node = weights.follow_names(node, names)
    naming = [key for key, s in node.declaration.settings.items() if s.check is checked_node_name]
    node = replace(node, values={k: names.get(v, v) if k in naming else v for k, v in node.values.items()})
    return replace(
        node,
        name=names.get(node.name, node.name),
        values={key: _respelled(value, names) for key, value in node.values.items()},
        ranges={key: _respelled(vary, names) for key, vary in node.ranges.items()},
        links={key: _respelled(Expression(path), names).text for key, path in node.links.items()},
        controls={key: replace(s, default=_respelled(s.default, names)) for key, s in node.controls.items()},
        inputs={slot: tuple(names.get(n, n) for n in sources) for slot, sources in node.inputs.items()},
        keys=tuple(names.get(name, name) for name in node.keys),
    )


def rename(document: Document, old: str, new: str) -> Document:
    """With the node renamed, in wires, formulas, links and weights too."""
    names = {document.node(old).name: new.strip()}
    nodes = tuple(renamed_node(node, names) for node in document.nodes)
    return wiring.checked(replace(document, nodes=nodes, output=names.get(document.output, document.output)))


def resalted(node: NodeData, salt: int) -> NodeData:
    values = {name: value for name, value in node.values.items() if name not in node.declaration.salted}
    return replace(node, salt=salt, values=values)


def paste(document: Document, nodes: Sequence[NodeData]) -> Document:
    """With copies of `nodes`, last and in order, under free names and new salts, wired among themselves."""
    names: dict[str, str] = {}
    for node in nodes:
        names[node.name] = free_name([*document.by_name, *names.values()], node.name)
    result = list(document.nodes)
    for node in nodes:
        inputs = {slot: [n for n in sources if n in names] for slot, sources in node.inputs.items()}
        salt = salt_for(names[node.name], (other.salt for other in result))
        copy = weights.follow_names(_wired(node, inputs), {n: None for n in node.keys if n not in names})
        copy = replace(resalted(copy, salt), keys=tuple(name for name in node.keys if name in names))
        result.append(renamed_node(copy, names))
    return wiring.checked(replace(document, nodes=tuple(result)))


def duplicate(document: Document, name: str) -> Document:
    """With a copy of the node and all below it, beside the original wherever an input takes several."""
    result = paste(document, [replace(node, place=None) for node in document.below(name)])
    copy = result.nodes[len(document.nodes)].name
    for parent in document.parents(name):
        for slot, sources in parent.inputs.items():
            if name in sources and wiring.input_named(parent, slot).many:
                result = connect(result, copy, parent.name, slot, sources.index(name) + 1)
    return follow_wires(document, result, {copy: name})
