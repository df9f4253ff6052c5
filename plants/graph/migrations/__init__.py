"""Bringing a project that an earlier release saved up to date, so that it gives the same plants.

Each format version after the first has a package here, `to_version_N`, whose `migrate` takes a document of
the version before. Names of nodes and settings never go, so any version parses as the newest. A step names
kinds of node outright, since it describes a release that can no longer change.
"""

from importlib import import_module
from pkgutil import iter_modules

from plants.graph.document import Document

NEWEST = 1 + len(list(iter_modules(__path__)))


def migrated(document: Document, version: int) -> Document:
    """The document that a file of this version means."""
    for step in range(version + 1, NEWEST + 1):
        document = import_module(f"{__name__}.to_version_{step}").migrate(document)
    return document
