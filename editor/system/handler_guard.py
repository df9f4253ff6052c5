"""Keeping an error in an event handler from killing the editor.

On Python 3.11, PySide6 6.12 crashes if a handler that was reached through another call into Qt raises an
exception that Python has not yet made an object of. Catching it and raising it again makes one.
"""

import re
import sys
from collections.abc import Callable
from functools import wraps
from inspect import isfunction
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QGraphicsItem

_HANDLER = re.compile(r"[a-z][A-Za-z]*Event|event|eventFilter|paint|data|sizeHint")


def _guard_handler(handler: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(handler)
    def guarded(*arguments: Any, **keywords: Any) -> Any:
        try:
            return handler(*arguments, **keywords)
        except Exception:
            raise

    return guarded


def _guard_class(cls: type) -> None:
    for name, member in list(vars(cls).items()):
        if isfunction(member) and _HANDLER.fullmatch(name):
            setattr(cls, name, _guard_handler(member))


def guard_handlers() -> None:
    """Applies to the widgets that are imported from now on."""
    if sys.version_info < (3, 12):
        for base in (QObject, QGraphicsItem):
            base.__init_subclass__ = classmethod(_guard_class)  # type: ignore[assignment, method-assign]
