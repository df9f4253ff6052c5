"""Draws the pictures of docs/modelling.md and docs/tutorial.md: python -m scripts.modelling_pictures"""

import re
import tempfile
from contextlib import chdir
from pathlib import Path
from typing import Any

import plants
from plants.render.pictures import contact_sheet, picture

DOCS = Path(__file__).resolve().parent.parent / "docs"
TEMPLATES = ("puffball", "stone", "planet", "greeble-cube", "voxel-terrain", "voxel-mushroom", "skate-ramp")


def save(name: str, projects: list[plants.Project], labels: list[str], size: tuple[int, int]) -> None:
    images = [picture(plants.generate(project)._build.scene, size) for project in projects]
    (DOCS / "pictures").mkdir(exist_ok=True)
    contact_sheet(images, labels, min(len(images), 4)).save(DOCS / "pictures" / name, quality=85)


def main() -> None:
    projects = [*map(plants.load, TEMPLATES), plants.load("planet").randomised(5)]
    save("modelling.jpg", projects, [*TEMPLATES, "planet, another roll"], (320, 240))
    # The tutorial's own code makes what its picture shows.
    steps: dict[str, Any] = {}
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for code in re.findall(r"```python\n(.*?)```", (DOCS / "tutorial.md").read_text("utf-8"), re.S):
            exec(code, steps)
    save("tutorial.jpg", [steps["hat"], steps["trial"]], [], (480, 360))


if __name__ == "__main__":
    main()
