"""Crown profiles: a width at each height, for the lengths of branches and for envelopes."""

import numpy as np

from plants.geometry.tables import Array

# From the bottom to the top, at even steps.
PROFILES = {
    "even": (1, 1),
    "tapering": (1, 0.85, 0.65, 0.42),
    "cone": (0.88, 1, 0.87, 0.74, 0.61, 0.48, 0.35, 0.21, 0.07),
    "dome": (0.8, 0.98, 1, 0.97, 0.9, 0.8, 0.67, 0.48, 0.15),
    "round": (0.35, 0.7, 0.88, 0.97, 1, 0.97, 0.88, 0.68, 0.2),
    "oval": (0.45, 0.8, 0.97, 1, 0.95, 0.84, 0.68, 0.46, 0.15),
    "column": (0.6, 0.92, 1, 1, 1, 0.96, 0.86, 0.64, 0.2),
    "vase": (0.25, 0.4, 0.55, 0.7, 0.85, 0.96, 1, 0.88, 0.4),
    "umbrella": (0.5, 0.8, 0.95, 1, 1, 0.98, 0.92, 0.78, 0.45),
}


def width_at(profile: str, shares: Array) -> Array:
    """From 0 to 1, at these shares of the way up."""
    widths = PROFILES[profile]
    return np.asarray(np.interp(shares, np.linspace(0, 1, len(widths)), widths))
