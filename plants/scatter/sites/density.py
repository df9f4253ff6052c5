"""Rules that make plants rarer in some places than in others."""

import numpy as np

from plants.geometry import vectors
from plants.geometry.noise import noise
from plants.geometry.tables import Array
from plants.scatter.sites.habitat import Rule
from plants.scatter.sites.regions import Region


def by_height(low: float, high: float, centre: Array | None) -> Rule:
    """Only between two heights, which are measured from `centre` on a planet."""

    def density(points: Array) -> Array:
        heights = points[:, 2] if centre is None else vectors.lengths(points - centre)
        return np.asarray((heights >= low) & (heights <= high), float)

    return Rule(density, "no ground in the region lies between min_height and max_height. Widen them.")


def by_image(greys: Array, region: Region, name: str) -> Rule:
    """As bright as an image, laid over the region with its top towards +Y."""

    def density(points: Array) -> Array:
        across, up = ((points[:, :2] - region.low) / np.maximum(region.high - region.low, 1e-12)).T
        rows, columns = (
            np.clip(s * n, 0, n - 1).astype(int) for s, n in zip((1 - up, across), greys.shape, strict=True)
        )
        return np.asarray(greys[rows, columns] / max(brightest, 1e-9))

    brightest = float(greys.max())
    return Rule(
        density,
        f"the mask {name} is empty: it is black over the whole region. Paint white where plants grow, "
        "or change mask_channel or mask_invert.",
    )


def by_noise(amount: float, size: float, seed: int) -> Rule:
    """In drifts about `size` metres across."""

    def density(points: Array) -> Array:
        field = noise(points / size + 0.43, seed, octaves=2)[:, 0]
        # Never quite nothing, or a region smaller than one drift could be left with no place at all.
        return np.asarray(1 - 0.995 * (1 - (1 - amount) ** 2) * vectors.smoothstep(0.3, -0.05, field))

    return Rule(density, "patchiness leaves no place. Lower it, or lower patch_size.")


def edge_falloff(region: Region, edge: float, points: Array) -> Array:
    """0 on the region's border, rising to 1 at `edge` metres inside it."""
    return np.asarray(np.clip(region.depth(points) / edge, 0, 1))


def by_edge(region: Region, edge: float) -> Rule:
    return Rule(
        lambda points: edge_falloff(region, edge, points),
        "the edge is far wider than the region. Lower edge.",
    )
