"""Work shared between processes, where the death of one loses only what it was doing."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import TypeVar

_Result = TypeVar("_Result")


def in_processes(
    work: Callable[[int], _Result], items: Iterable[int], workers: int
) -> Generator[tuple[int, _Result | None], None, None]:
    """Each item with its result as it finishes, or with None if its process died. Close it to stop."""
    # A pool each: a shared one fails all its waiting work when any process dies.
    running: dict[Future[_Result], tuple[int, ProcessPoolExecutor]] = {}
    idle: list[ProcessPoolExecutor] = []

    def finished() -> Iterator[tuple[int, _Result | None]]:
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            item, pool = running.pop(future)
            died = isinstance(future.exception(), BrokenProcessPool)
            idle.extend([] if died else [pool])
            yield item, None if died else future.result()

    try:
        for item in items:
            if len(running) >= workers:
                yield from finished()
            # A forked process would inherit the renderer's thread and context, broken.
            pool = (
                idle.pop() if idle else ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _prepare)
            )
            with _interrupts_held():
                running[pool.submit(work, item)] = (item, pool)
        while running:
            yield from finished()
    finally:
        for pool in [*idle, *(pool for _, pool in running.values())]:
            pool.shutdown()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A process started in here does not hear Ctrl+C even while it is still importing."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _prepare() -> None:
    """Ctrl+C is for the parent to handle, and a worker must not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()
