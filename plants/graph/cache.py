"""Results kept by recipe, with the least recently used dropped first."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from threading import Lock
from typing import Any, NamedTuple, TypeVar, cast

from plants.geometry.model import Geometry
from plants.geometry.tables import Table

_OVERHEAD = 16_384  # bytes of Python objects round even an empty result
_Value = TypeVar("_Value")


class Note(NamedTuple):
    """A warning on a node."""

    node: str
    text: str

    def __str__(self) -> str:
        return f"{self.node}: {self.text}"


class Memo:
    """Values that are made when first asked for, and last as long as whatever holds the memo."""

    def __init__(self) -> None:
        self._values: dict[Hashable, Any] = {}

    def get(self, key: Hashable, make: Callable[[], _Value]) -> _Value:
        if key not in self._values:
            self._values[key] = make()
        return cast(_Value, self._values[key])

    def __getitem__(self, key: Hashable) -> Any:
        return self._values[key]


@dataclass(frozen=True)
class Result:
    geometry: Geometry
    notes: tuple[Note, ...] = ()
    anchors: Table = field(default_factory=dict)  # only under an attachment: see `anchoring`
    memo: Memo = field(default_factory=Memo, init=False, compare=False)  # what others derive from it


class Cache:
    """Safe to share between threads."""

    def __init__(self, budget: int = 128 * 2**20) -> None:
        self._budget = budget
        self._results: OrderedDict[str, Result] = OrderedDict()
        self._bytes = 0
        self._lock = Lock()

    def get(self, key: str) -> Result | None:
        with self._lock:
            if key in self._results:
                self._results.move_to_end(key)
            return self._results.get(key)

    def put(self, key: str, result: Result) -> None:
        with self._lock:
            # One huge result would push out all the small ones that are edited round it.
            if key in self._results or result.geometry.nbytes > self._budget // 4:
                return
            self._results[key] = result
            self._bytes += result.geometry.nbytes + _OVERHEAD
            while self._bytes > self._budget:
                self._bytes -= self._results.popitem(last=False)[1].geometry.nbytes + _OVERHEAD
