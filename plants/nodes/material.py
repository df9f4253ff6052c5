"""Material."""

from dataclasses import replace
from typing import Any

from plants.geometry import material
from plants.geometry.colour import from_hex
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.graph import settings as s
from plants.graph.context import Context
from plants.graph.document import Document, NodeData
from plants.graph.elements import MESH, at_faces, at_points, keeping_pools
from plants.graph.kinds import Node, node, setting_group
from plants.graph.varying import Varying
from plants.kitbash.finish_settings import FinishSettings
from plants.kitbash.images.choice import read_images
from plants.kitbash.images.pictures import Picture
from plants.modelling import surfacing
from plants.readers.materials.image_sets import side_stamps
from plants.readers.materials.images import SUFFIXES
from plants.texturing import tiling_patterns
from plants.texturing.finish import ReliefSource

_MOST_COLOURS = 6
_RAMP = ("paint", ("ramp",))
_EARTHS = {"from": ["#b5533c", "#d9a441", "#6f9a45", "#4f7f9c", "#9a8c7a", "#7a5238"], "jitter": 0.15}


def _stop(number: int, default: str) -> Any:
    shown = ("colours", tuple(range(number, _MOST_COLOURS + 1)))
    return s.colour(default, f"The ramp's colour number {number}.", group="Ramp", when=shown)


@setting_group
class _PaintSettings:
    paint: str = s.choice(
        ["plain", "ramp", *tiling_patterns.PATTERNS], "What to paint. Plain shows the image, if any."
    )
    colour: str = s.colour(
        "#ffffff", "The main colour, and the ramp's first. It tints an image.", randomise=_EARTHS
    )
    colour_2: str = s.colour(
        "#5c4632", "The pattern's marks, or the ramp's second colour.",
        randomise=_EARTHS, when=("paint", ("ramp", *tiling_patterns.PATTERNS)),
    )  # fmt: skip
    image: str = s.file(
        SUFFIXES, "A texture. Maps that lie beside it are used too.", when=("paint", ("plain",))
    )
    tiling: float = s.number(
        1, "How many times the image or pattern repeats across the UVs.",
        low=1e-4, high=1e4, soft=(0.1, 16), when=("paint", ("plain", *tiling_patterns.PATTERNS)),
    )  # fmt: skip
    where: Varying = s.number(
        1,
        "Which faces: those for which this is not 0. The others keep their material.",
        soft=(0, 1),
        varies=True,
    )
    ramp: Varying = s.number(
        "@height", "Where each point lies on the ramp, from 0 to 1. It takes the place of the UVs.",
        soft=(0, 1), varies=True, group="Ramp", when=_RAMP,
    )  # fmt: skip
    over: str = s.choice(
        ["points", "faces"], "Blend across faces, or give each one colour.", group="Ramp", when=_RAMP
    )
    fit: bool = s.toggle(
        True, "Stretches the ramp from each plant's lowest value to its highest.", group="Ramp", when=_RAMP
    )
    sharpness: float = s.share(
        0, "0 blends the colours, and 1 gives bands with hard edges.", group="Ramp", when=_RAMP
    )
    speckle: float = s.share(0, "Frays the ramp and flecks it.", group="Ramp", when=_RAMP)
    colours: int = s.integer(
        2, "How many colours the ramp has.", low=2, high=_MOST_COLOURS, group="Ramp", when=_RAMP
    )
    colour_3: str = _stop(3, "#6f9a45")
    colour_4: str = _stop(4, "#3f6b38")
    colour_5: str = _stop(5, "#8d857c")
    colour_6: str = _stop(6, "#f4f4f0")
    roughness: float = s.share(0.8, "0 is glossy and 1 is matt.", group="Surface")
    two_sided: bool = s.toggle(False, "Shows the backs of faces too, as for a leaf.", group="Surface")
    cutout: bool = s.toggle(False, "Leaves holes where the image is transparent.", group="Surface")


@node("Material", "Meshes")
class Material(_PaintSettings, FinishSettings, Node):
    """Colours faces: plainly, with an image, with a painted pattern, or with a ramp of colours over a formula.

    All of these share an atlas, but for images and whatever tiles, which keep their own.
    """

    inputs = MESH
    batch = True
    per_element = True
    keeps_pools = True
    reads_side_maps = True

    def run(self, context: Context) -> Geometry:
        look, finish = self._look(context), self.finish(self.roughness, self.two_sided)
        images = read_images(self.image, context) if self.paint == "plain" else None
        look = Picture(images).apply(look, finish) if images else finish.apply(look, self._surface())
        return keeping_pools(self, context, lambda own, mesh: own._painted(mesh, look))

    def _look(self, context: Context) -> material.Material:
        state = material.RenderState(self.two_sided, "mask" if self.cutout else "opaque")
        look = material.Material(context.node.name, state=state)
        if self.paint == "ramp":
            stops = (self.colour, self.colour_2, self.colour_3, self.colour_4, self.colour_5, self.colour_6)
            return replace(
                look,
                texture=tiling_patterns.ramp_texture(stops[: self.colours], self.sharpness, self.speckle),
            )
        if self.paint != "plain":
            return replace(
                look, texture=tiling_patterns.pattern_texture(self.paint, self.colour, self.colour_2)
            )
        return replace(look, colour=from_hex(self.colour))

    @classmethod
    def stamps(cls, node: NodeData, document: Document) -> object:
        return side_stamps(node.value("image"))

    def _surface(self) -> ReliefSource | None:
        if self.paint == "plain":
            return None
        if self.paint != "ramp":
            return tiling_patterns.PatternSurface(self.paint)
        return tiling_patterns.RampSurface(self.speckle) if self.speckle or self.emission_strength else None

    def _painted(self, mesh: Geometry, look: material.Material) -> Geometry:
        chosen = at_faces(self.where, mesh) != 0
        if not chosen.any():
            return mesh
        if look.texture is None:
            return surfacing.assign_material(mesh, chosen, look, None)
        corners = chosen[mesh.faces.owners]
        if self.paint == "ramp":
            uv = surfacing.ramp_uv(mesh, self._levels(mesh, corners), self.speckle > 0)
            return surfacing.assign_material(mesh, chosen, look, uv)
        uv = surfacing.surface_uv(mesh) * self.tiling
        tiles = bool(uv[corners].min() < -1e-3 or uv[corners].max() > 1 + 1e-3)
        return surfacing.assign_material(mesh, chosen, replace(look, separate=look.separate or tiles), uv)

    def _levels(self, mesh: Geometry, corners: Array) -> Array:
        if self.over == "faces":
            levels = at_faces(self.ramp, mesh)[mesh.faces.owners]
        else:
            levels = at_points(self.ramp, mesh)[mesh.faces.indices]
        if self.fit:
            levels[corners] = surfacing.normalise_per_plant(
                levels[corners], mesh.plants[mesh.faces.indices[corners]]
            )
        return levels
