"""Formulas over whole arrays. The syntax tree is walked against a whitelist, and nothing is executed."""

import ast
import keyword
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from typing import Any, Protocol

import numpy as np

from plants.base import limits
from plants.base.errors import SporelingError, quoted, unknown
from plants.geometry import noise, vectors
from plants.geometry.tables import Array

_AT = "__at__"  # stands for `@`, which Python's grammar does not allow before a name
_AXES = {"x": 0, "y": 1, "z": 2, "u": 0, "v": 1, "r": 0, "g": 1, "b": 2}
_DEPTH = 100
_CONSTANTS = {"pi": np.pi, "tau": 2 * np.pi, "e": np.e, "true": 1.0, "false": 0.0}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add, ast.Sub: np.subtract, ast.Mult: np.multiply, ast.Div: np.divide,
    ast.FloorDiv: np.floor_divide, ast.Mod: np.mod, ast.Pow: np.power,
    ast.USub: np.negative, ast.UAdd: np.positive, ast.Not: np.logical_not,
    ast.And: np.logical_and, ast.Or: np.logical_or,
    ast.Lt: np.less, ast.LtE: np.less_equal, ast.Gt: np.greater, ast.GtE: np.greater_equal,
    ast.Eq: np.equal, ast.NotEq: np.not_equal,
}  # fmt: skip
# name: (function, fewest arguments, most arguments)
_FUNCTIONS: dict[str, tuple[Callable[..., Any], int, int]] = {
    **{name: (getattr(np, name), 1, 1) for name in ("sin", "cos", "tan", "sqrt", "exp", "log", "log10")},
    **{name: (getattr(np, name), 1, 1) for name in ("abs", "sign", "floor", "ceil", "round")},
    **{name: (getattr(np, name), 1, 1) for name in ("radians", "degrees")},
    **{f"a{name}": (getattr(np, f"arc{name}"), 1, 1) for name in ("sin", "cos", "tan")},
    "atan2": (np.arctan2, 2, 2),
    "pow": (np.power, 2, 2),
    "fract": (lambda x: x - np.floor(x), 1, 1),
    "hypot": (lambda *sides: reduce(np.hypot, sides), 2, 3),
    "min": (lambda *values: reduce(np.minimum, values), 2, 16),
    "max": (lambda *values: reduce(np.maximum, values), 2, 16),
    "clamp": (lambda x, low=0.0, high=1.0: np.clip(x, low, high), 1, 3),
    "mix": (lambda a, b, share: a + (b - a) * share, 3, 3),
    "lerp": (lambda a, b, share: a + (b - a) * share, 3, 3),
    "smoothstep": (vectors.smoothstep, 3, 3),
}
_OF_VECTORS = {
    "length": (1, 3),
    "dot": (2, 6),
    "vec": (3, 3),
}  # these take vectors and numbers, as components
_OF_CHANCE = {"rand": (0, 2), "noise": (0, 3)}
_ARGUMENTS = {name: entry[1:] for name, entry in _FUNCTIONS.items()} | _OF_VECTORS | _OF_CHANCE
FUNCTION_NAMES = tuple(sorted(_ARGUMENTS))


class Surroundings(Protocol):
    """What a formula can see. Each answer is one row, or a row per element."""

    def attribute(self, name: str) -> Array: ...
    def setting(self, node: str, name: str) -> Array: ...
    def random(self, call: int) -> Array: ...
    def noise_seeds(self) -> Array: ...


@dataclass(frozen=True)
class Formula:
    tree: ast.expr
    references: frozenset[tuple[str, str]]  # (node's word, setting)
    varies: bool  # whether it uses attributes or chance

    @cached_property
    def attributes(self) -> frozenset[str]:
        names = (node.id for node in ast.walk(self.tree) if isinstance(node, ast.Name))
        return frozenset(name.removeprefix(_AT) for name in names if name.startswith(_AT))

    @cached_property
    def calls(self) -> frozenset[str]:
        """The names of the functions that it calls."""
        called = (node.func for node in ast.walk(self.tree) if isinstance(node, ast.Call))
        return frozenset(function.id for function in called if isinstance(function, ast.Name))

    @cached_property
    def is_random(self) -> bool:
        return not self.calls.isdisjoint(_OF_CHANCE)

    def evaluate(self, surroundings: Surroundings) -> Array:
        with np.errstate(all="ignore"):
            result = _Walk(surroundings).number(self.tree)
        if not np.isfinite(result).all():
            raise SporelingError("the result is too large, or is not a number. Look for a division by zero.")
        return result


