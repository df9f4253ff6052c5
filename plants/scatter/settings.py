"""The groups of settings that scattering nodes inherit, and that the two steps of scattering read."""

from plants.base import limits
from plants.graph import settings
from plants.graph.kinds import setting_group
from plants.graph.values import SuppliedHeights
from plants.graph.varying import Varying
from plants.graph.weights import checked_weights
from plants.readers import rasters
from plants.readers.rasters import from_raw, masks
from plants.scatter import records
from plants.scatter.records import Record

_Points = tuple[tuple[float, float, float], ...]
_MASKED = ("mask", rasters.EXTENSIONS)
_RAW_MASK = ("mask", tuple(from_raw.TYPES_BY_EXTENSION))


@setting_group
class SpacingSettings:
    """An exact count of plants, and how far apart they stand."""

    count: int = settings.integer(
        20, "How many plants to place.", low=0, high=limits.PLANTS, soft=(1, 300), randomise="10..30"
    )
    radius: float = settings.number(
        1.0,
        "The radius of the disc or ring.",
        low=1e-4,
        high=1e5,
        soft=(0.05, 15),
        unit="m",
        when=("region", ("disc", "ring")),
    )
    min_separation: float = settings.number(
        0.05, "No two sites are closer than this.", low=0, high=1e5, soft=(0, 1), unit="m"
    )
    max_separation: float = settings.number(
        0,
        "Each later plant lies within this of an earlier one. 0 is off.",
        low=0,
        high=1e5,
        soft=(0, 2),
        unit="m",
    )
    footprint: float = settings.number(
        0,
        "The share of a plant's width that others keep clear. At 1 none touch; 0 is off.",
        low=0,
        high=10,
        soft=(0, 1.5),
    )
    clumping: float = settings.share(
        0, "How much plants grow beside one another. 0 is even.", randomise="0..0.7"
    )
    attempts: int = settings.integer(
        100, "How many places to try for each plant.", low=1, high=2000, soft=(1, 300)
    )
    layout: int = settings.integer(
        0, "Another number puts the same plants in other places.", low=0, high=2**31 - 1, soft=(0, 100)
    )


@setting_group
class PlantSettings:
    """What differs from one plant to the next."""

    rotation: Varying = settings.number(
        "0..360",
        "How far each plant is turned about its own axis.",
        low=-3600,
        high=3600,
        soft=(0, 360),
        unit="°",
        varies=True,
        group="Each plant",
    )
    tilt: Varying = settings.number(
        0,
        "How far each plant tips over, in a direction of its own.",
        low=0,
        high=90,
        soft=(0, 45),
        unit="°",
        varies=True,
        group="Each plant",
        randomise={"between": "0..5", "spread": 1},
    )
    scale: Varying = settings.number(
        1,
        "The size of each plant.",
        low=1e-4,
        high=1e4,
        soft=(0.1, 3),
        varies=True,
        group="Each plant",
        randomise={"between": "0.9..1.1", "spread": 0.2},
    )
    variants: int = settings.integer(
        0,
        "0 makes every plant unique. N makes a pool of N plants of each species, instanced.",
        low=0,
        high=10_000,
        soft=(0, 32),
        group="Each plant",
    )
    weights: str = settings.text(
        "",
        "How common each species is: 3, 1 in their order, or Fern=3, Grass=1. The rest are 1.",
        check=checked_weights,
        group="Each plant",
    )
    tuft: Varying = settings.integer(
        1,
        "How many plants share each base. A tuft counts as one site.",
        low=1,
        high=64,
        soft=(1, 9),
        varies=True,
        group="Each plant",
    )
    tuft_spread: float = settings.number(
        30, "How far the plants of a tuft lean apart.", low=0, high=90, unit="°", group="Each plant"
    )


@setting_group
class RegionSettings:
    """The shape that is filled. The inspector puts its `radius` beside the count."""

    region: str = settings.choice(
        ("disc", "ring", "rectangle", "path", "ground", "tile"),
        "The shape to fill, seen from above. A tile is a square whose spacing holds across its seams.",
        group="Region",
    )
    centre: tuple[float, float, float] = settings.place(
        "The middle of the region. Z is the height of level ground.", soft=(-15, 15), group="Region"
    )
    width: float = settings.number(
        2,
        "The rectangle's size along X, or the tile's side.",
        low=1e-4,
        high=1e5,
        soft=(0.1, 50),
        unit="m",
        group="Region",
        when=("region", ("rectangle", "tile")),
    )
    length: float = settings.number(
        2,
        "The rectangle's size along Y.",
        low=1e-4,
        high=1e5,
        soft=(0.1, 50),
        unit="m",
        group="Region",
        when=("region", ("rectangle",)),
    )
    path: _Points = settings.points(
        ((-1, 0, 0), (0, 0.4, 0), (1, 0, 0)),
        "The points that the path runs through.",
        group="Region",
        when=("region", ("path",)),
    )
    band: float = settings.number(
        0.3,
        "The width of the ring or path.",
        low=1e-4,
        high=1e5,
        soft=(0.02, 5),
        unit="m",
        group="Region",
        when=("region", ("ring", "path")),
    )
    edge: float = settings.number(
        0,
        "Plants thin out and shrink over this distance from the region's border.",
        low=0,
        high=1e5,
        soft=(0, 5),
        unit="m",
        group="Region",
        when=("region", ("disc", "ring", "rectangle", "path", "ground")),
    )
    edge_scale: float = settings.share(
        0.5,
        "The size of plants at the very border, when there is an edge.",
        low=0.01,
        group="Region",
        when=("region", ("disc", "ring", "rectangle", "path", "ground")),
    )


