"""From release 1's projects."""

from plants.graph.document import Document


def migrate(document: Document) -> Document:
    return document
