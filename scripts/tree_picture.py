"""Draws the steps of docs/first-tree.md, as the editor's Add makes them: `python -m scripts.tree_picture`."""

from pathlib import Path

import plants
from plants.editing import tree_edits
from plants.render.pictures import contact_sheet, picture

TARGET = Path(__file__).resolve().parent.parent / "docs" / "pictures" / "first-tree.jpg"
_STEPS = {"Trunk": "Branch", "Limbs": "Branch", "Branches": "Branch", "Foliage": "Foliage"}
_RESHAPED = {
    "Trunk.envelope": "oval",
    "Trunk.crown_width": 0.6,
    "Trunk.bark": "birch",
    "Trunk.colour": "#e6e2d6",
    "Limbs.count": 22,
}


def main() -> None:
    document, place, steps = plants.Project()._document, None, {}
    for name, kind in _STEPS.items():
        document = tree_edits.add_node(document, kind, place)
        place, steps[name] = tree_edits.homes(document)[name], plants.Project(document)
    reshaped = plants.Project(document)
    for path, value in _RESHAPED.items():
        reshaped = reshaped.set(path, value)
    steps["reshaped"] = reshaped
    images = [picture(plants.generate(each)._build.scene, (256, 320)) for each in steps.values()]
    contact_sheet(images, list(steps), len(steps)).save(TARGET, quality=80, optimize=True)


if __name__ == "__main__":
    main()