@setting_group
class GroundSettings:
    """How plants meet the ground, and which of it they use."""

    align: float = settings.share(0, "0 stands plants upright, and 1 square to the ground.", group="Ground")
    sink: float = settings.number(
        0,
        "How much deeper plants go than it takes to bury their bases.",
        low=0,
        high=1e4,
        soft=(0, 0.2),
        unit="m",
        group="Ground",
    )
    min_slope: float = settings.number(
        0, "Nothing grows on flatter ground.", low=0, high=180, soft=(0, 90), unit="°", group="Ground"
    )
    max_slope: float = settings.number(
        90,
        "Nothing grows on steeper ground. Past 90° is an underside.",
        low=0,
        high=180,
        unit="°",
        group="Ground",
    )
    min_height: float = settings.number(
        -10_000,
        "Nothing grows lower.",
        low=-limits.COORDINATE,
        high=limits.COORDINATE,
        soft=(-10, 10),
        unit="m",
        group="Ground",
    )
    max_height: float = settings.number(
        10_000,
        "Nothing grows higher.",
        low=-limits.COORDINATE,
        high=limits.COORDINATE,
        soft=(-10, 10),
        unit="m",
        group="Ground",
    )
    up: str = settings.choice(
        ("sky", "outward"),
        "Which way is up. Outward, for planets, measures slope and height from the centre.",
        group="Ground",
    )
    repair_ground: bool = settings.toggle(
        True, "Grow on faces that are flipped by mistake, and never inside rocks.", group="Ground"
    )
    show_ground: bool = settings.toggle(
        True, "Bring the ground into the patch. Layers that share one show it once.", group="Ground"
    )
    export_ground: bool = settings.toggle(
        False,
        "Export the ground too. Otherwise it is only shown.",
        group="Ground",
        when=("show_ground", (True,)),
    )


@setting_group
class DriftSettings:
    """Noise that makes plants rarer in some places than in others."""

    patchiness: float = settings.share(
        0, "How much noise gathers plants into drifts, with gaps between.", group="Density"
    )
    patch_size: float = settings.number(
        1,
        "About how wide the drifts of patchiness are.",
        low=1e-3,
        high=1e5,
        soft=(0.1, 10),
        unit="m",
        group="Density",
    )


@setting_group
class MaskSettings:
    """An image that does the same."""

    mask: str | SuppliedHeights = settings.file(
        rasters.EXTENSIONS, "An image laid over the region. Plants grow where it is bright.", group="Mask"
    )
    mask_channel: str = settings.choice(
        masks.CHANNELS,
        "What to read. Auto is its brightness, less what is transparent, unless alpha is a layer of a splat map. "
        "Classic always hides what is transparent, as release 1 did.",
        group="Mask",
        when=_MASKED,
    )
    mask_invert: bool = settings.toggle(
        False, "Plants grow where it is dark instead.", group="Mask", when=_MASKED
    )
    mask_flip: bool = settings.toggle(
        False, "Its first row is towards -Y, as in Unity's raw files.", group="Mask", when=_MASKED
    )
    mask_raw_width: int = settings.integer(
        0,
        "The pixels in a row of a raw file. 0 is for a square one.",
        low=0,
        soft=(0, 4097),
        group="Mask",
        when=_RAW_MASK,
    )
    mask_raw_type: str = settings.choice(
        from_raw.TYPES, "A raw file's type of number.", group="Mask", when=_RAW_MASK
    )
    mask_raw_byte_order: str = settings.choice(
        from_raw.BYTE_ORDERS,
        "A raw file's byte order: little is Windows', and big is Mac's.",
        group="Mask",
        when=_RAW_MASK,
    )


@setting_group
class DensitySettings(DriftSettings, MaskSettings):
    pass


@setting_group
class ClearanceSettings:
    """What plants keep clear of, or stay near."""

    avoid_distance: float = settings.number(
        0,
        "The gap to keep from whatever is wired into avoid, and from what is kept out.",
        low=0,
        high=1e5,
        soft=(0, 2),
        unit="m",
        group="Keeping clear",
    )
    gather_distance: float = settings.number(
        0.5,
        "Plants stay this near to whatever is wired into gather.",
        low=1e-4,
        high=1e5,
        soft=(0.05, 3),
        unit="m",
        group="Keeping clear",
    )
    keep_out_area: _Points = settings.points(
        (), "The corners of an area where nothing grows.", group="Keeping clear"
    )
    keep_out_path: _Points = settings.points(
        (), "The points of a path where nothing grows.", group="Keeping clear"
    )
    keep_out_width: float = settings.number(
        0.5, "The width of that path.", low=0, high=1e5, soft=(0.05, 5), unit="m", group="Keeping clear"
    )


@setting_group
class HandEditSettings:
    """What the artist did in the viewport."""

    edits: tuple[Record, ...] = settings.records(
        "Single plants that were re-rolled, deleted, moved or pinned.", check=records.checked_edits
    )
    strokes: tuple[Record, ...] = settings.records(
        "Brush strokes that thin the plants out, or bring them back.", check=records.checked_strokes
    )


@setting_group
class PatchSettings(
    SpacingSettings,
    PlantSettings,
    RegionSettings,
    GroundSettings,
    DensitySettings,
    ClearanceSettings,
    HandEditSettings,
):
    """All that it takes to scatter an exact count of plants over a region."""
