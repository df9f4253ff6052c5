"""Long arrays worked in blocks that fit the processor's cache, on all cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

BLOCK = 32_768
ALONE = 200_000

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def cores() -> int:
    """How many this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_blocks(count: int, work: Callable[[slice], None], size: int = BLOCK, alone: int = ALONE) -> None:
    """Call `work` on slices that cover `range(count)`. Each call must write only to its own slice.

    Up to a count of `alone`, starting threads would cost more than they save.
    """
    slices = [slice(start, min(start + size, count)) for start in range(0, count, size)]
    if count <= alone:
        for block in slices:
            work(block)
        return
    list(parallel_map(work, slices))


def side_by_side(count: int, *jobs: Callable[[], _Result]) -> list[_Result]:
    """The results of jobs that each work on about `count` rows. They share the cores if that is many."""
    return list((parallel_map if count > ALONE else map)(lambda job: job(), jobs))


def parallel_map(work: Callable[[_Item], _Result], items: Iterable[_Item]) -> Iterator[_Result]:
    """`map`, on a few threads. Only a few results wait to be taken at any time."""
    # Past a few threads, the interpreter lock between numpy calls is all that more of them would wait for.
    threads = min(cores(), 4)
    with ThreadPoolExecutor(threads) as pool:
        waiting: deque[Future[_Result]] = deque()
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > 2 * threads:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)
