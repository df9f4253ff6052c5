"""The same plants in our renderer and in each engine, side by side, and how their levels and mips measure.

    python -m scripts.engine_sheets FOLDER --godot PATH --blender PYTHON

PATH is a Godot 4, and PYTHON one that has the `bpy` package. An engine that is not given is left out.
"""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

import plants
from plants.geometry.colour import to_linear
from plants.geometry.tables import Array
from plants.render.camera import Camera
from plants.render.pictures import contact_sheet, picture
from plants.render.scene_index import SceneIndex
from plants.scene.scene import Scene
from scripts.engines import views
from scripts.engines.views import View

TEMPLATES = ("fly-agaric", "fern", "daisy", "meadow", "stone", "forest-floor")
_TILE = (320, 240)
_FAR_FRAME = (720, 540)  # the picture that the tile at 30 m is cut from
_FOV = View.fov  # that of our own camera
_FLOOR = (0.36, 0.39, 0.29)  # sRGB
_LEVELS = ("", "_lod1", "_lod2", "_cards")
_TURNS = (0, 120, 240)  # degrees round a patch at 30 m, which is too few pixels to judge from one side
_ELEVATIONS = {"eye height": 8, "above": 75}


@dataclass(frozen=True)
class Engine:
    title: str
    ending: str  # of its files
    draw: Callable[[Sequence[View]], list[Array]]
    makes_mips: bool = True


@dataclass(frozen=True)
class Subject:
    name: str
    scene: Scene
    folder: Path

    def view(self, engine: Engine, camera: Camera, level: int = 0, size: tuple[int, int] = _TILE) -> View:
        file = self.name + _LEVELS[level] * (engine.ending == ".glb") + engine.ending
        reach = float(np.linalg.norm(np.subtract(*self.scene.bounds))) / 2
        return View(
            str(self.folder / file),
            camera.eye.tolist(),
            camera.target,
            size,
            shadows=min(1.3 * reach, camera.distance),
            level=level,
        )

    def camera(self, distance: float, elevation: float) -> Camera:
        """At the plant that is nearest the middle, of the larger ones."""
        index = SceneIndex(self.scene)
        away = np.linalg.norm(index.centres - index.centres.mean(axis=0), axis=1) + 0.3 * index.radius
        chosen = np.argmax(index.radii / away)
        return Camera(distance=distance or min(4 * float(index.radii[chosen]), 1.6), elevation=elevation).at(
            index.centres[chosen]
        )

    def far_size(self) -> tuple[int, int]:
        """A part of the frame at 30 m that holds it, and that enlarges evenly to a tile."""
        across = float(np.linalg.norm(np.subtract(*self.scene.bounds)[:2])) / 1.2
        wanted = across / Camera(distance=30).pixel_size(_FAR_FRAME[1])
        times = next(times for times in (5, 4, 2, 1) if times == 1 or _TILE[0] / times >= wanted)
        return _TILE[0] // times, _TILE[1] // times

    def far_view(self, engine: Engine, turn: float = 0) -> View:
        size = self.far_size()
        slope = np.tan(np.radians(_FOV / 2)) * size[1] / _FAR_FRAME[1]
        return replace(
            self.view(engine, self.camera(30, 8).orbited(turn, 0), size=size),
            fov=2 * np.degrees(np.arctan(slope)),
        )


def _exported(name: str, folder: Path, with_levels: bool) -> Subject:
    patch = plants.generate(plants.load(name))
    lods = 3 if with_levels else 1
    patch.export(folder / f"{name}.glb", folder / f"{name}.bam", lods=lods, cards=with_levels)
    patch.export(folder / f"{name}_pbr.bam", simplepbr=True, lods=lods, cards=with_levels)
    return Subject(name, patch._build.scene, folder)


def _cameras(subject: Subject) -> dict[str, Camera]:
    return {"close up": subject.camera(0, 24), "4 m": subject.camera(4, 20), "30 m": subject.camera(30, 8)}


def _sheet_views(subject: Subject, engine: Engine) -> dict[str, View]:
    floor = None if len(subject.scene.fixed.faces) else to_linear(_FLOOR).tolist()
    found = {label: subject.view(engine, camera) for label, camera in _cameras(subject).items()}
    found["30 m"] = subject.far_view(engine)
    return {label: replace(view, floor=floor) for label, view in found.items()}


