"""How a surface looks."""

from dataclasses import dataclass, field

from plants.geometry.tables import Array


@dataclass(frozen=True)
class Texture:
    """An image. Two textures are the same when their keys are."""

    key: str  # a recipe or a digest: equal keys must mean equal pixels
    pixels: Array = field(compare=False, repr=False)  # (height, width, 4) uint8 sRGB, top row first
    name: str = field(default="texture", compare=False)


@dataclass(frozen=True)
class Material:
    """A colour times a texture. UV (0, 0) is the texture's bottom left."""

    name: str = "plain"
    colour: tuple[float, float, float] = (1.0, 1.0, 1.0)  # sRGB, 0 to 1
    texture: Texture | None = None
    # Tiling and imported textures keep a material of their own. All others share the atlas, with
    # their UVs held within 0..1.
    separate: bool = False
    two_sided: bool = False
    cutout: bool = False  # hide where the texture's alpha is under a half
    roughness: float = 0.8


PLAIN = Material(colour=(0.72, 0.7, 0.66))
