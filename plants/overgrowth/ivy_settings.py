"""The settings of Ivy."""

from plants.graph import settings as s
from plants.graph.kinds import setting_group
from plants.graph.varying import Varying
from plants.kitbash.images.orienting import SIDES
from plants.overgrowth.wrapping import HostSettings, LifeSettings
from plants.readers.materials.images import SUFFIXES

_OUTLINES = ("ivy", "maple", "heart", "toothed", "lobed", "leaf", "round")
_GREENS = {"from": ["#4c7c38", "#40703c", "#5a8434", "#628438"], "jitter": 0.08}


def _share(default: float, help: str, group: str, randomise: str | None = None) -> Varying:
    declared: Varying = s.share(default, help, varies=True, group=group, randomise=randomise)
    return declared


def _colour(default: str, help: str, randomise: object = None) -> str:
    declared: str = s.colour(default, help, group="Colour", replaced_by="image", randomise=randomise)
    return declared


@setting_group
class VineSettings:
    vines: Varying = s.integer(
        5, "How many take root on each plant, unless roots are wired in.",
        low=0, high=2000, soft=(1, 20), varies=True, group="Vines", randomise="3..7",
    )  # fmt: skip
    reach: Varying = s.number(
        1, "How long they grow. At 1, old vines top a wall, or climb about 9 m of a trunk.",
        low=0, high=8, soft=(0.2, 2), unit="×", varies=True, group="Vines", randomise="0.7..1.2",
    )  # fmt: skip
    branching: Varying = _share(0.5, "From single trails to a thick mat.", "Vines", "0.35..0.7")
    wander: Varying = _share(0.5, "How much they wind from side to side.", "Vines", "0.3..0.7")
    climb: Varying = _share(0.6, "How keenly they head upwards.", "Vines", "0.4..0.8")
    hang: Varying = _share(0.6, "The share that let go at an edge, and hang.", "Vines", "0.4..0.9")
    creep: Varying = _share(0.4, "How far runners spread over the ground.", "Vines", "0.2..0.6")
    from_top: Varying = _share(0, "The share that take root on top, and trail down.", "Vines")
    thickness: Varying = s.number(
        1, "Of the stems, which thicken with what they carry.",
        low=0.05, high=20, soft=(0.3, 3), unit="×", varies=True, group="Vines",
    )  # fmt: skip
    most_stem: Varying = s.number(
        180, "The most stem on each plant in all, which bounds the triangles. They fork less as it runs short.",
        low=0.1, high=100_000, soft=(1, 600), unit="m", varies=True, group="Vines",
    )  # fmt: skip


@setting_group
class LeafSettings:
    leaf_size: Varying = s.number(
        0.1, "The length of a grown leaf. A small host gets smaller ones.",
        low=0.005, high=2, soft=(0.04, 0.2), unit="m", varies=True, group="Leaves", randomise="0.085..0.115",
    )  # fmt: skip
    leafiness: Varying = s.number(
        1, "How closely the leaves stand. 0 is bare.",
        low=0, high=4, soft=(0, 2), unit="×", varies=True, group="Leaves",
    )  # fmt: skip
    outline: str = s.choice(_OUTLINES, "The shape of a leaf.", group="Leaves", replaced_by="image")
    autumn: Varying = _share(0.35, "The share of leaves that have turned at the end of the season.", "Leaves")
    sheds: Varying = _share(0.15, "The share that have fallen by then.", "Leaves")
    flutter: Varying = _share(0.5, "How much they tremble in the wind.", "Leaves")


@setting_group
class IvyColourSettings:
    image: str = s.file(SUFFIXES, "Your own leaf, or a sheet of several.", group="Colour")
    stalk: str = s.choice(
        ("auto", *SIDES), "The side of the image where the leaf joins its vine.",
        group="Colour", when=("image", SUFFIXES),
    )  # fmt: skip
    colour: str = _colour("#4c7c38", "The colour of a grown leaf.", _GREENS)
    vein_colour: str = _colour("#b4d08c", "The colour of its veins.")
    young_colour: str = s.colour("#94b84c", "The colour of leaves at the growing tips.", group="Colour")
    autumn_colour: str = s.colour("#9a4c2c", "The colour that they turn to after midsummer.", group="Colour")
    stem_colour: str = s.colour("#6e563c", "The colour of the stems.", group="Colour")
    roughness: float = s.share(0.58, "Of the leaves. 0 is glossy, and 1 is matt.", group="Colour")


@setting_group
class IvySettings(LifeSettings, VineSettings, LeafSettings, IvyColourSettings, HostSettings):
    pass
