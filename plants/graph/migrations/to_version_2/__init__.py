"""From release 1's projects. Each file here keeps one thing as that release grew it."""

from collections.abc import Callable

from plants.graph.document import Document

_CHANGES: tuple[Callable[[Document], Document], ...] = ()


def migrate(document: Document) -> Document:
    for change in _CHANGES:
        document = change(document)
    return document
