"""The one thread that draws.

A GL context belongs to one thread. Keeping ours apart lets any thread ask for a picture, keeps the
editor responsive, and leaves alone the context of a game that has imported us.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, TypeVar

Result = TypeVar("Result")

_jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()
_starting, _working = threading.Lock(), threading.Lock()
_thread: threading.Thread | None = None


def submit(job: Callable[[], Result]) -> Future[Result]:
    """Run `job` on the drawing thread, after those already waiting."""
    global _thread
    with _starting:
        if _thread is None or not _thread.is_alive():
            # A daemon, not an executor: it must still be there at exit, to close the context.
            _thread = threading.Thread(target=_serve, name="sporeling-render", daemon=True)
            _thread.start()
    future: Future[Result] = Future()
    _jobs.put((job, future))
    return future


def is_busy() -> bool:
    return _working.locked() or not _jobs.empty()


def _serve() -> None:
    while True:
        _run(*_jobs.get())


def _run(job: Callable[[], Any], future: Future[Any]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            with _working:
                result = job()
            future.set_result(result)
        except BaseException as error:
            future.set_exception(error)
