"""Palette."""

from pathlib import Path
from typing import Any

from plants.base.errors import SporelingError
from plants.geometry.model import Geometry
from plants.graph import settings as s
from plants.graph.context import Context
from plants.graph.elements import MESH, keeping_pools
from plants.graph.kinds import Node, node
from plants.readers.materials.images import SUFFIXES, cached_texture
from plants.texturing.palette import Swatches, recolour, swatches_in

_MOST = 8


def _swatch(number: int, default: str) -> Any:
    counted = ("colours", tuple(range(number, _MOST + 1)))
    stray = {"from": [default], "jitter": 0.35}
    options: s.Options = {"group": "Swatches", "randomise": stray, "replaced_by": "image"}
    if number > 1:
        options["when"] = counted
    return s.colour(default, f"Swatch number {number}.", **options)


@node("Palette", "General")
class Palette(Node):
    """Pulls all the colours below it towards a few swatches, and keeps their light and dark.

    Each colour goes to the swatch that is nearest in hue. Give it a grey or a cream to keep stones and stems pale.
    """

    inputs = MESH
    batch = True
    keeps_pools = True

    strength: float = s.share(0.7, "0 changes nothing, and 1 leaves only the swatches' hues.")
    colours: int = s.integer(4, "How many swatches there are.", low=1, high=_MOST)
    image: str = s.file(SUFFIXES, "A picture whose main colours take the place of the swatches.")
    colour: str = _swatch(1, "#6f8f3c")
    colour_2: str = _swatch(2, "#8a6240")
    colour_3: str = _swatch(3, "#e6dcc3")
    colour_4: str = _swatch(4, "#c8552e")
    colour_5: str = _swatch(5, "#d9a441")
    colour_6: str = _swatch(6, "#4f7f8c")
    colour_7: str = _swatch(7, "#7a5a9a")
    colour_8: str = _swatch(8, "#8d8a84")

    def run(self, context: Context) -> Geometry:
        swatches = Swatches(self._swatches(context), self.strength)
        return keeping_pools(self, context, lambda _, mesh: recolour(mesh, swatches))

    def _swatches(self, context: Context) -> tuple[str, ...]:
        typed = (self.colour, *(getattr(self, f"colour_{number}") for number in range(2, self.colours + 1)))
        if not self.image:
            return typed
        if not isinstance(self.image, str):
            raise SporelingError("image: this needs an image file, not a mesh.")
        picture, warnings = cached_texture(Path(self.image))
        found = swatches_in(picture, self.colours) if picture else ()
        for warning in warnings or ([] if found else ["its image is all transparent."]):
            context.warn(warning if found else f"{warning} It uses its own swatches.")
        return found or typed
