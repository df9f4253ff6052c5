"""The settings of a Clump."""

from plants.graph import settings as s
from plants.graph.kinds import setting_group
from plants.graph.varying import Varying
from plants.graph.weights import checked_weights

_UPRIGHT, _FLAT = ("form", ("upright",)), ("form", ("flat",))


@setting_group
class PictureSettings:
    form: str = s.choice(
        ("upright", "flat"),
        "Upright cards show plants from the side, as for grass. Flat ones show them from above, as for litter.",
        group="Pictures",
    )
    plants: int = s.integer(
        3, "How many plants each picture shows.", low=1, high=200, soft=(1, 30), group="Pictures"
    )
    weights: str = s.text(
        "",
        "How common each species is: 3, 1 in their order, or Grass=3, Daisy=1. The rest are 1.",
        check=checked_weights,
        group="Pictures",
    )
    spread: float = s.number(
        0.6, "How far they stand from a picture's middle, as a share of a plant's size.",
        low=0, high=20, soft=(0, 2), group="Pictures",
    )  # fmt: skip
    tilt: float = s.number(
        15, "Tips each plant towards the viewer, to show the faces of its flowers.",
        low=0, high=60, unit="°", group="Pictures", when=_UPRIGHT,
    )  # fmt: skip
    variants: int = s.integer(4, "How many different pictures are baked.", low=1, high=8, group="Pictures")
    pixels: int = s.integer(
        384, "The longer side of each picture.", low=32, high=1024, soft=(128, 512), group="Pictures"
    )


@setting_group
class ArrangementSettings:
    cards: int = s.integer(
        8, "How many cards a clump has. An upright one takes 4 triangles a segment, and a flat one 16.",
        low=1, high=64, soft=(1, 12), group="Cards",
    )  # fmt: skip
    radius: Varying = s.number(
        0.5, "How far they stand from the clump's middle, as a share of a picture's size.",
        low=0, high=20, soft=(0, 1.5), varies=True, group="Cards",
    )  # fmt: skip
    scale: Varying = s.number(
        "0.8..1.15", "The size of each card. At 1 its plants are true to size.",
        low=0.001, high=100, soft=(0.3, 2), unit="×", varies=True, group="Cards",
    )  # fmt: skip
    lean: Varying = s.number(
        "15..40", "How far each leans outwards, so that it shows from above.",
        low=0, high=85, unit="°", varies=True, group="Cards", when=_UPRIGHT,
    )  # fmt: skip
    turn: Varying = s.number(
        "-120..120", "Turns each one away from facing outwards.",
        low=-180, high=180, unit="°", varies=True, group="Cards",
    )  # fmt: skip
    droop: Varying = s.number(
        0, "How much further its tip leans than its foot. It takes several segments to arch.",
        low=-90, high=150, unit="°", varies=True, group="Cards", when=_UPRIGHT,
    )  # fmt: skip
    segments: int = s.integer(1, "The pieces along a card.", low=1, high=8, group="Cards", when=_UPRIGHT)
    lift: Varying = s.number(
        "0.5..1", "How high a card's middle is, as a share of its plants' height. Its rim stays low.",
        low=0, high=5, soft=(0, 1.5), varies=True, group="Cards", when=_FLAT,
    )  # fmt: skip
    softness: float = s.share(
        0.85, "Turns its normals to the sky, so that it is lit like the ground.", group="Cards"
    )
    root_shade: float = s.share(0.3, "How much darker it is at the ground.", group="Cards")
    tint: Varying = s.share(
        0.3, "How much the shade differs between clumps and cards.", varies=True, group="Cards"
    )


@setting_group
class ClumpSettings(PictureSettings, ArrangementSettings):
    @property
    def is_flat(self) -> bool:
        return self.form == "flat"
