"""Draws docs/pictures/palette.jpg: `python -m scripts.palette_picture`."""

from pathlib import Path

import plants
from plants.render.pictures import contact_sheet, picture

TARGET = Path(__file__).parent.parent / "docs" / "pictures" / "palette.jpg"
SCHEMES: dict[str, dict[str, object]] = {
    "no Palette": {"strength": 0},
    "the default swatches": {},
    "autumn": {"colours": 3, "colour": "#b8922e", "colour_2": "#8a4a2c", "strength": 1},
    "cold": {"colours": 3, "colour": "#3f8c7c", "colour_2": "#6a5a8c", "colour_3": "#c8d4dc", "strength": 1},
}

if __name__ == "__main__":
    forest = plants.load("forest-floor")
    projects = (
        forest.add("Palette", **scheme).connect(forest._document.output, "Palette")
        for scheme in SCHEMES.values()
    )
    images = [picture(plants.generate(p)._build.scene, (480, 300), zoom=3.5, elevation=22) for p in projects]
    contact_sheet(images, list(SCHEMES), 2).save(TARGET, quality=72, optimize=True)
