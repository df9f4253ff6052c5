"""Writes docs/gallery.md and draws its pictures: `python -m scripts.gallery [SHEET...]`, such as `trees`."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from PIL.Image import Image

import plants
from plants.base import folders
from plants.base.detail import HERO
from plants.base.times_of_day import TIMES_OF_DAY
from plants.build import Build
from plants.editing.level_edits import levels
from plants.render.camera import Camera
from plants.render.pictures import contact_sheet, picture
from plants.render.scene_index import SceneIndex
from scripts.forest_picture import eye_picture

PAGE = Path(__file__).parent.parent / "docs" / "gallery.md"
_WIDTH = 1200  # pixels across a sheet
# Pictures in a row, and the zoom: a patch seen whole makes each plant too small to name.
_SHEETS = {
    "Levels": (3, 1.0),
    "Plants": (3, 1.15),
    "Trees": (3, 1.0),
    "Ground cover": (5, 1.5),
    "Mushrooms": (4, 1.08),
    "Landscapes": (2, 1.25),
    "Models": (3, 1.0),
}
_LIVES = ("fern", "daisy", "shrub")
_STATES = (("age", 0), ("age", 1), ("health", 0), ("season", 0), ("season", 1))
_HEROES = (("fly-agaric", 2, -22), ("chanterelle", 2, -5), ("bracket-fungus", 1, 20), ("succulent", 2, 35))
_ROLLS = {"flower": 12, "mushroom": 12, "glow-cap": 12, "tree": 12}


def _is_wanted(sheet: str) -> bool:
    return sheet in sys.argv[1:] or not sys.argv[1:]


def _save(name: str, images: Iterable[Image], labels: Sequence[str], columns: int) -> str:
    """Write a sheet if it is wanted, and give its place as the page spells it."""
    place = f"pictures/gallery-{name}.jpg"
    if _is_wanted(name):
        contact_sheet(list(images), labels, columns).save(PAGE.parent / place, quality=70, optimize=True)
    return place


def _patch(build: Build, columns: int, zoom: float) -> Image:
    width = _WIDTH // columns
    zoom = zoom if build.scene.plant_count > 6 else 1.0
    return picture(build.scene, (width, width * 3 // 4), zoom=zoom, light=build.document.light)


def _category(category: str, projects: dict[str, plants.Project]) -> list[str]:
    columns, zoom = _SHEETS.get(category, (3, 1.0))

    def drawn(name: str) -> Image:
        if levels(document := projects[name]._document):
            return eye_picture(name, (_WIDTH // columns, _WIDTH // columns * 3 // 4))
        return _patch(Build(document), columns, zoom)

    rows = [f"| `{name}` | {project._document.description} |" for name, project in projects.items()]
    place = _save(category.lower().replace(" ", "-"), map(drawn, projects), list(projects), columns)
    return [f"## {category}", f"![{category}]({place})", "\n".join(["| template | |", "|---|---|", *rows])]


def _rolls(name: str, count: int) -> str:
    seeds = range(1, count + 1)
    images = (_patch(Build(plants.load(name).randomised(seed)._document), 4, 1.2) for seed in seeds)
    return f"![Rolls of {name}]({_save(f'{name}-rolls', images, [f'{name} {seed}' for seed in seeds], 4)})"


def _lives() -> str:
    images, labels = [], []
    side = _WIDTH // len(_STATES)
    for name in _LIVES if _is_wanted("controls") else ():
        grown = plants.load(name).set("Seed.count", 1).set("Controls.age", 0.7)
        camera = Camera().framing(SceneIndex(Build(grown._document).scene).outline, 1.0)
        for control, value in _STATES:
            scene = Build(grown.set(f"Controls.{control}", value)._document).scene
            images.append(picture(scene, (side, side), camera=camera))
            labels.append(f"{control} {value}")
    return f"![Age, health and season]({_save('controls', images, labels, len(_STATES))})"


def hero_picture() -> None:
    """The picture in docs/exporting.md."""
    rows: tuple[list[Image], list[Image]] = ([], [])
    for name, seed, elevation in _HEROES:
        build = Build(plants.load(name).with_seed(seed).set("Seed.count", 1)._document, finest=HERO)
        camera = Camera(elevation=elevation).framing(SceneIndex(build.scene).outline, 1.0)
        for row, level in zip(rows, (0, HERO), strict=True):
            row.append(picture(build.level(level), (280, 280), camera=camera, ground=False))
    sheet = contact_sheet([*rows[0], *rows[1]], columns=len(_HEROES))
    sheet.save(PAGE.parent / "pictures" / "hero.jpg", quality=78, optimize=True)


def _lights() -> str:
    scene, width = Build(plants.load("forest-floor")._document).scene, _WIDTH // len(TIMES_OF_DAY)
    images = (picture(scene, (width, width * 3 // 4), zoom=2, light=light) for light in TIMES_OF_DAY)
    return f"![Day, dusk and night]({_save('lights', images, TIMES_OF_DAY, len(TIMES_OF_DAY))})"


def main() -> None:
    categories: dict[str, dict[str, plants.Project]] = {category: {} for category in _SHEETS}
    for path in sorted(folders.shipped("templates").glob("*.plant")):
        project = plants.load(path.stem)
        categories.setdefault(project._document.category, {})[path.stem] = project
    blocks = [
        "# Gallery",
        "Every built-in template, as it opens. `python -m scripts.gallery` writes this page and its pictures.",
        *(block for category, projects in categories.items() for block in _category(category, projects)),
        "## Rolls",
        "Each roll of `flower`, `mushroom`, `glow-cap` and `tree` is a new species. To get one, give its seed:",
        "```sh\nsporeling generate flower --randomise --seed 3 -o flowers.glb\n```",
        *(_rolls(name, count) for name, count in _ROLLS.items()),
        "## Age, health and season",
        "Every plant and mushroom has these three controls, from 0 to 1. Each changes its form and its colour.",
        "```sh\nsporeling generate fern --set Controls.season=1 --set Controls.age=0.5..1 -o autumn.glb\n```",
        _lives(),
        "## Day, dusk and night",
        "Any project can be shown in [another light](viewport.md#day-dusk-and-night).",
        _lights(),
    ]
    PAGE.write_text("\n\n".join(blocks) + "\n", "utf-8", newline="\n")
    if _is_wanted("hero"):
        hero_picture()


if __name__ == "__main__":
    main()
