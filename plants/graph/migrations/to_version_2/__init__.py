"""From release 1's projects. Each file here keeps one thing as that release grew it."""

from collections.abc import Callable

from plants.graph.document import Document
from plants.graph.migrations.to_version_2.attachment import keep_parts_in_place
from plants.graph.migrations.to_version_2.classic_rasters import keep_classic_rasters
from plants.graph.migrations.to_version_2.model_reading import keep_models_as_read
from plants.graph.migrations.to_version_2.moved_pins import keep_moved_pins
from plants.graph.migrations.to_version_2.shown_grounds import keep_shown_grounds
from plants.graph.migrations.to_version_2.unrepaired_grounds import keep_grounds_unrepaired
from plants.graph.migrations.to_version_2.vertex_colours import keep_read_vertex_colours

_CHANGES: tuple[Callable[[Document], Document], ...] = (
    keep_shown_grounds,
    keep_grounds_unrepaired,
    keep_moved_pins,
    keep_parts_in_place,
    keep_models_as_read,
    keep_read_vertex_colours,
    keep_classic_rasters,
)


def migrate(document: Document) -> Document:
    for change in _CHANGES:
        document = change(document)
    return document
