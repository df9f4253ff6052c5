"""How a surface looks."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import ClassVar, Literal, Protocol, TypeAlias

import numpy as np

from plants.geometry.tables import Array

Wrap: TypeAlias = Literal["repeat", "clamp", "mirror"]
AlphaMode: TypeAlias = Literal["opaque", "mask", "blend"]

_FAINT = 0.05  # a blended surface with less alpha than this counts as a hole


@dataclass(frozen=True)
class Sampler:
    """How a texture is read: outside 0..1, between its texels, and from afar."""

    wrap_u: Wrap = "repeat"
    wrap_v: Wrap = "repeat"
    nearest: bool = False  # square texels, as in pixel art
    mipmaps: bool = True
    max_lod: int | None = None  # the smallest mip to use, in formats that can say so

    def texel_indices(self, uv: Array, height: int, width: int) -> tuple[Array, Array]:
        """The row from the top, and the column, that each of (n, 2) UVs falls on."""
        rows, columns = (
            (1 - _wrapped(uv[:, 1], self.wrap_v)) * height,
            _wrapped(uv[:, 0], self.wrap_u) * width,
        )
        return rows.astype(np.intp).clip(0, height - 1), columns.astype(np.intp).clip(0, width - 1)


def _wrapped(values: Array, wrap: Wrap) -> Array:
    if wrap == "clamp":
        return values.clip(0, 1)
    return values % 1 if wrap == "repeat" else 1 - np.abs(values % 2 - 1)


CLAMPED = Sampler("clamp", "clamp")


@dataclass(frozen=True)
class Texture:
    """An image and its sampler. Two images are the same when their keys are."""

    key: str  # a recipe or a digest: equal keys must mean equal pixels
    pixels: Array = field(compare=False, repr=False)  # (height, width, 4) uint8 sRGB, top row first
    name: str = field(default="texture", compare=False)
    sampler: Sampler = Sampler()
    # In an atlas: the top, left, height and width of each tile.
    tiles: tuple[tuple[int, ...], ...] = field(default=(), compare=False, repr=False)
    # If it was painted: what paints it again with so many times the pixels along each side. It must pickle.
    repaint: "Callable[[int], Texture] | None" = field(default=None, compare=False, repr=False)
    # Whether what has less than half alpha already has the nearest other colour.
    is_bled: bool = field(default=False, compare=False, repr=False)

    def enlarged(self, factor: int) -> "Texture":
        """Painted again with so many times the pixels along each side, or as it is if it cannot be."""
        return self.repaint(factor) if self.repaint and factor > 1 else self

    def texels(self, uv: Array) -> Array:
        """(n, 4) uint8: the texel at each of (n, 2) UVs."""
        return np.asarray(self.pixels[self.sampler.texel_indices(uv, *self.pixels.shape[:2])])


@dataclass(frozen=True)
class RenderState:
    """What a renderer must switch to draw a material. The alpha modes are glTF's."""

    two_sided: bool = False
    alpha_mode: AlphaMode = "opaque"
    cutoff: float = 0.5  # a mask hides what has less alpha than this. Baking moves it to a half


@dataclass(frozen=True)
class Maps:
    """A material's images besides its colour, on the same UVs and at any size. They hold final values.

    Where one is missing, or is left out, the material's own plain value stands in.
    """

    normal: Texture | None = None  # linear, in tangent space, with green towards rising V
    orm: Texture | None = None  # linear: occlusion, roughness, metalness, and translucency in alpha
    emission: Texture | None = None  # sRGB, times `emission_strength`
    orm_has_depth: ClassVar[bool] = False

    def load(self) -> "Maps":
        return self


class ImpostorMaps(Maps):
    """With depth in the place of metalness."""

    orm_has_depth = True


class MapSource(Protocol):
    """Maps, or a recipe that makes them only when they are wanted. It must hash and pickle."""

    def load(self) -> Maps: ...


@dataclass(frozen=True)
class Material:
    """A colour times a texture, and maps. UV (0, 0) is the texture's bottom left."""

    name: str = "plain"
    colour: tuple[float, float, float] = (1.0, 1.0, 1.0)  # sRGB, 0 to 1
    texture: Texture | None = None
    # Tiling and imported textures keep a material of their own. All others share the atlas, with
    # their UVs held within 0..1.
    separate: bool = False
    state: RenderState = RenderState()
    roughness: float = 0.8
    opacity: float = 1.0  # multiplies the texture's alpha. Baking works it in, as it does the colour
    metalness: float = 0.0
    translucency: float = 0.0  # the share of light that comes through from behind
    emission: tuple[float, float, float] = (0.0, 0.0, 0.0)  # sRGB
    emission_strength: float = 0.0  # multiplies that in linear light. At 0 nothing glows
    map_source: MapSource = Maps()

    @property
    def maps(self) -> Maps:
        """The first look at a painted material's takes time, so a draft does without."""
        return self.map_source.load()

    @property
    def glows(self) -> bool:
        return self.emission_strength > 0 and (any(self.emission) or self.maps.emission is not None)

    @property
    def emission_image(self) -> Texture:
        """The emission map, or else one texel of the plain emission."""
        texel = np.rint(np.clip([[[*self.emission, 1]]], 0, 1) * 255).astype(np.uint8)
        return self.maps.emission or Texture(f"plain {texel.tolist()}", texel, "emission")

    @property
    def cutout(self) -> bool:
        return self.state.alpha_mode == "mask"

    @property
    def uses_alpha(self) -> bool:
        return self.state.alpha_mode != "opaque"

    @property
    def least_alpha(self) -> np.int16:  # not an int, as numpy 2.0 crashes on comparing bytes with 256
        """The lowest of a texel's 256 alphas at which the surface shows. At 256 it never does."""
        threshold = {"opaque": 0.0, "mask": self.state.cutoff, "blend": _FAINT}[self.state.alpha_mode]
        return np.int16(np.searchsorted(np.arange(256) / 255 * self.opacity, threshold))


PLAIN = Material(colour=(0.72, 0.7, 0.66))
