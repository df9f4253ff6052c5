"""The settings of a Part, in groups that other kinds of node can share."""

from plants.graph import settings as s
from plants.graph.kinds import setting_group
from plants.graph.varying import Varying
from plants.kitbash.arranging import ARRANGEMENTS
from plants.kitbash.finish_settings import FinishSettings
from plants.kitbash.images.orienting import SIDES
from plants.kitbash.kit import PLACES
from plants.readers.materials.images import SUFFIXES
from plants.texturing.paint import OUTLINES, PATTERNS


def _factor(default: float, help: str, group: str, randomise: str | None = None) -> Varying:
    declared: Varying = s.number(
        default,
        help,
        low=0,
        high=1000,
        soft=(0.1, 3),
        unit="×",
        varies=True,
        group=group,
        randomise=randomise,
    )
    return declared


def _degrees(help: str, group: str, soft: tuple[float, float] = (-180, 180)) -> Varying:
    declared: Varying = s.number(0, help, low=-3600, high=3600, soft=soft, unit="°", varies=True, group=group)
    return declared


def _share(default: float | str, help: str, group: str) -> Varying:
    declared: Varying = s.share(default, help, varies=True, group=group)
    return declared


_PATTERNED = ("pattern", PATTERNS[1:])
_EARTHY = {"from": ["#c8402a", "#d9902f", "#8a5a34", "#e6d9bd", "#6f8f3c", "#7a5a9a"], "jitter": 0.15}


@setting_group
class ShapeSettings:
    kit: str = s.text("mushroom", "The kit that its shapes come from.", group="Shape")
    part: str = s.text("stem", "Which of the kit's parts it is.", group="Shape")
    shapes: tuple[str, ...] = s.names(["*"], "The shapes that each plant picks from.", group="Shape")
    chance: Varying = _share(1, "How likely it is to appear.", "Shape")


@setting_group
class ImageSettings:
    image: str = s.file(
        SUFFIXES,
        "Your own leaf, or a texture. It takes the place of the colours and the pattern.",
        group="Colour",
    )
    image_use: str = s.choice(
        ("auto", "leaf", "wrap"),
        "Auto makes a leaf of an image with an outline, and wraps any other on the shapes.",
        group="Colour",
        when=("image", SUFFIXES),
    )
    stalk: str = s.choice(
        ("auto", *SIDES), "The side of the image where the leaf joins its plant.",
        group="Colour", when=("image_use", ("auto", "leaf")),
    )  # fmt: skip
    true_shape: bool = s.toggle(
        True, "A leaf keeps the image's proportions. Off lets the width stretch it.",
        group="Colour", when=("image_use", ("auto", "leaf")),
    )  # fmt: skip


@setting_group
class SizeSettings:
    scale: Varying = _factor(1, "Its size, and that of all that grows on it.", "Size", "0.8..1.25")
    width: Varying = _factor(1, "Its width alone. The joint keeps its radius.", "Size", "0.8..1.25")
    height: Varying = _factor(1, "Its height or length alone.", "Size", "0.8..1.25")


@setting_group
class ColourSettings:
    colour: str = s.colour(
        "#e6d9bd", "Its main colour.", randomise=_EARTHY, group="Colour", replaced_by="image"
    )
    base_colour: str = s.colour(
        "#8a6a48", "The colour at its root, or at a cap's crown.", group="Colour", replaced_by="image"
    )
    base_reach: float = s.share(
        0.3, "How far the base colour reaches. 0 is off.", group="Colour", replaced_by="image"
    )
    tip_colour: str = s.colour(
        "#f4ecd8", "The colour at its tip, or at a cap's rim.", group="Colour", replaced_by="image"
    )
    tip_reach: float = s.share(
        0.15, "How far the tip colour reaches. 0 is off.", group="Colour", replaced_by="image"
    )
    pattern: str = s.choice(
        PATTERNS, "Markings painted over the colours.", group="Colour", replaced_by="image"
    )
    pattern_colour: str = s.colour(
        "#6b4a2e", "The colour of the markings.", when=_PATTERNED, group="Colour", replaced_by="image"
    )
    pattern_strength: float = s.share(
        0.6, "How strongly the markings show.", when=_PATTERNED, group="Colour", replaced_by="image"
    )
    pattern_count: int = s.integer(
        30,
        "How many or how fine the markings are.",
        low=1,
        high=200,
        soft=(5, 80),
        when=_PATTERNED,
        group="Colour",
        replaced_by="image",
    )
    grain: float = s.share(0.35, "Faint fibres and blotches.", group="Colour", replaced_by="image")
    tint: Varying = _share(0.3, "How much each one's shade differs from the next.", "Colour")


