"""Each level of detail beside the full plant: `python -m benchmarks.tree_levels [TEMPLATE...]`.

Overlap is what exports report. Brightness is the mean luma of what a level covers in an engine, from four sides,
from a hill and from above, as a share of the level before. Both cards and impostors follow level 2.
"""

import argparse
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

import plants
from plants.editing.seed_edits import seeds
from plants.geometry.tables import Array
from plants.render.camera import Camera
from plants.render.overlap import PIXELS
from plants.render.pictures import contact_sheet
from scripts.engines import views
from scripts.engines.views import View

# Degrees round and up.
_EYES = ((10, 4), (100, 4), (215, 4), (305, 4), (60, 35), (160, 80))
_SIDES = 4
_AWAY = 10  # sizes of the plant, at which its first level ends
_SKY = (150, 176, 200)


def _alone(name: str, seed: int | None) -> plants.Project:
    project = plants.load(name) if seed is None else plants.load(name).randomised(seed)
    for node in seeds(project._document):
        project = project.set(f"{node}.count", 1)
    return project


def _measure(name: str, given: argparse.Namespace, folder: Path) -> None:
    patch, is_glb = plants.generate(_alone(name, given.seed)), bool(given.godot or given.blender)
    levels, files = {}, {}
    for last in ("cards", "impostors"):
        options = {"lods": 3, last: True, "simplepbr": given.pipeline == "simplepbr"}
        report = patch.export(folder / f"{last}.{'glb' if is_glb else 'bam'}", **options)
        for number, level in enumerate(report.levels):
            levels[level.name], files[level.name] = (
                level,
                (report.files[number if is_glb else 0], number),
            )
    low, high = patch._build.scene.bounds
    size, middle = float(np.linalg.norm(high - low)), (low + high) / 2
    cameras = [Camera(distance=_AWAY * size, azimuth=turn, elevation=up).at(middle) for turn, up in _EYES]
    view = partial(View, size=(given.pixels,) * 2, fov=45 / _AWAY, shadows=size * given.shadows)
    wanted = [
        view(str(file), camera.eye.tolist(), camera.target, level=number)
        for file, number in files.values()
        for camera in cameras
    ]
    drawn = _drawn(wanted, given)
    pictures = np.reshape(drawn, (len(levels), len(_EYES), given.pixels, given.pixels, 4))
    lights = np.array([[*map(views.brightness, (own[:_SIDES], *own[_SIDES:]))] for own in pictures])
    print(f"{name:12} triangles  share  overlap  brightness: side  hill  above")
    for number, level in enumerate(levels.values()):
        side, hill, above = lights[number] / lights[np.clip(number - 1, 0, 2)]
        share = level.triangles / patch.triangles
        print(
            f"  {level.name:10} {level.triangles:9,} {share:6.1%} {level.overlap:8.1%}"
            f" {side:17.2f} {hill:5.2f} {above:6.2f}",
            flush=True,
        )
    if given.sheets:
        labels = [f"{level}, {turn}° and {up}° up" for level in levels for turn, up in _EYES]
        given.sheets.mkdir(parents=True, exist_ok=True)
        contact_sheet([*map(_on_sky, drawn)], labels, len(_EYES)).save(
            given.sheets / f"{Path(name).stem}.png"
        )


def _drawn(wanted: list[View], given: argparse.Namespace) -> list[Array]:
    if given.godot:
        return views.in_godot(wanted, given.godot)
    return (
        views.in_blender(wanted, given.blender) if given.blender else views.in_panda(wanted, given.pipeline)
    )


def _on_sky(pixels: Array) -> Image.Image:
    sky = Image.new("RGBA", pixels.shape[1::-1], _SKY)
    return Image.alpha_composite(sky, Image.fromarray(pixels)).convert("RGB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("templates", nargs="*", default=["oak"], help="or project files")
    parser.add_argument("--seed", type=int, help="randomise with this seed")
    parser.add_argument("--pipeline", choices=views.PIPELINES, default="generator", help="of Panda3D")
    parser.add_argument("--godot", metavar="PATH", help="draw in this Godot 4, in place of Panda3D")
    parser.add_argument("--blender", metavar="PYTHON", help="draw in Cycles, with a Python that has bpy")
    parser.add_argument("--shadows", action="store_true")
    parser.add_argument("--pixels", type=int, default=PIXELS[0], help="across each picture for brightness")
    parser.add_argument("--sheets", type=Path, metavar="FOLDER", help="save the pictures there")
    given = parser.parse_args()
    for name in given.templates:
        with TemporaryDirectory() as folder:
            _measure(name, given, Path(folder))


if __name__ == "__main__":
    main()
