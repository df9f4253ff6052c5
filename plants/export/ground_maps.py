"""A folder beside an export with what an engine's own terrain needs: a splat map, densities and tiling textures."""

import io
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

from plants.editing import level_edits
from plants.encoding.png import texture_png
from plants.export import names
from plants.export.job import Job
from plants.geometry.tables import Array
from plants.levels.area import Area
from plants.levels.assembly import wanted_area
from plants.levels.dressing_maps import GroundMaps, white_density
from plants.levels.dressing_weights import surface_colours
from plants.texturing import ground_tiles

_CHANNELS = ("red", "green", "blue", "alpha")


def write_ground_maps(job: Job, target: Path) -> None:
    """Nothing, unless the options ask for them."""
    if not job.options.ground_maps:
        return
    if not (levels := level_edits.levels(job.build.document)):
        job.warn("ground_maps has an effect only on a project with a Level.")
    for level, label in zip(levels, names.distinct(levels), strict=True):
        landscape = level_edits.landscape(
            job.build.document, level, job.build.evaluator.cache, job.build.report
        )
        area = wanted_area(landscape)
        area = area.within(landscape.ground.extent) if landscape.ground.extent else area
        if area.size:
            folder = target.with_name(f"{target.stem}_ground{f'_{label}' * (len(levels) > 1)}")
            _write_folder(
                job, folder, GroundMaps(landscape, Area(*map(float, area)), job.options.ground_maps)
            )
        else:
            job.warn(f"{level} has no ground in this area, so it has no ground maps.")


def _write_folder(job: Job, folder: Path, maps: GroundMaps) -> None:
    layers = [layer for layer in maps.landscape.layers if layer.settings.visible]

    def add_image(name: str, number: int, make: Callable[[Callable[[float], None]], Array]) -> str:
        def progress(share: float) -> None:
            job.build.report("Ground maps", (number + share) / (len(layers) + 1))

        job.share(folder / name, lambda: _png(make(progress)))
        return name

    surfaces = []
    for channel, (surface, colour) in zip(
        _CHANNELS, surface_colours(maps.landscape.level).items(), strict=True
    ):
        material = ground_tiles.material(surface, colour)
        images = {
            "texture": material.texture,
            "normal": material.maps.normal if job.options.maps == "all" else None,
        }
        files = {}
        for kind, texture in images.items():
            if texture:
                files[kind] = f"{surface}{'_normal' * (kind == 'normal')}.png"
                job.share(folder / files[kind], partial(texture_png, texture))
        tile = ground_tiles.METRES[surface]
        surfaces.append({"name": surface, "channel": channel, "colour": colour, "tile_size": tile, **files})
    labels = names.distinct([layer.node.name for layer in layers])
    description = {
        "extent": maps.area._asdict(),
        "width": maps.shape[1],
        "height": maps.shape[0],
        "orientation": "In metres, with Z up. The first row is north (+Y), and the first column west (-X). "
        "Pixels fill the extent, and each holds the value at its middle.",
        "splat": add_image("splat.png", 0, maps.splat),
        "surfaces": surfaces,
        "layers": [
            {
                "name": layer.node.name,
                "density": add_image(f"density_{label}.png", number, partial(maps.density, layer)),
                "white": white_density(layer),
                "draw_distance": round(layer.draw_distance, 2),
            }
            for number, (layer, label) in enumerate(zip(layers, labels, strict=True), 1)
        ],
    }
    job.share(folder / "ground.json", lambda: (json.dumps(description, indent=2) + "\n").encode())


def _png(pixels: Array) -> bytes:
    from PIL import Image

    stream = io.BytesIO()
    Image.fromarray(pixels).save(stream, "PNG", compress_level=3)
    return stream.getvalue()
