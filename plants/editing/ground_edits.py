"""Putting a model or a heightmap under a project's plants."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from plants.base.errors import SporelingError
from plants.editing import level_edits
from plants.editing.seed_edits import seeds
from plants.geometry.tables import Array
from plants.graph import edits, links
from plants.graph.document import Document
from plants.graph.evaluator import Evaluator
from plants.graph.scope import Scope
from plants.graph.values import SuppliedHeights, Value
from plants.nodes.heightmap import Heightmap
from plants.nodes.import_model import ground_meshes
from plants.readers import rasters
from plants.scatter.grounds.surface import Surface
from plants.scatter.records import Record


def with_ground(
    document: Document,
    source: str | os.PathLike[str] | ArrayLike,
    size: float | None = None,
    height: float | None = None,
    settings: Mapping[str, Value] | None = None,
) -> Document:
    """With a model, a heightmap or an array of heights as the ground of every Level and top-level Seed.

    The new node is the last of `nodes`. `size` is the ground's longer side in metres, and `height` that of
    white in a heightmap, which also takes further `settings`. A Seed that grows on another's plants keeps
    them as its ground.
    """
    names = [name for name in seeds(document) if not _grows_on_plants(document, name)]
    names = [name for name in names if not document.node(name).declaration.is_layer]
    held = level_edits.levels(document)
    if not names and not held:
        raise SporelingError("The project has no Seed or Level to put on a ground. Add one first.")
    document, surface = _without_grounds(document, [*names, *held]), None
    if not isinstance(source, str | os.PathLike):
        array = SuppliedHeights(rasters.heights_from_array(source))
        document = _with_heightmap(document, array, size, height, settings or {})
    elif rasters.is_raster(Path(source)):
        document = _with_heightmap(document, Path(source), size, height, settings or {})
    else:
        document, surface = _with_model(document, Path(source), size, height)
    ground = document.nodes[-1].name
    for name in held:
        document = level_edits.on_ground(document, name, ground, surface, is_sized=size is not None)
    for name in names:
        document = edits.set_value(edits.connect(document, ground, name, "ground"), name, "show_ground", True)
        document = edits.set_value(document, name, "export_ground", False)
        document = edits.set_value(document, name, "repair_ground", True)
    # A heightmap is centred on the origin already.
    return document if surface is None else _with_centred_seeds(document, names, surface)


def _without_grounds(document: Document, names: Sequence[str]) -> Document:
    old = {source for name in names for source in document.node(name).inputs.get("ground", ())}
    for name in names:
        for source in old:
            document = edits.disconnect(document, source, name, "ground")
    for source in sorted(old):
        if source in document.by_name and not document.parents(source):
            document = edits.remove(document, edits.branch(document, source))
    return document


def _grows_on_plants(document: Document, name: str) -> bool:
    sources = document.node(name).inputs.get("ground", ())
    return any(node.declaration.scatters for source in sources for node in document.below(source))


def _with_node(document: Document, kind: str, values: Mapping[str, Value]) -> Document:
    name = edits.free_name(document.by_name, "Ground")
    document = edits.update(edits.add(document, kind, name), name, ranges={})
    for setting, value in values.items():
        if value is not None:
            document = edits.set_value(document, name, setting, value)
    return document


def _with_heightmap(
    document: Document,
    file: Path | SuppliedHeights,
    size: float | None,
    height: float | None,
    settings: Mapping[str, Value],
) -> Document:
    document = _with_node(document, "Heightmap", {"file": file, "size": size, "height": height, **settings})
    node = document.nodes[-1]
    heightmap = cast(Heightmap, Evaluator(document).resolve(node, Scope.root(document.seed)))
    # A file that needs a setting is refused only when it is used, so that the setting can be set first.
    with suppress(rasters.AmbiguousRasterError):
        heights = heightmap.read()
        # A number that was given counts, even if it is the one that the node would take as left alone.
        if size is not None and "size" not in node.values and heights.pixel_size:
            document = edits.set_value(document, node.name, "own_size", False)
        if height is not None and heightmap.values == "auto" and heights.meaning == "metres":
            document = edits.set_value(document, node.name, "values", "stretched")
    return document


def _with_model(
    document: Document, path: Path, size: float | None, height: float | None
) -> tuple[Document, Surface]:
    if height is not None:
        raise SporelingError(
            f"{path.name} is a model, which has its own heights. Only a heightmap takes a height."
        )
    document = _with_node(document, "Import Model", {"file": path, "meshes": ground_meshes(path, document)})
    name = document.nodes[-1].name
    surface = Surface.of(Evaluator(document).evaluate(name).geometry)
    if not len(surface):
        raise SporelingError(f"{path} has no faces to grow on.")
    if size is not None:
        if not 0 < size < np.inf:
            raise SporelingError(f"The ground's size must be over 0 metres, not {size:g}.")
        low, high = surface.bounds
        scale = float(size / (high - low)[:2].max())
        document, surface = (
            edits.set_value(document, name, "scale", scale),
            replace(surface, corners=surface.corners * scale),
        )
    return document, surface


def _shifted_record(record: Record, step: Array) -> Record:
    """An edit, a pin or a stroke with its places moved."""
    places = {key: (step + record[key]).tolist() for key in ("position", "points") if key in record}
    return {**record, **places, **({"pin": _shifted_record(record["pin"], step)} if "pin" in record else {})}


def _with_centred_seeds(document: Document, names: Sequence[str], ground: Surface) -> Document:
    """With the Seeds carried to the middle of a ground that the origin is not well inside."""
    low, high = ground.bounds
    middle = np.append((low + high)[:2] / 2, 0).round(3)
    if (np.abs(middle) <= 0.4 * (high - low))[:2].all():
        return document
    point_lists: dict[tuple[str, str], Value] = {}  # at the ends of their links, so that each moves once
    for name in names:
        node = document.node(name)
        centre = node.value("centre")
        if (
            all(isinstance(axis, float) for axis in centre)
            and not ((low < centre) & (high > centre))[:2].all()
        ):
            document = edits.set_value(document, name, "centre", middle + centre)
            for setting in ("edits", "strokes"):
                if node.value(setting):
                    carried = [_shifted_record(record, middle) for record in node.value(setting)]
                    document = edits.set_value(document, name, setting, carried)
            for setting in ("path", "keep_out_path", "keep_out_area"):
                if node.value(setting) and (setting != "path" or node.value("region") == "path"):
                    source, key = node, setting
                    with suppress(SporelingError):
                        source, key = links.source_of(document.by_word, node, setting)
                    point_lists[source.name, key] = node.value(setting)
    for (name, setting), points in point_lists.items():
        document = edits.set_value(document, name, setting, (middle + points).tolist())
    return document
