"""What an export says of each of its levels of detail."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter

from plants.base.errors import SporelingError
from plants.scene.scene import Scene


@dataclass(frozen=True)
class Level:
    name: str  # lod0, lod1, lod2, cards or impostors
    triangles: int  # as drawn
    overlap: (
        float | None
    )  # of its silhouette with the first level's, from 0 to 1; None if nothing can be drawn


def measured_levels(
    scenes: Mapping[str, Scene], triangles: Callable[[Scene], int] = attrgetter("triangle_count")
) -> list[Level]:
    """Of scenes by name, finest first. One alone is no levels of detail."""
    if len(scenes) < 2:
        return []
    first, *lower = scenes.values()
    overlaps: Sequence[float | None]
    try:
        from plants.render.overlap import silhouette_overlaps

        overlaps = [round(overlap, 3) for overlap in silhouette_overlaps(first, lower)]
    except SporelingError:  # the files need no drawing, so a machine that cannot draw still gets them
        overlaps = [None] * len(lower)
    return [
        Level(name, triangles(scene), overlap)
        for (name, scene), overlap in zip(scenes.items(), (1.0, *overlaps), strict=True)
    ]


def levels_note(levels: Sequence[Level]) -> str:
    """A sentence about those after the first."""

    def words(level: Level) -> str:
        overlap = "not measured" if level.overlap is None else f"{level.overlap:.0%}"
        return f"{level.name} {level.triangles:,}, {overlap}"

    return f"Lower levels, with triangles and silhouette overlap: {'; '.join(map(words, levels[1:]))}."
