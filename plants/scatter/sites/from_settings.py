"""The pieces of a habitat, each from its own group of settings."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from plants.base.errors import SporelingError
from plants.geometry.tables import Array
from plants.graph.context import Context
from plants.graph.values import SuppliedHeights
from plants.readers import rasters
from plants.scatter import inputs
from plants.scatter.errors import NoRoomError
from plants.scatter.grounds.ground import Ground, GroundSurface
from plants.scatter.settings import (
    ClearanceSettings,
    DensitySettings,
    GroundSettings,
    MaskSettings,
    RegionSettings,
)
from plants.scatter.sites import density, distances, regions
from plants.scatter.sites.distances import Distance
from plants.scatter.sites.habitat import Rule
from plants.scatter.sites.regions import Region


def ground_of(settings: GroundSettings, surface: GroundSurface | None, centre: Array) -> Ground:
    outward = settings.up == "outward" and surface is not None
    return Ground(surface, centre, outward, settings.align, settings.sink)


def region_of(settings: RegionSettings, radius: float, surface: GroundSurface | None) -> Region:
    centre = np.array(settings.centre)
    match settings.region:
        case "disc":
            return regions.disc(centre, radius)
        case "ring":
            return regions.ring(centre, radius, settings.band)
        case "rectangle":
            return regions.rectangle(centre, (settings.width, settings.length))
        case "tile":
            return regions.rectangle(centre, (settings.width, settings.width), tiles=True)
        case "path" if settings.path:
            return regions.path(np.array(settings.path), settings.band)
        case "path":
            raise SporelingError("the path has no points. Write some, as in 0, 0, 0; 1, 0, 0.")
    if surface is None:
        raise NoRoomError("the region is the whole ground, but it has none. Wire a mesh into ground.")
    low, high = surface.bounds
    # A little larger, so that upright faces at the rim are inside it.
    whole = regions.rectangle((low + high) / 2, (high - low)[:2] + 1e-6 * (high - low).max())
    return replace(whole, girth=np.inf)


def height_rule(settings: GroundSettings, centre: Array) -> Rule:
    origin = centre if settings.up == "outward" else None
    return density.by_height(settings.min_height, settings.max_height, origin)


def density_rules(
    settings: DensitySettings, region: Region, edge: float, seed: int, warn: Callable[[str], None]
) -> list[Rule]:
    """`edge` is the metres from the region's border over which plants thin out."""
    rules = []
    if settings.mask:
        rules.append(mask_rule(settings, region, warn))
    if edge:
        rules.append(density.by_edge(region, edge))
    if settings.patchiness:
        rules.append(density.by_noise(settings.patchiness, settings.patch_size, seed))
    return rules


def mask_rule(settings: MaskSettings, region: Region, warn: Callable[[str], None]) -> Rule:
    if isinstance(settings.mask, SuppliedHeights):
        values = rasters.masks.mask_of(settings.mask.heights, settings.mask_invert)
        return density.by_image(values[::-1] if settings.mask_flip else values, region, "array")
    if not isinstance(settings.mask, str):
        raise SporelingError("mask takes an image file or an array, not a mesh.")
    path = Path(settings.mask)
    raw = rasters.RawLayout(
        settings.mask_raw_width, settings.mask_raw_type, settings.mask_raw_byte_order, "mask_"
    )
    mask = rasters.read_mask(path, settings.mask_channel, settings.mask_invert, raw)
    for warning in mask.warnings:
        warn(warning)
    return density.by_image(mask.values[::-1] if settings.mask_flip else mask.values, region, path.name)


def avoidance_of(settings: ClearanceSettings, context: Context) -> tuple[Distance, float] | None:
    """The distance to all that is avoided or kept out, if anything is, and the metres to keep from it."""
    avoided = inputs.input_geometries(context, "avoid")
    parts = [distances.distance_to(avoided)] if avoided else []
    if settings.keep_out_area:
        if len(settings.keep_out_area) < 3:
            raise SporelingError(
                "keep_out_area needs three corners or more, as in 0, 0, 0; 1, 0, 0; 0, 1, 0."
            )
        outline = regions.segments(np.array(settings.keep_out_area), closed=True)
        parts.append(lambda points, _: regions.distance_to_area(points, outline))
    if settings.keep_out_path:
        trail = regions.path(np.array(settings.keep_out_path), settings.keep_out_width)
        parts.append(lambda points, _: -trail.depth(points))
    return (distances.nearest_of(parts), settings.avoid_distance) if parts else None


def gathering_of(settings: ClearanceSettings, context: Context) -> tuple[Distance, float] | None:
    """The distance to all that plants gather round, if anything, and the metres to stay within."""
    gathered = inputs.input_geometries(context, "gather")
    return (distances.distance_to(gathered), settings.gather_distance) if gathered else None
