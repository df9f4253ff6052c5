"""Answering the interface from another thread.

A worker must not emit the signals of the object that it works for: that can be deleted in the middle
of the call, which kills the process. So answers go through one object that is never deleted.
"""

from collections.abc import Callable
from functools import cache
from typing import Any
from weakref import WeakMethod

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid


class _Dispatcher(QObject):
    sent = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        self.sent.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def _deliver(self, address: WeakMethod[Any], arguments: tuple[object, ...]) -> None:
        if (method := address()) is not None and isValid(method.__self__):
            method(*arguments)


_dispatcher = cache(_Dispatcher)


def reply_to(method: Callable[..., None]) -> Callable[..., None]:
    """A function for any thread, which calls a QObject's method on this one, unless the object has gone."""
    courier, address = _dispatcher(), WeakMethod(method)
    return lambda *arguments: courier.sent.emit(address, arguments)
