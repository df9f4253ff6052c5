"""The settings of Moss."""

from plants.graph import settings as s
from plants.graph.kinds import setting_group
from plants.graph.varying import Varying
from plants.overgrowth.wrapping import HostSettings, LifeSettings
from plants.readers.materials.images import SUFFIXES

_GREENS = {"from": ["#5c8430", "#6e8c30", "#4a7e38"], "jitter": 0.06}


def _weight(default: float, help: str, randomise: str) -> Varying:
    declared: Varying = s.number(
        default, help, low=-10, high=10, soft=(0, 1), varies=True, group="Where", randomise=randomise
    )
    return declared


def _factor(help: str, group: str, randomise: str | None = None, low: float = 0.1) -> Varying:
    declared: Varying = s.number(
        1,
        help,
        low=low,
        high=10,
        soft=(low and 0.4, 2.5),
        unit="×",
        varies=True,
        group=group,
        randomise=randomise,
    )
    return declared


@setting_group
class CoverSettings:
    cover: Varying = s.share(
        0.38, "The share of the open surface that it covers, at the usual age.",
        varies=True, group="Where", randomise="0.25..0.5",
    )  # fmt: skip
    facing: Varying = _weight(0.6, "How much it prefers faces that look towards its direction.", "0.4..0.8")
    direction: Varying = s.vector(
        (0, 0, 1),
        "Up, or leaning towards the side that stays damp.",
        soft=(-1, 1),
        varies=True,
        group="Where",
    )
    shade: Varying = _weight(0.5, "How much it prefers hollows, and what lies under cover.", "0.3..0.7")
    damp: Varying = _weight(0.3, "How much it prefers to be near the ground.", "0.1..0.5")
    patchiness: Varying = _weight(0.5, "How much it is left to chance.", "0.35..0.7")
    patch_size: Varying = _factor(
        "The size of its patches. They are larger on a larger host.", "Where", "0.8..1.3"
    )
    where: Varying = s.share(
        1, "A mask, such as @height < 2. It keeps off whatever this is 0 for.", varies=True, group="Where"
    )


@setting_group
class CushionSettings:
    thickness: Varying = _factor("How far it swells.", "Cushion", "0.8..1.4")
    lumps: Varying = s.share(
        0.6, "From an even carpet to pillows.", varies=True, group="Cushion", randomise="0.4..0.9"
    )
    fringe: Varying = _factor("How many flecks fray its rim, and lie beyond it.", "Cushion", low=0)
    tufts: Varying = _factor("How many tufts stand out of it.", "Cushion", "0.6..1.5", low=0)
    fineness: Varying = _factor("Of its mesh. Twice as fine is four times the triangles.", "Cushion")


@setting_group
class MossColourSettings:
    image: str = s.file(SUFFIXES, "Your own moss, which must tile.", group="Colour")
    colour: str = s.colour(
        "#587f30", "Its main colour.", group="Colour", replaced_by="image", randomise=_GREENS
    )
    deep_colour: str = s.colour(
        "#2a4a24", "The colour between its shoots.", group="Colour", replaced_by="image"
    )
    tip_colour: str = s.colour("#a4b846", "The colour of its tips.", group="Colour", replaced_by="image")
    autumn_colour: str = s.colour(
        "#a08c30", "The colour that it leans to late in the season.", group="Colour"
    )
    withered_colour: str = s.colour("#8c7448", "Its colour at health 0.", group="Colour")


@setting_group
class MossSettings(LifeSettings, CoverSettings, CushionSettings, MossColourSettings, HostSettings):
    pass
