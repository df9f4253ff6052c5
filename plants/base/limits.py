"""Sizes past which Sporeling refuses, before it takes the memory. docs/limits.md lists them."""

from plants.base.errors import SporelingError

TRIANGLES = 20_000_000  # the default for a project, which may raise it
MOST_TRIANGLES = 500_000_000  # corner indices must fit 32 bits
PLANTS = 2_000_000
LEVEL_SIZE = 32_000  # metres
LEVEL_PLANTS = 50_000_000  # of one level or area, held at once
EXPORTED_PLANTS = 2_000_000_000  # of one that is placed as it is written
PLACED_PLANTS = 1_000_000  # of a level in one model, each as a node or merged
OPENED_PLANTS = 200_000  # and beyond these, engines are slow to open that, so it is not chosen unasked
NODES = 2_000
NESTING = 64
SOURCE_DEPTH = 8  # species within species
EXPRESSION_CHARACTERS = 2_000
NAME_CHARACTERS = 200
COORDINATE = 1e9  # metres from the origin, for a place that is typed or painted
LIST_ITEMS = 100_000
PROJECT_BYTES = 32 * 2**20
MODEL_BYTES = 1024 * 2**20
IMAGE_PIXELS = 8192 * 8192
RASTER_PIXELS = 8193 * 8193  # of a heightmap or a mask: terrain tools write a power of two, plus one
RASTER_BYTES = 1025 * 2**20  # decoded, which is enough for four floats in each of those pixels


def check_triangles(count: float, limit: int = TRIANGLES, what: str = "triangles") -> None:
    """Refuse work that would store more than `limit` triangles (or points, or blocks)."""
    if count > limit:
        raise SporelingError(
            f"This needs about {count:,.0f} {what}, over the limit of {limit:,}. "
            "Lower the count or the detail, or raise the project's triangle limit."
        )
