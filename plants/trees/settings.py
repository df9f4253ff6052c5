"""The settings of a Branch and of Foliage."""

from collections.abc import Mapping
from typing import Any

from plants.graph import settings as s
from plants.graph.kinds import setting_group
from plants.graph.varying import Varying
from plants.kitbash.arranging import ARRANGEMENTS
from plants.trees.bark_settings import BarkSettings
from plants.trees.cuts import checked_cuts
from plants.trees.profiles import PROFILES

ENVELOPES = ("none", *(name for name in PROFILES if name not in ("even", "tapering")))
_SHAPED = ("envelope", ENVELOPES[1:])


def _share(default: float | str, help: str, group: str, **options: Any) -> Varying:
    declared: Varying = s.share(default, help, varies=True, group=group, **options)
    return declared


def _number(
    default: float | str, help: str, group: str, high: float, soft: tuple[float, float], **options: Any
) -> Varying:
    declared: Varying = s.number(
        default, help, **{"low": 0, **options}, high=high, soft=soft, varies=True, group=group
    )
    return declared


def _degrees(default: float | str, help: str, group: str, soft: tuple[float, float]) -> Varying:
    return _number(default, help, group, 3600, soft, low=-3600, unit="°")


@setting_group
class SproutSettings:
    """Where things sprout from a Branch."""

    count: Varying = s.integer(
        8, "How many grow on a parent of full length. Shorter parents bear fewer.",
        low=0, high=10_000, soft=(1, 60), varies=True, group="Placement",
    )  # fmt: skip
    arrangement: str = s.choice(
        ARRANGEMENTS, "How they stand round their parent. Alternate makes flat sprays.", group="Placement"
    )
    whorl: int = s.integer(
        5, "How many stand in each whorl.", low=1, high=200, soft=(2, 13),
        group="Placement", when=("arrangement", ("whorls",)),
    )  # fmt: skip
    start: Varying = _share(0.3, "Where the first sits on its parent, from base to tip.", "Placement")
    end: Varying = _share(0.97, "Where the last sits.", "Placement")
    jitter: Varying = _share(0.7, "How far each strays from its place in the arrangement.", "Placement")
    angle: Varying = _degrees("45..65", "How far it tips out from its parent.", "Placement", (0, 130))
    end_angle: Varying = _degrees(
        -20, "How much further the last tips out than the first.", "Placement", (-90, 90)
    )
    pruning: Varying = _share(0.2, "Drops those that get less than this share of the sky.", "Placement")


@setting_group
class TrunkSettings:
    """Only a tree's first Branch reads these."""

    height: Varying = _number(
        10, "The length of a full-grown trunk.", "Trunk", 500, (1, 35), low=0.001, unit="m",
        randomise="7..13",
    )  # fmt: skip
    girth: Varying = _number(
        0.022, "The trunk's radius, as a share of its height.", "Trunk", 0.5, (0.005, 0.06), low=0.0001
    )
    pipe_exponent: Varying = _number(
        2.3, "A parent's radius to this power is the sum of its children's. Higher is stouter above.",
        "Trunk", 4, (2, 3), low=1.5,
    )  # fmt: skip
    trunks: Varying = s.integer(
        1, "How many trunks rise from one foot.", low=1, high=100, soft=(1, 7), varies=True, group="Trunk"
    )
    lean: Varying = _number("0..4", "How far a trunk leans.", "Trunk", 85, (0, 30), unit="°")
    flare: Varying = _number(0.7, "How much wider the foot is than the trunk.", "Trunk", 4, (0, 1.5))
    lobes: Varying = s.integer(
        "4..6", "How many roots ridge the foot.", low=0, high=8, varies=True, group="Trunk"
    )
    triangles: int = s.integer(
        15_000, "The most in one tree's wood and cards. A tree with more is remeshed to fit.",
        low=100, high=5_000_000, soft=(1000, 20_000), group="Trunk",
    )  # fmt: skip
    smoothness: float = s.number(
        1, "How finely the wood is meshed.", low=0.05, high=20, soft=(0.3, 3), unit="×", group="Trunk"
    )
    envelope: str = s.choice(ENVELOPES, "The outline that branches stop at.", group="Crown")
    crown_width: Varying = _number(
        0.9, "The envelope's width, as a share of the height.", "Crown", 20, (0.2, 1.8), low=0.01,
        when=_SHAPED,
    )  # fmt: skip
    crown_base: Varying = _share(0.2, "The share of the height at which it begins.", "Crown", when=_SHAPED)
    ragged: Varying = _share(
        0.3, "How far limbs stop short of the envelope or crown mesh, or pass it. 0 is clipped.", "Crown"
    )
    clearance: Varying = _share(0.05, "Hanging branches stop at this share of the height.", "Crown")
    occlusion: float = s.share(0.75, "How much darker the inside of the crown is.", group="Crown")


