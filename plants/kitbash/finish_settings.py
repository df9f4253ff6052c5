"""How a surface takes the light: the settings that Part and Material share."""

from plants.graph import settings as s
from plants.graph.kinds import setting_group
from plants.texturing.finish import EMISSION_AREAS, Finish


@setting_group
class FinishSettings:
    bump: float = s.number(
        0.5, "How far its pattern and grain stand out.", low=0, high=4, soft=(0, 1.5), group="Light"
    )
    translucency: float = s.share(0.3, "How much light shines through it, if it is two-sided.", group="Light")
    emission: str = s.colour("#7dffc8", "The colour that it glows with.", group="Light")
    emission_strength: float = s.number(
        0, "How brightly it glows. 0 is off.", low=0, high=100, soft=(0, 4), group="Light"
    )
    emission_area: str = s.choice(EMISSION_AREAS, "Where it glows.", group="Light")

    def finish(self, roughness: float, is_thin: bool) -> Finish:
        translucency = self.translucency * is_thin
        return Finish(
            roughness, self.bump, translucency, self.emission, self.emission_strength, self.emission_area
        )
