"""Results kept by recipe, with the least recently used dropped first."""

from collections import Counter, OrderedDict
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
            self._values.setdefault(key, make())  # of two threads, the first wins
        return cast(_Value, self._values[key])

    def __getitem__(self, key: Hashable) -> Any:
        return self._values[key]


@dataclass(frozen=True)
class Result:
    geometry: Geometry
    notes: tuple[Note, ...] = ()
    anchors: Table = field(default_factory=dict)  # only under an attachment: see `anchoring`
    memo: Memo = field(default_factory=Memo, init=False, compare=False)  # what others derive from it


class Shelf:
    """Results within a budget of bytes, in which an array counts once however many hold it. Threads may share it."""

    def __init__(self, budget: int, largest: int) -> None:
        self._budget, self._largest = budget, largest
        self._results: OrderedDict[str, Result] = OrderedDict()
        self._holders: Counter[int] = Counter()  # by the identity of each array
        self._lock = Lock()
        self.nbytes = 0

    def get(self, key: str) -> Result | None:
        with self._lock:
            if key in self._results:
                self._results.move_to_end(key)
            return self._results.get(key)

    def put(self, key: str, result: Result) -> Result:
        """The result to use, which is another thread's if that came first."""
        sizes = _sizes(result)
        with self._lock:
            if key in self._results:
                return self._results[key]
            added = sum(size for array, size in sizes.items() if array not in self._holders)
            # One huge result would push out all the small ones that are edited round it.
            if added <= self._largest:
                self._results[key] = result
                self._holders.update(sizes.keys())
                self.nbytes += added + _OVERHEAD
            while self.nbytes > self._budget:
                self._drop_oldest()
        return result

    def geometry(self, key: str, make: Callable[[], Geometry]) -> Geometry:
        """What it has under the key, or else what is made for it."""
        return (self.get(key) or self.put(key, Result(make()))).geometry

    def _drop_oldest(self) -> None:
        self.nbytes -= _OVERHEAD
        for array, size in _sizes(self._results.popitem(last=False)[1]).items():
            self._holders[array] -= 1
            if not self._holders[array]:
                del self._holders[array]
                self.nbytes -= size


def _sizes(result: Result) -> dict[int, int]:
    return {id(array): array.nbytes for array in result.geometry.arrays()}


class Cache(Shelf):
    """What a level needs for every area is `lasting`: there, no flood of tiles and placements can push it out.

    Its `tiles` have a shelf too, or the meshes of each new edit would push out those that it did not look at.
    """

    def __init__(self, budget: int = 128 * 2**20) -> None:
        super().__init__(budget, budget // 4)
        self.lasting = Shelf(2 * budget, budget)
        # By the name of a Level or a Layer: the last view that it was made for, and what it made.
        self.latest: dict[str, tuple[object, Geometry]] = {}
        self.tiles = Shelf(budget // 2, budget // 8)
