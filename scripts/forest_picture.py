"""Draws the README's picture: `python -m scripts.forest_picture`."""

from pathlib import Path

import plants
from plants.build import Build
from plants.render.camera import Camera
from plants.render.pictures import picture

TARGET = Path(__file__).resolve().parent.parent / "docs" / "pictures" / "forest-floor.jpg"


def main() -> None:
    scene = Build(plants.load("forest-floor")._document).scene
    camera = Camera(target=(0.0, -0.15, 0.03), distance=3.9, elevation=21)
    TARGET.parent.mkdir(exist_ok=True)
    picture(scene, (1280, 640), camera=camera).save(TARGET, quality=68, optimize=True, subsampling=0)


if __name__ == "__main__":
    main()
