"""Draws the start page's picture of each built-in template: `python -m scripts.thumbnails [NAME...]`."""

import sys

import plants
from editor.panels.gallery import PICTURE, shipped_picture
from plants.base import folders
from plants.build import Build
from plants.render.pictures import picture

# A patch seen whole makes each plant too small to name.
_ZOOMS = {"Mushrooms": 1.25, "Plants": 1.25, "Ground cover": 1.6, "Landscapes": 1.6}


def main() -> None:
    for name in sys.argv[1:] or sorted(path.stem for path in folders.shipped("templates").glob("*.plant")):
        document = plants.load(name)._document
        scene = Build(document).scene
        zoom = _ZOOMS.get(document.category, 1.0) if scene.plant_count > 5 else 1.0
        shipped_picture(name).parent.mkdir(exist_ok=True)
        image = picture(scene, (PICTURE.width(), PICTURE.height()), zoom=zoom, light=document.light)
        image.save(shipped_picture(name), quality=82, optimize=True)


if __name__ == "__main__":
    main()
