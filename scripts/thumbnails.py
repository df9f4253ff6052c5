"""Draws the start page's picture of each built-in template: `python -m scripts.thumbnails [NAME...]`."""

import sys

import plants
from editor.panels.gallery import PICTURE, shipped_picture
from plants.base import folders
from plants.build import Build
from plants.editing.level_edits import levels
from plants.render.pictures import picture
from scripts.forest_picture import eye_picture

# A patch seen whole makes each plant too small to name.
_ZOOMS = {"Mushrooms": 1.25, "Plants": 1.25, "Ground cover": 1.6, "Landscapes": 1.6}


def main() -> None:
    for name in sys.argv[1:] or sorted(path.stem for path in folders.shipped("templates").glob("*.plant")):
        document = plants.load(name)._document
        size = (PICTURE.width(), PICTURE.height())
        if levels(document):
            image = eye_picture(name, size)
        else:
            scene = Build(document).scene
            zoom = _ZOOMS.get(document.category, 1.0) if scene.plant_count > 5 else 1.0
            image = picture(scene, size, zoom=zoom, light=document.light)
        shipped_picture(name).parent.mkdir(exist_ok=True)
        image.save(shipped_picture(name), quality=82, optimize=True)


if __name__ == "__main__":
    main()
