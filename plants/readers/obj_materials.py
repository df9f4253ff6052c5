"""The MTL files of an OBJ."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from plants.base import limits
from plants.base.errors import SporelingError, quoted
from plants.base.reading import read_text
from plants.geometry.colour import to_srgb
from plants.geometry.material import PLAIN, Material, RenderState, Texture
from plants.readers.builder import ModelBuilder, clamp_colour
from plants.readers.images import has_holes, with_opacity
from plants.readers.sidecars import base_name

_NUMBER = r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?"
_OPTION = re.compile(
    rf"-(?:(s|o|t|mm|bm|boost|texres)((?: +{_NUMBER}){{1,3}})"
    r"|(?:blendu|blendv|cc|clamp|imfchan|type|colorspace) +\w+) +"
)


@dataclass(frozen=True)
class MappedMaterial:
    """A material, and how its texture is laid on."""

    material: Material
    scale: tuple[float, ...] = (1.0, 1.0)
    offset: tuple[float, ...] = (0.0, 0.0)


class MaterialLibrary:
    def __init__(self, builder: ModelBuilder, names: Iterable[str]) -> None:
        self._builder = builder
        self._entries: dict[str, tuple[Path, dict[str, str]]] = {}
        self._complete = True
        for name in dict.fromkeys(names):
            self._include(name)

    def surface(self, name: str) -> MappedMaterial | None:
        """The material of this name. A missing one is a warning."""
        if name not in self._entries:
            if name and self._complete and name.lower() not in ("(null)", "none", "default"):
                self._builder.warn(f"the material {quoted(name)} is in no MTL file, so it is plain grey.")
            return None
        folder, lines = self._entries[name]
        texture, options = self._map(lines.get("map_kd"), folder)
        texture = with_opacity(texture, self._map(lines.get("map_d"), folder)[0])
        colour = (_numbers(lines.get("kd", "")) * 3)[:3]
        shine = min(max([*_numbers(lines.get("ns", "")), 40][0], 0), 1000)
        material = Material(
            name,
            # As in Blender, Kd is linear, and a texture takes its place.
            (1, 1, 1)
            if texture and "map_kd" in lines
            else clamp_colour(to_srgb(colour))
            if colour
            else PLAIN.colour,
            texture,
            separate=texture is not None,
            state=RenderState(True, "mask") if has_holes(texture) else RenderState(),
            roughness=1 - math.sqrt(shine / 1000),
        )
        return MappedMaterial(material, (*options.get("s", ()), 1, 1)[:2], (*options.get("o", ()), 0, 0)[:2])

    def _include(self, text: str) -> None:
        find = self._builder.files.find
        whole = find(text)
        paths = [whole] if whole else [path for word in text.split()[:16] if (path := find(word))]
        if not paths and (namesake := find(f"{self._builder.name}.mtl")):
            paths = [namesake]
        if not paths:
            self._complete = False
            self._builder.warn(
                f"the material file {quoted(base_name(text))} is missing. Put it beside the model."
            )
        for path in paths:
            try:
                self._parse(read_text(path, limits.PROJECT_BYTES), path.parent)
            except SporelingError as error:
                self._complete = False
                self._builder.warn(str(error))

    def _parse(self, text: str, folder: Path) -> None:
        lines: dict[str, str] = {}
        for line in text.replace("\t", " ").replace("\N{NO-BREAK SPACE}", " ").split("\n"):
            word, _, rest = line.strip().partition(" ")
            if word.lower() == "newmtl":
                lines = {}
                self._entries[rest.strip()] = (folder, lines)
            elif rest:
                lines[word.lower()] = rest.strip()

    def _map(self, text: str | None, folder: Path) -> tuple[Texture | None, dict[str, list[float]]]:
        if not text:
            return None, {}
        options, at = {}, 0
        while match := _OPTION.match(text, at):
            options[match[1]], at = _numbers(match[2] or ""), match.end()
        return self._builder.images.load_named(re.split(r" # ", text[at:])[0], folder), options


def _numbers(text: str) -> list[float]:
    return [float(word.replace(",", ".")) for word in re.findall(_NUMBER, text.partition("#")[0])[:3]]
