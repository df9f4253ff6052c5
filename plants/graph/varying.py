"""A numeric setting worked out for each plant or element."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from plants.base import limits
from plants.base.errors import NodeError, SporelingError, unknown
from plants.geometry import hashing, schema, tables
from plants.geometry.tables import Array, Table
from plants.graph import expressions
from plants.graph.document import Document, NodeData
from plants.graph.edits import about
from plants.graph.scope import Scope
from plants.graph.values import Expression, Range, Value

_AXES = {"x": 0, "y": 1, "z": 2, "height": 2}


def element_ids(table: Table, scope: Scope) -> Array:
    """A uint64 for each row that does not depend on which other plants are in the batch."""
    if "id" in table and table["id"].dtype == np.uint64:
        return table["id"]
    plants = _plants(table)
    return hashing.hashed(scope.ids[plants], tables.rank_within(plants))


def _plants(table: Table) -> Array:
    return table["plant"] if "plant" in table else np.zeros(tables.rows(table), np.int32)


@dataclass(frozen=True)
class Varying:
    """Results are float64 (int64 for an integer setting), held within the setting's limits."""

    document: Document
    node: NodeData
    name: str
    scope: Scope

    @property
    def stored(self) -> Value:
        """The number, range or formula as it was typed."""
        return self.node.value(self.name)

    def per_plant(self) -> Array:
        """One value for each plant of the scope."""
        return self.over({**self.scope.sites, "plant": np.arange(len(self.scope))})

    def over(self, table: Table) -> Array:
        """One value for each row, whose columns are the formula's attributes.

        Its own `low..high` and `rand()` are drawn for each row. Those of a setting that the formula
        names are drawn for each plant, so that every part of a plant agrees on `Controls.age`.
        """
        stored = self.stored
        is_fixed = all(
            isinstance(part, int | float) for part in (stored if isinstance(stored, tuple) else [stored])
        )
        values = np.array([stored]) if is_fixed else self._values(table, {}, ())
        whole = self.node.setting(self.name).type == "integer"
        result = np.empty((tables.rows(table), *values.shape[1:]), np.int64 if whole else np.float64)
        result[:] = values
        return result

    def _values(self, table: Table, known: dict[tuple[str, str], Array], trail: tuple[str, ...]) -> Array:
        """Like `over`, but a value that all rows share stays one row long."""
        setting, label = self.node.setting(self.name), f"{self.node.name}.{self.name}"
        if label in trail:
            raise NodeError(self.node.name, f"formulas make a cycle: {' > '.join([*trail, label])}.")
        if len(trail) > limits.NESTING:
            raise NodeError(self.node.name, f"formulas refer to each other over {limits.NESTING} deep.")
        parts = self.stored if setting.type == "vector" else (self.stored,)
        columns = []
        for axis, part in enumerate(parts):
            rows = _Rows(self, table, f"{self.node.salt} {self.name} {axis}", known, (*trail, label))
            if isinstance(part, Expression):
                with about(self.node.name, self.name):
                    column = expressions.parse(part.text).evaluate(rows)
            elif isinstance(part, Range) and setting.type == "integer":
                column = part.low + np.floor(rows.random(0) * (part.high - part.low + 1))
            elif isinstance(part, Range):
                column = part.low + rows.random(0) * (part.high - part.low)
            else:
                column = np.array([part], float)
            columns.append(
                np.clip(np.rint(column) if setting.type == "integer" else column, setting.low, setting.high)
            )
        return np.column_stack(np.broadcast_arrays(*columns)) if setting.type == "vector" else columns[0]


@dataclass(frozen=True)
class _Rows:
    """What one formula can see."""

    owner: Varying
    table: Table
    label: str
    known: dict[tuple[str, str], Array]  # settings already worked out for each plant
    trail: tuple[str, ...]

    def random(self, call: int) -> Array:
        return hashing.uniform(f"{self.label} {call}", element_ids(self.table, self.owner.scope))

    def noise_seeds(self) -> Array:
        return hashing.hashed(self.owner.node.salt, self.owner.scope.ids)[_plants(self.table)]

    def attribute(self, name: str) -> Array:
        table, sites = self.table, self.owner.scope.sites
        if name in table and table[name].dtype.kind in "biuf":
            return table[name]
        if name in _AXES and "position" in table:
            return table["position"][:, _AXES[name]]
        if name == "index":
            return tables.rank_within(_plants(table))
        if name == "count":
            return np.bincount(_plants(table))[_plants(table)]
        if name in sites:
            return sites[name][_plants(table)]
        offered = {*table, *sites, *(_AXES if "position" in table else ()), "index", "count"} - {"id"}
        raise unknown(
            "attribute", f"@{name}", sorted(f"@{entry}" for entry in offered if not schema.is_hidden(entry))
        )

    def setting(self, node: str, name: str) -> Array:
        document, scope = self.owner.document, self.owner.scope
        if (node, name) not in self.known:
            if node not in document.by_word:
                raise unknown("node", node, document.by_word)
            source = replace(self.owner, node=document.by_word[node], name=name)
            if (declared := source.node.setting(name)).type == "choice" and name in source.node.controls:
                return np.array([declared.choices.index(source.stored)], float)
            if declared.type not in ("number", "integer", "vector", "toggle"):
                raise SporelingError(f"{node}.{name} is not a number.")
            source.node.named_value(name)
            plants = {**scope.sites, "id": scope.plant_ids, "plant": np.arange(len(scope))}
            self.known[node, name] = source._values(plants, self.known, self.trail)
        values = self.known[node, name]
        return values if len(values) == 1 else values[_plants(self.table)]
