"""What a formula comes to, in words to show under its field."""

import numpy as np

from plants.base.errors import CancelledError, NodeError, SporelingError
from plants.geometry import hashing
from plants.geometry.tables import Array, Table
from plants.graph import wiring
from plants.graph.attachment import INHERITED
from plants.graph.cache import Cache
from plants.graph.context import face_table, point_table
from plants.graph.document import Document, NodeData
from plants.graph.evaluator import Evaluator
from plants.graph.recipes import Recipes
from plants.graph.scope import Scope
from plants.graph.values import Expression, Range
from plants.graph.varying import Varying
from plants.kitbash.assembly import age_in_season

from .fields import short_text

_SAMPLES = 4096  # plants, whose values come within a thousandth of a range's ends
_MOST_POINTS = 100_000  # that are measured while the window waits


def formula_result(document: Document, node: NodeData, name: str, cache: Cache) -> str:
    """Such as `= 2 m` or `= 0.5..1.5 m`. It is empty if the setting holds no formula."""
    setting, value = node.setting(name), node.value(name)
    parts = value if setting.type == "vector" else (value,)
    if not any(isinstance(part, Expression) for part in parts):
        return ""
    if setting.inherited and name not in node.values:
        return ""  # its names are those of the source's nodes
    try:
        wanted = Recipes(document).attributes_in(node, name)
        found = _values(document, node, name, wanted, cache)
    except SporelingError as error:
        cause = error.cause if isinstance(error, NodeError) else str(error)
        return f"No result: {cause.removeprefix(f'{name}: ')}"
    if found is None:
        return f"Varies with {', '.join(f'@{attribute}' for attribute in sorted(wanted))}"
    return f"= {', '.join(map(_span, found.reshape(len(found), -1).T))} {setting.unit}".strip()


def _span(values: Array) -> str:
    low, high = float(values.min()), float(values.max())
    if low == high:
        return short_text(low + 0.0)
    digits = 2 - int(np.ceil(np.log10(high - low)))  # the samples cannot vouch for more
    return short_text(Range(round(low, max(digits, 0)) + 0.0, round(high, max(digits, 0)) + 0.0))


def _values(
    document: Document, node: NodeData, name: str, wanted: frozenset[str], cache: Cache
) -> Array | None:
    """None if it reads attributes that only building the plants would give."""
    scope = Scope.of(hashing.hashed("sample", np.arange(_SAMPLES)))
    table: Table = {"plant": np.arange(_SAMPLES)}
    if wanted and node.declaration.per_element:
        return _over_input(document, node, name, cache)
    if wanted and node.declaration.uses_kit:
        table = {**table, **_from_parent(document, node, scope), **_among_siblings(document, node, scope)}
        if name not in INHERITED:
            table = {**table, **_own(document, node, scope, table)}
    return Varying(document, node, name, scope).over(table) if wanted <= table.keys() else None


def _among_siblings(document: Document, node: NodeData, scope: Scope) -> Table:
    along, side = (hashing.uniform(label, scope.ids) for label in ("along", "side"))
    alone = node.value("count") == 1
    return {} if alone else {"along": along, "side": np.where(side < 0.5, -1.0, 1.0)}


def _from_parent(document: Document, node: NodeData, scope: Scope) -> Table:
    hosts = wiring.hosts(document, node.name)
    if not hosts:
        return {name: np.full(len(scope), value) for name, value in INHERITED.items()}
    if not (host := hosts[0]).declaration.uses_kit:
        return {}
    table = {**_from_parent(document, host, scope), **_among_siblings(document, host, scope)}
    return _own(document, host, scope, {**table, "plant": np.arange(len(scope))})


def _own(document: Document, node: NodeData, scope: Scope, table: Table) -> Table:
    """A Part's age, health and season, as far as the table has what they are worked out from."""
    recipes = Recipes(document)
    known = [name for name in INHERITED if recipes.attributes_in(node, name) <= table.keys()]
    own = {name: Varying(document, node, name, scope).over(table) for name in known}
    if {"age", "season"} <= own.keys() and not wiring.hosts(document, node.name):
        own["age"] = age_in_season(own["age"], own["season"])
    return own


def _over_input(document: Document, node: NodeData, name: str, cache: Cache) -> Array | None:
    """Over the points or faces that feed a node, if they have been built by themselves already."""

    def refuse_to_build(_name: str, _share: float) -> None:
        raise CancelledError

    sources = node.inputs.get(node.declaration.inputs[0].name, ()) if node.declaration.inputs else ()
    if len(sources) != 1:
        return None
    try:
        geometry = Evaluator(document, cache, refuse_to_build).evaluate(sources[0]).geometry
    except CancelledError:
        return None
    if not 0 < len(geometry) <= _MOST_POINTS:
        return None
    formula = Varying(document, node, name, Scope.root(document.seed))
    try:
        return formula.over(point_table(geometry))
    except SporelingError:
        if not len(geometry.faces):
            raise
        return formula.over(face_table(geometry))
