"""Errors that are meant for users to read."""

from collections.abc import Iterable
from difflib import get_close_matches


class SporelingError(Exception):
    """Bad input. The message names the thing, the cause and, where there is one, the way out."""


class NodeError(SporelingError):
    """An error that belongs to one node of a project."""

    def __init__(self, node: str, cause: str) -> None:
        super().__init__(node, cause)
        self.node = node
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.node}: {self.cause}"


class CancelledError(Exception):
    """Raised by a progress callback to stop the work in hand."""


def quoted(value: object) -> str:
    """A value quoted for a message, cut short if it is long."""
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def unknown(what: str, name: object, known: Iterable[str]) -> SporelingError:
    """The error for a name that does not exist, with the nearest one that does."""
    names = {choice.lower(): choice for choice in known}
    close = get_close_matches(str(name)[:100].lower(), names, n=1)
    if close:
        hint = f" Did you mean {names[close[0]]!r}?"
    elif names:
        first = [choice if choice.isprintable() else repr(choice) for choice in list(names.values())[:24]]
        hint = f" Choose from: {', '.join(first)}{', ...' if len(names) > 24 else '.'}"
    else:
        hint = ""
    return SporelingError(f"Unknown {what} {quoted(name)}.{hint}")
