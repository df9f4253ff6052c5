"""The sun, sky and backdrop at each time of day."""

from dataclasses import dataclass

import numpy as np

from plants.base.times_of_day import DAY
from plants.geometry.tables import Array

Colour = tuple[float, float, float]


@dataclass(frozen=True)
class Lighting:
    """Lights are linear, and 1 shows a white surface that faces them as white."""

    sun: Colour  # or moon
    sun_to_the_left: float  # degrees round from the viewer
    sun_height: float  # degrees
    sky: Colour
    bounce: Colour  # from the ground
    lamp: Colour  # a weak light beside the viewer, so that no side of a plant is flat
    background: Colour  # sRGB
    bloom: float  # the share of a glow that spreads round it in the picture
    pallor: float = 0.0  # how far colours fade to grey, as they do for an eye in the dark

    @property
    def exposure(self) -> Array:
        """(3,) about how bright it makes things, as a share of the day's."""
        own, day = (np.add(light.sky, np.multiply(light.sun, 0.4)) for light in (self, LIGHTINGS[DAY]))
        return np.asarray(own / day)


LIGHTINGS = {
    DAY: Lighting(
        sun=(1.06, 0.965, 0.816),
        sun_to_the_left=62,
        sun_height=45,
        sky=(0.40, 0.48, 0.60),
        bounce=(0.36, 0.31, 0.22),
        lamp=(0.18, 0.175, 0.17),
        background=(0.149, 0.196, 0.200),
        bloom=0.1,
    ),
    # The sun is low and behind the plants, where it shines through their leaves.
    "dusk": Lighting(
        sun=(1.9, 1.12, 0.5),
        sun_to_the_left=138,
        sun_height=21,
        sky=(0.22, 0.27, 0.44),
        bounce=(0.21, 0.16, 0.14),
        lamp=(0.19, 0.15, 0.14),
        background=(0.165, 0.150, 0.200),
        bloom=0.25,
    ),
    "night": Lighting(
        sun=(0.10, 0.17, 0.33),
        sun_to_the_left=-105,
        sun_height=42,
        sky=(0.032, 0.056, 0.13),
        bounce=(0.014, 0.024, 0.05),
        lamp=(0.022, 0.036, 0.07),
        background=(0.035, 0.052, 0.095),
        bloom=0.55,
        pallor=0.45,
    ),
}