def _measured_views(subject: Subject, engine: Engine) -> dict[str, View]:
    """Each level, with the whole patch in view, and the patch at 30 m with mips and without."""
    low, high = subject.scene.bounds
    found = {}
    for level in range(len(_LEVELS)):
        for label, elevation in _ELEVATIONS.items():
            camera = Camera(distance=3 * float(np.linalg.norm(high - low)), elevation=elevation)
            view = subject.view(engine, camera.at((low + high) / 2), level, (160, 120))
            found[f"{label} {level}"] = replace(view, fov=12)
    for turn in _TURNS if engine.makes_mips else ():
        far = replace(subject.far_view(engine, turn), shadows=0)
        found |= {f"mips {turn}": far, f"no mips {turn}": replace(far, mipmaps=False)}
    return found


def _ours(subject: Subject, label: str) -> Image.Image:
    camera, scene = _cameras(subject)[label], replace(subject.scene, backdrop=Scene().backdrop)
    if label != "30 m":
        return picture(scene, _TILE, camera=camera)
    (left, top), size = np.subtract(_FAR_FRAME, subject.far_size()) // 2, subject.far_size()
    part = picture(scene, _FAR_FRAME, camera=camera).crop((left, top, left + size[0], top + size[1]))
    return part.resize(_TILE, Image.Resampling.NEAREST)


def _tile(pixels: Array) -> Image.Image:
    backed = Image.alpha_composite(
        Image.new("RGBA", pixels.shape[1::-1], (38, 50, 51)), Image.fromarray(pixels)
    )
    return backed.convert("RGB").resize(_TILE, Image.Resampling.NEAREST)


def _report(name: str, engine: Engine, pictures: dict[str, Array]) -> str:
    line = f"{name:13} {engine.title:24}"
    for label in _ELEVATIONS:
        lights = np.array([views.brightness(pictures[f"{label} {level}"]) for level in range(len(_LEVELS))])
        line += f" {label}:" + "".join(f" {change:+4.0%}" for change in lights[1:] / lights[:-1] - 1)
    if engine.makes_mips:
        far = [np.vstack([pictures[f"{kind} {turn}"] for turn in _TURNS]) for kind in ("mips", "no mips")]
        drift = np.abs(views.mean_colour(far[0]) - views.mean_colour(far[1])).max()
        line += f"  drift at 30 m: {drift:.0f}"
    return line


def _engines(godot: str | None, blender: str | None) -> list[Engine]:
    found = [
        Engine("Panda3D fixed", ".bam", partial(views.in_panda, pipeline="fixed")),
        Engine("Panda3D shader generator", ".bam", partial(views.in_panda, pipeline="generator")),
        Engine("Panda3D simplepbr", "_pbr.bam", partial(views.in_panda, pipeline="simplepbr")),
    ]
    if blender:
        found.append(Engine("Blender Cycles", ".glb", partial(views.in_blender, python=blender), False))
    if godot:
        found.append(Engine("Godot 4", ".glb", partial(views.in_godot, godot=godot)))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, help="where the sheets go")
    parser.add_argument("--godot")
    parser.add_argument("--blender")
    parser.add_argument("--templates", nargs="+", default=TEMPLATES)
    parser.add_argument(
        "--measure", action="store_true", help="also draw every level, and print how they differ"
    )
    given = parser.parse_args()
    given.folder.mkdir(parents=True, exist_ok=True)
    engines = _engines(given.godot, given.blender)
    drawn: dict[tuple[str, str], dict[str, Array]] = {}
    with TemporaryDirectory() as folder:
        subjects = [_exported(name, Path(folder), given.measure) for name in given.templates]
        for engine in engines:
            wanted = {
                (subject.name, label): view
                for subject in subjects
                for label, view in (
                    _sheet_views(subject, engine)
                    | (_measured_views(subject, engine) if given.measure else {})
                ).items()
            }
            for (name, label), pixels in zip(wanted, engine.draw(list(wanted.values())), strict=True):
                drawn.setdefault((name, engine.title), {})[label] = pixels
            for name in given.templates if given.measure else ():
                print(_report(name, engine, drawn[name, engine.title]), flush=True)
    for subject in subjects:
        own = [(engine.title, drawn[subject.name, engine.title]) for engine in engines]
        tiles = {}
        for label in _cameras(subject):
            tiles[f"Sporeling, {label}"] = _ours(subject, label)
            tiles |= {f"{title}, {label}": _tile(pictures[label]) for title, pictures in own}
        sheet = contact_sheet(list(tiles.values()), list(tiles), len(engines) + 1)
        sheet.save(given.folder / f"{subject.name}.png")
        if given.measure:
            labels = [f"{label} {level}" for label in _ELEVATIONS for level in range(len(_LEVELS))]
            tiles = {
                f"{title}, {label}": _tile(pictures[label]) for title, pictures in own for label in labels
            }
            sheet = contact_sheet(list(tiles.values()), list(tiles), len(labels))
            sheet.save(given.folder / f"{subject.name}-levels.png")


if __name__ == "__main__":
    main()