@setting_group
class StemSettings:
    length: Varying = _number(
        "0.36..0.5", "On a parent, its length as a share of that one's.", "Growth", 20, (0.05, 1)
    )
    profile: str = s.choice(
        tuple(PROFILES), "How lengths change from the first on a parent to the last.", group="Growth"
    )
    thickness: Varying = _number(
        1, "On a parent, multiplies the radius that the pipe rule gives.", "Growth", 10, (0.3, 2), unit="×",
        low=0.01,
    )  # fmt: skip
    taper: Varying = _share(1, "At 1 it narrows by the pipe rule, and at 0 not at all.", "Growth")
    forks: Varying = _number(0, "How many times it forks on the way to a tip.", "Growth", 6, (0, 4))
    fork_start: Varying = _share(0.35, "Where along it the first fork comes.", "Growth")
    fork_angle: Varying = _number("35..55", "The angle in a fork.", "Growth", 170, (10, 90), unit="°")
    crookedness: Varying = _number(0.3, "How much it kinks.", "Growth", 3, (0, 1))
    sag: Varying = _degrees(15, "How far its weight bends it down.", "Growth", (0, 180))
    light: Varying = _degrees(30, "How far its tip turns up to the light.", "Growth", (0, 120))
    outward: Varying = _degrees(0, "How far it turns away from the trunk.", "Growth", (0, 90))
    breakage: Varying = _share(0, "The share that have snapped.", "Growth")
    stubs: Varying = _share(0.3, "The share of those pruned by shade that leave a dead stub.", "Growth")
    segments: int = s.integer(
        12, "The steps that it grows in. More give finer kinks.", low=2, high=64, soft=(3, 24), group="Growth"
    )
    flex: Varying = _share(0.5, "How much it bends in the wind. At 0 it only rides on its parent.", "Growth")
    cuts: tuple[Mapping[str, Any], ...] = s.records("The limbs that have been cut off.", check=checked_cuts)


@setting_group
class LifeSettings:
    age: Varying = _share("@age", "From 0, a sapling, to 1, a veteran. `@age` is the parent's.", "Age")
    young_scale: Varying = _number(
        0.18, "A trunk's height at age 0. It is full-grown at 0.7.", "Age", 10, (0.05, 1), unit="×", low=0.001
    )
    ageing: Varying = _share(
        1,
        "How far age changes its form: slim and upright when young, stout, bent and broken when old.",
        "Age",
    )
    health: Varying = _share("@health", "Below 1, branches die back. `@health` is the parent's.", "Age")
    season: Varying = _share(
        "@season", "From 0, early spring, to 1, winter, for all that grows on it.", "Age"
    )


@setting_group
class WoodColourSettings:
    own_bark: bool = s.toggle(
        False, "On a parent, uses its own bark and tints. Off uses the parent's.", group="Bark"
    )
    foot_tint: str = s.colour("#b4bca0", "Multiplies the bark's colour low down.", group="Bark")
    foot_reach: float = s.share(0.08, "The share of the height that the foot's tint reaches.", group="Bark")
    twig_tint: str = s.colour("#ffffff", "Multiplies the bark's colour on thin wood.", group="Bark")


@setting_group
class BranchSettings(
    TrunkSettings, SproutSettings, StemSettings, LifeSettings, BarkSettings, WoodColourSettings
):  # fmt: skip
    pass


@setting_group
class CardSettings:
    scale: Varying = _number(
        "0.85..1.15", "The size of each twig. At 1 its leaves are true to size.", "Cards", 100, (0.3, 2),
        unit="×", low=0.001,
    )  # fmt: skip
    fill: Varying = _share(
        1, "Where a mesh shapes the crown, covers it with more, as clipping does.", "Cards"
    )
    droop: Varying = _degrees(10, "Bends it towards the ground; below zero, up.", "Cards", (-90, 180))
    hang: Varying = _share(0, "Turns it to point at the ground.", "Cards")
    face_out: Varying = _share(0.5, "At 0 its face is to the sky, and at 1 away from the trunk.", "Cards")
    roll: Varying = _degrees("-35..35", "Turns it about its own length.", "Cards", (-90, 90))
    fold: float = s.number(
        20, "How far its halves hang from its midrib; below zero, rise.", low=-75, high=75, unit="°",
        group="Cards",
    )  # fmt: skip
    segments: int = s.integer(
        1, "The pieces along a card. More bend better, and take more triangles.",
        low=1, high=16, soft=(1, 6), group="Cards",
    )  # fmt: skip
    variants: int = s.integer(4, "How many different twigs are baked.", low=1, high=8, group="Cards")
    pixels: int = s.integer(
        256, "The longer side of each twig's picture.", low=32, high=1024, soft=(128, 512), group="Cards"
    )
    softness: float = s.share(
        0.8, "Turns its normals out of the crown, so that it is lit as a mass.", group="Cards"
    )
    tint: Varying = _share(0.3, "How much the shade differs from one bough to the next.", "Cards")
    health: Varying = _share(
        "@health", "That of its twigs: at 0 they are dead. `@health` is the parent's.", "Cards"
    )
    flex: Varying = _share(0.5, "How much it flutters in the wind.", "Cards")


@setting_group
class FoliageSettings(SproutSettings, CardSettings):
    pass