@setting_group
class PlacementSettings:
    on: str = s.choice(
        ("auto", *PLACES), "Where on its parent it grows. Auto follows the kit.", group="Placement"
    )
    socket: str = s.text(
        "", "The parent's socket to sit on. Empty follows the kit, and * matches any text.",
        group="Placement", when=("on", ("auto", "socket")),
    )  # fmt: skip
    count: Varying = s.integer(
        1,
        "How many grow on each parent or socket.",
        low=0,
        high=10_000,
        soft=(1, 60),
        varies=True,
        group="Placement",
    )
    arrangement: str = s.choice(
        ARRANGEMENTS,
        "How several stand round their parent. A spiral turns 137.5° each time.",
        group="Placement",
    )
    whorl: int = s.integer(
        5, "How many stand in each whorl.", low=1, high=200, soft=(2, 13),
        group="Placement", when=("arrangement", ("whorls",)),
    )  # fmt: skip
    start: Varying = _share(0, "Where the first sits on a side or a surface, from base to tip.", "Placement")
    end: Varying = _share(1, "Where the last sits on a side or a surface.", "Placement")
    crowding: Varying = _share(0, "Sets them ever closer together towards the last.", "Placement")
    jitter: Varying = _share(0, "How far each strays from its place in the arrangement.", "Placement")
    spread: Varying = s.number(
        0, "How far they stand out from their socket.", low=0, high=1000, soft=(0, 0.2), unit="m",
        varies=True, group="Placement",
    )  # fmt: skip
    slide: Varying = s.number(
        0, "Moves it up or down its socket's axis, as a share of the parent's length.", low=-1, high=1,
        varies=True, group="Placement",
    )  # fmt: skip
    middle_scale: Varying = _factor(
        1, "Swells or shrinks the middle ones, as on a fern's frond.", "Placement"
    )
    end_scale: Varying = _factor(1, "The size of the last beside that of the first.", "Placement")
    attached: bool = s.toggle(
        True, "Off builds it as a plant of its own, and sets that on its parent's tip.", group="Placement"
    )
    follow_sweep: bool = s.toggle(
        True,
        "Where its shape input is a Sweep or a Wire, what grows on it follows that path.",
        group="Placement",
    )


@setting_group
class PoseSettings:
    angle: Varying = _degrees("How far it tips out from its parent's axis or surface.", "Pose", (-30, 150))
    end_angle: Varying = _degrees("How much further the last tips out than the first.", "Pose", (-90, 90))
    turn: Varying = _degrees("Turns it round its parent.", "Pose")
    roll: Varying = _degrees("Turns it about its own length.", "Pose")
    droop: Varying = _degrees("Bends it towards the ground; below zero, up to the light.", "Pose", (-90, 180))
    curl: Varying = _degrees("Bends it towards its own upper face, whichever way is up.", "Pose", (-360, 360))
    stiffness: Varying = s.number(
        0.5, "Keeps the base straight, so that the tip does the bending.", low=0, high=8, soft=(0, 4),
        varies=True, group="Pose",
    )  # fmt: skip
    upright: Varying = _share(0, "Turns it to point at the sky.", "Pose")
    face_light: Varying = _share(0, "Rolls its upper face towards the sky.", "Pose")
    waves: Varying = _share(0, "Waves round the rim.", "Pose")
    lobes: Varying = s.integer(
        "2..4", "How many waves there are.", low=1, high=16, soft=(1, 8), varies=True, group="Pose"
    )


@setting_group
class AgeSettings:
    age: Varying = _share("@age", "From 0, just up, to 1, old. `@age` is the parent's.", "Age")
    from_age: Varying = _share(0, "It appears only from this age.", "Age")
    until_age: Varying = _share(1, "It is gone after this age.", "Age")
    young_scale: Varying = _factor(1, "Its scale at age 0. It is full-grown at 0.7.", "Age")
    young_width: Varying = _factor(1, "Its width at age 0.", "Age")
    young_height: Varying = _factor(1, "Its height at age 0.", "Age")
    young_angle: Varying = _degrees("Added to its angle at age 0, as for petals in a bud.", "Age", (-120, 60))
    button: Varying = _share(0, "How far the rim closes round the stem when young.", "Age")
    upturn: Varying = _share(0, "How far it flattens and turns up when old.", "Age")


@setting_group
class HealthSettings:
    health: Varying = _share("@health", "From 0, dying, to 1, thriving. `@health` is the parent's.", "Health")
    wilt: Varying = _degrees("Added to its droop at health 0.", "Health", (0, 120))
    withers: Varying = _share(1, "The share that take the withered colour at health 0.", "Health")
    withered_colour: str = s.colour("#7d6040", "Its colour when withered.", group="Health")
    season: Varying = _share(
        "@season", "From 0, early spring, to 1, late autumn. `@season` is the parent's.", "Health"
    )
    autumn_colour: str = s.colour("#b0793a", "The colour that it turns to after midsummer.", group="Health")
    autumn: float = s.share(0.4, "How far it has turned at the end of the season.", group="Health")
    sheds: Varying = _share(0, "The share that have fallen at the end of the season.", "Health")


@setting_group
class SurfaceSettings:
    paint: str = s.choice(
        ("auto", "always"),
        "Auto paints only shapes that have no material of their own.",
        group="Surface",
        replaced_by="image",
    )
    outline: str = s.choice(
        OUTLINES, "Cuts a leaf's outline out of a card.", group="Surface", replaced_by="image"
    )
    two_sided: bool = s.toggle(False, "Shows its back too, as a leaf needs.", group="Surface")
    sky_normals: float = s.share(
        0, "Turns its normals to the sky, to light it softly like grass.", group="Surface"
    )
    roughness: float = s.share(0.7, "0 is glossy, and 1 is matt.", group="Surface")
    thinning: float = s.share(
        0, "At lower levels of detail, leaves some of many out and widens the rest.", group="Surface"
    )
    flex: Varying = _share(0, "How much it bends in the wind. At 0 it only rides on its parent.", "Surface")


@setting_group
class PartSettings(
    ShapeSettings, SizeSettings, ImageSettings, ColourSettings, PlacementSettings, PoseSettings, AgeSettings,
    HealthSettings, SurfaceSettings, FinishSettings,
):  # fmt: skip
    pass
