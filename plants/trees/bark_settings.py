"""The settings of a tree's bark, and the material that they make."""

from plants.geometry.material import Material
from plants.graph import settings as s
from plants.graph.context import Context
from plants.graph.kinds import setting_group
from plants.kitbash.images.choice import read_images
from plants.kitbash.images.pictures import Picture
from plants.readers.materials.images import SUFFIXES
from plants.texturing.bark import BarkSurface, bark_texture
from plants.texturing.bark_patterns import BARKS
from plants.texturing.finish import Finish

_PAINTED: s.Options = {"group": "Bark", "replaced_by": "image"}


@setting_group
class BarkSettings:
    """A node with these declares `reads_side_maps`, and has the image's `side_stamps` among its stamps."""

    bark: str = s.choice(tuple(BARKS), "The kind of bark to paint.", **_PAINTED)
    colour: str = s.colour("#75604a", "The bark's main colour.", **_PAINTED)
    crack_colour: str = s.colour("#30241b", "The colour of its furrows, dashes or rings.", **_PAINTED)
    lichen: float = s.share(0.1, "How much of the bark lichen covers.", **_PAINTED)
    lichen_colour: str = s.colour("#8b9370", "The lichen's colour.", **_PAINTED)
    image: str = s.file(
        SUFFIXES,
        "Your own bark, upright and tiling both ways. Maps that lie beside it are used too.",
        group="Bark",
    )
    bark_size: float = s.number(
        0.8, "How far round the trunk one repeat of the bark reaches.",
        low=0.01, high=100, soft=(0.2, 2), unit="m", group="Bark",
    )  # fmt: skip
    bump: float = s.number(0.5, "How far the bark stands out.", low=0, high=4, soft=(0, 1.5), group="Bark")
    roughness: float = s.share(0.85, "0 is glossy and 1 is matt.", group="Bark")

    def bark_material(self, context: Context) -> Material:
        """It repeats, with U round the branch and V along it. An image that cannot be read is a warning."""
        finish, material = Finish(self.roughness, self.bump), Material("bark", separate=True)
        if images := read_images(self.image, context):
            return Picture(images).apply(material, finish)
        surface = BarkSurface(self.bark, self.lichen)
        texture = bark_texture(surface, self.colour, self.crack_colour, self.lichen_colour)
        return finish.apply(Material("bark", texture=texture, separate=True), surface)

    def bark_aspect(self, context: Context) -> float:
        """The texture's height over its width. Texels are square where V advances that much more slowly than U."""
        if images := read_images(self.image, context):
            rows, columns, _ = images.colour.pixels.shape
            return float(rows / columns)
        return BARKS[self.bark][1]