@lru_cache(maxsize=8192)
def word_for(name: str) -> str:
    """How formulas spell a node's name: `Inner petal` is `Inner_petal`."""
    word = "".join(c if f"_{c}".isidentifier() else "_" for c in unicodedata.normalize("NFKC", name))
    plain = word.isidentifier() and not keyword.iskeyword(word) and not word.startswith(_AT)
    return word if plain else f"_{word}"


def renamed(text: str, old: str, new: str) -> str:
    """The formula with its references to the node `old` pointing to `new`."""
    return re.sub(rf"(?<![\w.@]){re.escape(word_for(old))}(?=\s*\.)", word_for(new), text)


@lru_cache(maxsize=4096)
def parse(text: str) -> Formula:
    if len(text) > limits.EXPRESSION_CHARACTERS:
        raise SporelingError(f"the formula is over the limit of {limits.EXPRESSION_CHARACTERS} characters.")
    source = re.sub(r"@(?=[^\W\d])", _AT, " ".join(text.split())).replace("^", "**")
    try:
        if re.search(r"""["'\\#]|\d(?:if|else|and|or|not|in|is|for)""", source):
            raise SyntaxError
        tree = ast.parse(source, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise SporelingError(
            f"{quoted(text)} is not a number, a range such as 0.8..1.2, or a formula."
        ) from error
    references: set[tuple[str, str]] = set()
    varies = _check(tree, references, 0)
    return Formula(tree, frozenset(references), varies)


def _path(node: ast.expr) -> list[str]:
    """`Box.size.x` as its three words."""
    words: list[str] = []
    while isinstance(node, ast.Attribute):
        words.insert(0, node.attr)
        node = node.value
    if not isinstance(node, ast.Name):
        raise SporelingError("only a node's name or an attribute may stand before a dot.")
    return [node.id, *words]


def _check(node: ast.expr, references: set[tuple[str, str]], depth: int) -> bool:
    """Refuse what is not on the whitelist, collect references, and say whether the value varies."""
    if depth > _DEPTH:
        raise SporelingError(f"the formula is nested more than {_DEPTH} deep.")
    children: list[ast.expr]
    varies = False
    match node:
        case ast.Constant(value=int() | float() as value) if abs(value) < 1e300:
            return False
        case ast.Name() | ast.Attribute():
            return _check_path(_path(node), references)
        case ast.Call(func=ast.Name(id=name), args=children, keywords=[]):
            if name not in _ARGUMENTS:
                raise unknown("function", name, FUNCTION_NAMES)
            fewest, most = _ARGUMENTS[name]
            if not fewest <= len(children) <= most:
                wanted = fewest if fewest == most else f"{fewest} to {most}"
                raise SporelingError(f"{name}() takes {wanted} values, not {len(children)}.")
            varies = name in _OF_CHANCE
        case ast.BinOp() if type(node.op) in _OPERATORS:
            children = [node.left, node.right]
        case ast.UnaryOp() if type(node.op) in _OPERATORS:
            children = [node.operand]
        case ast.BoolOp():
            children = node.values
        case ast.Compare() if all(type(operator) in _OPERATORS for operator in node.ops):
            children = [node.left, *node.comparators]
        case ast.IfExp():
            children = [node.test, node.body, node.orelse]
        case _:
            raise SporelingError("a formula may hold only numbers, names, arithmetic, comparisons and calls.")
    return any([varies, *(_check(child, references, depth + 1) for child in children)])


def _check_path(words: list[str], references: set[tuple[str, str]]) -> bool:
    is_attribute = words[0].startswith(_AT)
    axes = words[1:] if is_attribute else words[2:]
    if len(axes) > 1 or (axes and axes[0] not in _AXES):
        raise unknown("component", ".".join(axes), _AXES)
    if not is_attribute and len(words) > 1:
        references.add((words[0], words[1]))
    elif not is_attribute and words[0] not in _CONSTANTS:
        raise SporelingError(
            f"{quoted(words[0])} is not a number or a known name. "
            "Write a setting as Node.setting and an attribute as @name."
        )
    return is_attribute


def _spelt(node: ast.expr) -> str:
    return ast.unparse(node).replace(_AT, "@")


class _Walk:
    def __init__(self, surroundings: Surroundings) -> None:
        self._surroundings = surroundings
        self._calls = 0

    def number(self, node: ast.expr) -> Array:
        value = self._value(node)
        if value.ndim > 1:
            raise SporelingError(
                f"{_spelt(node)} is a vector. Add .x, .y or .z to its name, or take its length()."
            )
        return value

    def _value(self, node: ast.expr) -> Array:
        return np.atleast_1d(np.asarray(self._raw(node), np.float64))

    def _raw(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant():
                return node.value
            case ast.Call(func=ast.Name(id=name)):
                return self._call(name, node.args)
            case ast.BinOp():
                return _OPERATORS[type(node.op)](*self._alike(node.left, node.right))
            case ast.UnaryOp(op=ast.USub() | ast.UAdd()):
                return _OPERATORS[type(node.op)](self._value(node.operand))
            case ast.UnaryOp():
                return _OPERATORS[type(node.op)](self.number(node.operand))
            case ast.BoolOp():
                return reduce(_OPERATORS[type(node.op)], map(self.number, node.values))
            case ast.Compare():
                sides = [self.number(side) for side in (node.left, *node.comparators)]
                tests = (_OPERATORS[type(op)](sides[i], sides[i + 1]) for i, op in enumerate(node.ops))
                return reduce(np.logical_and, tests)
            case ast.IfExp():
                return np.where(self.number(node.test) != 0, self.number(node.body), self.number(node.orelse))
        return self._named(_path(node))

    def _alike(self, *nodes: ast.expr) -> list[Array]:
        """Numbers or vectors, shaped so that arithmetic works on them component by component."""
        values = [self._value(node) for node in nodes]
        if len({value.shape[1] for value in values if value.ndim > 1}) > 1:
            raise SporelingError(f"{' and '.join(map(_spelt, nodes))} have different numbers of components.")
        has_vector = any(value.ndim > 1 for value in values)
        return [value[:, None] if has_vector and value.ndim == 1 else value for value in values]

    def _of_vectors(self, name: str, arguments: list[ast.expr]) -> Array:
        values = [self.number(a) if name == "vec" else self._value(a) for a in arguments]
        parts = [list(value.T) if value.ndim > 1 else [value] for value in values]
        columns = np.column_stack(np.broadcast_arrays(*(column for part in parts for column in part)))
        if name != "dot":
            return columns if name == "vec" else np.sqrt((columns**2).sum(axis=1))
        if (count := columns.shape[1]) % 2 or count // 2 not in np.cumsum(list(map(len, parts))):
            raise SporelingError("dot() needs two vectors of one size, as in dot(@normal, vec(0, 0, 1)).")
        return np.asarray((columns[:, : count // 2] * columns[:, count // 2 :]).sum(axis=1))

    def _named(self, words: list[str]) -> Any:
        if words[0].startswith(_AT):
            value, axes = self._surroundings.attribute(words[0].removeprefix(_AT)), words[1:]
        elif len(words) == 1:
            return _CONSTANTS[words[0]]
        else:
            value, axes = self._surroundings.setting(words[0], words[1]), words[2:]
        if axes and (value.ndim != 2 or _AXES[axes[0]] >= value.shape[1]):
            raise SporelingError(f"{'.'.join(words[:-1]).replace(_AT, '@')} has no .{axes[0]}.")
        return value[:, _AXES[axes[0]]] if axes else value

    def _call(self, name: str, arguments: list[ast.expr]) -> Any:
        if name in _OF_VECTORS:
            return self._of_vectors(name, arguments)
        if name == "noise":
            values = [self._value(a) for a in arguments] or [self._surroundings.attribute("position")]
            axes: list[Any] = [
                axis for value in values for axis in value.reshape(len(value), -1).T if value.size
            ]
            *place, seeds = np.broadcast_arrays(
                *[*axes, 0.37, 0.61, 0.19][:3], self._surroundings.noise_seeds()
            )
            return noise.noise(np.column_stack(place).clip(-1e6, 1e6), seeds)[:, 0]
        values = [self.number(argument) for argument in arguments]
        if name == "rand":
            self._calls += 1
            low, high = values if len(values) == 2 else (0.0, values[0] if values else 1.0)
            return low + (high - low) * self._surroundings.random(self._calls)
        return _FUNCTIONS[name][0](*values)
