"""The MTL files of an OBJ."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from plants.base import limits
from plants.base.errors import SporelingError, quoted
from plants.base.reading import read_text
from plants.geometry.colour import to_srgb
from plants.geometry.material import CLAMPED, PLAIN, Material, Texture
from plants.readers.builder import ModelBuilder, clamp_colour
from plants.readers.materials.alpha import with_implied_alpha
from plants.readers.materials.images import Images
from plants.readers.materials.maps import Layer, with_glow, with_maps
from plants.readers.materials.uv_mapping import MappedMaterial, UvTransform
from plants.readers.sidecars import base_name

_NUMBER = r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?"
_OPTION = re.compile(
    rf"-(?:(s|o|t|mm|bm|boost|texres)((?: +{_NUMBER}){{1,3}})"
    r"|(blendu|blendv|cc|clamp|imfchan|type|colorspace) +(\w+)) +"
)
_CHANNELS = {"r": 0, "g": 1, "b": 2, "l": 1}  # `m`, the matte, is the default
_STATEMENTS = {
    "normal": ("norm", "map_kn", "map_bump", "bump"),
    "roughness": ("map_pr", "map_ns"),
    "metalness": ("map_pm",),
    "emission": ("map_ke",),
}


@dataclass(frozen=True)
class _Map:
    """A line such as `map_Kd`."""

    texture: Texture | None = None
    transform: UvTransform = UvTransform()
    channel: int | None = None
    bump: float = 1.0

    def layer(self, factor: float = 1.0, offset: float = 0.0) -> Layer | None:
        if self.texture is None:
            return None
        layer = Layer(self.texture, 1 if self.channel is None else self.channel, factor * self.bump, offset)
        return layer.placed("", self.transform.matrix)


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
        images = self._builder.images
        painted, mask = (self._map(lines.get(word), folder, images) for word in ("map_kd", "map_d"))
        colour = (_numbers(lines.get("kd", "")) * 3)[:3]
        shine = min(max([*_numbers(lines.get("ns", "")), 40][0], 0), 1000)
        material = Material(
            name,
            # As in Blender, Kd is linear, and a texture takes its place.
            (1, 1, 1) if painted.texture else clamp_colour(to_srgb(colour)) if colour else PLAIN.colour,
            painted.texture,
            roughness=_share(lines.get("pr"), 1 - math.sqrt(shine / 1000)),
            metalness=_share(lines.get("pm"), 0),
        )
        if painted.texture and mask.texture and mask.transform not in (painted.transform, UvTransform()):
            self._builder.warn(
                f"the opacity map of {quoted(name)} is laid on as its colour is. Give both the same -s and -o."
            )
        opacities = [
            *_numbers(lines.get("d", "")),
            *(1 - clear for clear in _numbers(lines.get("tr", ""))),
            1,
        ]
        material = with_implied_alpha(self._builder, material, mask.texture, opacities[0], mask.channel)
        return self._with_maps(material, painted if painted.texture else mask)

    def _with_maps(self, material: Material, painted: _Map) -> MappedMaterial:
        """As with the colour, a map takes the place of its plain value."""
        folder, lines = self._entries[material.name]
        maps = {
            role: self._map(next((lines[w] for w in words if w in lines), None), folder, self._builder.maps)
            for role, words in _STATEMENTS.items()
        }
        layers = {role: own.layer() for role, own in maps.items()}
        # `map_Ns` is shininess, but Blender keeps roughness there.
        if (
            (rough := maps["roughness"].texture)
            and "map_pr" not in lines
            and "rough" not in rough.name.lower()
        ):
            layers["roughness"] = maps["roughness"].layer(-1, 1)
        light = (_numbers(lines.get("ke", "")) * 3)[:3]
        material = with_glow(material, light if any(light) else [bool(layers["emission"])])
        leader = next((own for own in (painted, *maps.values()) if own.texture), painted)
        material = with_maps(material, layers, leader.layer(), self._builder.warn)
        return MappedMaterial(material, transform=leader.transform)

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

    def _map(self, text: str | None, folder: Path, images: Images) -> _Map:
        if not text:
            return _Map()
        options, at = {}, 0
        while match := _OPTION.match(text, at):
            options[match[1] or match[3]], at = (match[2] or match[4]).lower(), match.end()
        texture = images.load_named(re.split(r" # ", text[at:])[0], folder)
        if texture and options.get("clamp") in ("on", "1", "true"):
            texture = replace(texture, sampler=CLAMPED)
        scale, offset = (_numbers(options.get(key, "")) for key in "so")
        transform = UvTransform((*scale, 1, 1)[:2], 0.0, (*offset, 0, 0)[:2])
        bump = [*_numbers(options.get("bm", "")), 1][0]
        return _Map(texture, transform, _CHANNELS.get(options.get("imfchan", "")), bump)


def _share(text: str | None, default: float) -> float:
    return float(min(max([*_numbers(text or ""), default][0], 0), 1))


def _numbers(text: str) -> list[float]:
    return [float(word.replace(",", ".")) for word in re.findall(_NUMBER, text.partition("#")[0])[:3]]
