"""The sun, sky and backdrop at each time of day."""

from dataclasses import dataclass, replace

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


@dataclass(frozen=True)
class Sky:
    """A time of day out of doors, in linear light."""

    light: Lighting  # its sun stands as it does for a walker
    zenith: Colour
    horizon: Colour  # and the haze
    glow: Colour  # that is added to both towards the sun
    cloud: Colour  # where the sun is on it
    sun_over_orbit: tuple[float, float]  # degrees to the left and up: high, so that clearings are in the sun
    stars: float = 0.0


SKIES = {
    DAY: Sky(
        replace(
            LIGHTINGS[DAY],
            sun=(1.9, 1.6, 1.15),
            sun_to_the_left=112,
            sun_height=47,
            sky=(0.50, 0.66, 0.88),
            bounce=(0.40, 0.42, 0.22),
        ),
        zenith=(0.10, 0.30, 0.80),
        horizon=(0.50, 0.68, 0.80),
        glow=(0.62, 0.46, 0.18),
        cloud=(1.15, 1.10, 1.02),
        sun_over_orbit=(88, 56),
    ),
    "dusk": Sky(
        replace(
            LIGHTINGS["dusk"],
            sun=(3.4, 1.75, 0.6),
            sun_to_the_left=148,
            sun_height=25,
            sky=(0.34, 0.40, 0.70),
            bounce=(0.24, 0.18, 0.15),
        ),
        zenith=(0.08, 0.12, 0.36),
        horizon=(0.42, 0.31, 0.36),
        glow=(0.95, 0.40, 0.04),
        cloud=(0.95, 0.52, 0.42),
        sun_over_orbit=(120, 26),
    ),
    "night": Sky(
        replace(
            LIGHTINGS["night"],
            sun=(0.26, 0.42, 0.80),
            sun_to_the_left=-140,
            sun_height=44,
            sky=(0.06, 0.11, 0.28),
            bounce=(0.02, 0.036, 0.07),
        ),
        zenith=(0.003, 0.008, 0.032),
        horizon=(0.018, 0.040, 0.085),
        glow=(0.03, 0.05, 0.09),
        cloud=(0.04, 0.06, 0.11),
        sun_over_orbit=(-105, 50),
        stars=1.0,
    ),
}
