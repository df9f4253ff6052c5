"""Painting a part's tile of the atlas from its settings."""

from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np

from plants.geometry.colour import from_hex, to_hex
from plants.geometry.hashing import digest
from plants.geometry.material import Texture
from plants.geometry.tables import Array
from plants.geometry.vectors import smoothstep
from plants.texturing import outlines, part_patterns
from plants.texturing.finish import Relief

PATTERNS = ("none", *part_patterns.PATTERNS)
OUTLINES = ("none", *outlines.OUTLINES)


@dataclass(frozen=True)
class Paint:
    layout: str
    colour: str
    base_colour: str
    base_reach: float
    tip_colour: str
    tip_reach: float
    pattern: str
    pattern_colour: str
    pattern_strength: float
    pattern_count: int
    grain: float
    outline: str
    size: int = part_patterns.TILE_SIZE  # the tile's height in pixels, with its margins

    @property
    def surface(self) -> "Paint":
        """Without what only its colours depend on, so that a change of colour paints no map again."""
        colours = dict.fromkeys(("colour", "base_colour", "tip_colour", "pattern_colour"), "")
        plain = replace(self, pattern_strength=0, pattern_count=1) if self.pattern == "none" else self
        return replace(plain, base_reach=0, tip_reach=0, **colours)  # type: ignore[arg-type]

    def relief(self, enlarged: int) -> Relief:
        size = self.size * enlarged
        along, fibres = (_values(mask) for mask in part_patterns.grain_masks(self.layout, size))
        markings, shade = np.zeros_like(along), np.float32(0)
        rise, dullness, opacity = part_patterns.RELIEFS.get(self.pattern, (0, 0, 0))
        if self.pattern != "none":
            markings = _values(
                part_patterns.pattern_mask(self.layout, self.pattern, self.pattern_count, size)
            )
        if self.outline != "none":
            shade = _values(outlines.cutout_masks(self.layout, self.outline, size)[1])  # type: ignore[assignment]
        # Faint markings are still felt, as veins are.
        felt, grain = markings * self.pattern_strength**0.5, (fibres - 0.4) * self.grain
        height = rise * felt - 0.9 * grain - 0.8 * shade
        thinness = (1 - opacity * felt) * (1 - 0.5 * shade)
        return Relief(
            height, markings, along, dullness * felt + 0.6 * grain, thinness, size / part_patterns.TILE_SIZE
        )

    def towards(self, colour: str, share: float) -> "Paint":
        """With every colour that share of the way to another, keeping its lightness beside the main one."""
        if share <= 0:
            return self
        main, target = np.mean(from_hex(self.colour)) + 0.05, np.array(from_hex(colour))

        def moved(old: str) -> str:
            own = np.array(from_hex(old))
            return to_hex(own + (target * np.clip((own.mean() + 0.05) / main, 0.6, 1.3) - own) * share)

        return replace(
            self,
            colour=moved(self.colour),
            base_colour=moved(self.base_colour),
            tip_colour=moved(self.tip_colour),
            pattern_colour=moved(self.pattern_colour),
        )


def _values(mask: object) -> Array:
    return np.asarray(mask, np.float32) / 255


@lru_cache(maxsize=96)
def paint_tile(paint: Paint) -> Texture:
    from PIL import Image, ImageChops

    along = np.linspace(0, 1, 256)[:, None]
    ramp = np.tile(from_hex(paint.colour), (256, 1))
    for colour, reach, distance in (
        (paint.base_colour, paint.base_reach, along),
        (paint.tip_colour, paint.tip_reach, 1 - along),
    ):
        if reach > 0:
            ramp += (np.array(from_hex(colour)) - ramp) * smoothstep(reach, reach * 0.15, distance)
    ragged, fibres = part_patterns.grain_masks(paint.layout, paint.size)
    image = Image.merge(
        "RGB", [ragged.point(np.rint(channel * 255).astype(int).tolist()) for channel in ramp.T]
    )
    if paint.pattern != "none":
        mask = part_patterns.pattern_mask(paint.layout, paint.pattern, paint.pattern_count, paint.size)
        image.paste(
            paint.pattern_colour, mask=mask.point(lambda level: round(level * paint.pattern_strength))
        )
    # Multiplying a colour by itself darkens it and deepens it, where black would turn it grey.
    deeper = ImageChops.multiply(image, image.point(lambda level: 90 + level * 130 // 255))
    image.paste(deeper, mask=fibres.point(lambda level: round(level * paint.grain)))
    if paint.outline == "none":
        image.putalpha(255)
    else:
        cover, shade = outlines.cutout_masks(paint.layout, paint.outline, paint.size)
        image.paste(deeper, mask=shade)
        image.putalpha(cover)
    return Texture(digest(paint), np.asarray(image), "paint", repaint=partial(_paint_enlarged, paint))


def _paint_enlarged(paint: Paint, factor: int) -> Texture:
    return paint_tile(replace(paint, size=paint.size * factor))
