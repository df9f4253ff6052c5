"""Asking an engine for pictures."""

import json
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from plants.geometry.tables import Array

PIPELINES = ("fixed", "generator", "simplepbr")
_HERE = Path(__file__).parent
_ROOT = _HERE.parents[1]
_SHADERS = _ROOT / "plants" / "export" / "shaders"
Vector = Sequence[float]


@dataclass(frozen=True)
class View:
    """One picture. Places are in metres, Z up. Lights are linear, and at 1 show a colour as it is painted."""

    model: str  # a file's absolute path
    eye: Vector
    target: Vector
    size: tuple[int, int] = (320, 240)
    fov: float = 30.0  # degrees, from top to bottom
    to_sun: Vector = (-0.43, -0.56, 0.71)
    sun: Vector = (0.95, 0.87, 0.74)
    ambient: Vector = (0.34, 0.36, 0.37)
    shadows: float = 0.0  # metres round the target; Cycles always has them
    floor: Vector | None = None  # the linear colour of a plane at height 0
    level: int = 0  # of a .bam or .egg
    wind_shader: bool = False  # with the shipped shader, and no wind
    impostor_shader: bool = True  # on any impostors
    mipmaps: bool = True


def in_panda(views: Sequence[View], pipeline: str) -> list[Array]:
    """(height, width, 4) RGBA bytes for each view, with alpha 0 where there is nothing."""
    # Cg, which the shader generator writes, runs on Mesa only through an X server.
    return _pictures(views, [*display(), sys.executable, "-m", "scripts.engines.in_panda", pipeline])


def in_blender(views: Sequence[View], python: str) -> list[Array]:
    """As `in_panda`, in Cycles. `python` must have the `bpy` package."""
    return _pictures(views, [python, str(_HERE / "in_blender.py")])


def in_godot(views: Sequence[View], godot: str, renderer: str = "forward_plus") -> list[Array]:
    """As `in_panda`, after Godot 4's own import, but without the levels of detail that it makes."""
    with TemporaryDirectory() as project:
        Path(project, "project.godot").write_text("config_version=5\n")
        for file in {
            _HERE / "in_godot.gd",
            *_SHADERS.glob("*_godot4.gd*"),
            *(Path(v.model) for v in views),
        }:
            shutil.copy(file, project)
        run([godot, "--headless", "--path", project, "--import"])
        flags = ["--audio-driver", "Dummy", "--rendering-method", renderer, "--resolution", "64x64"]
        return _pictures(views, [*display(), godot, "--path", project, *flags, "-s", "in_godot.gd", "--"])


def mean_colour(picture: Array) -> Array:
    """(3,) sRGB from 0 to 255, over all that is drawn."""
    return np.asarray(np.average(picture[..., :3].reshape(-1, 3), axis=0, weights=picture[..., 3].ravel()))


def brightness(picture: Array) -> float:
    """The luma of `mean_colour`."""
    return float(mean_colour(picture) @ (0.2126, 0.7152, 0.0722))


def display() -> list[str]:
    return ["xvfb-run", "-a"] if shutil.which("xvfb-run") else []


def _pictures(views: Sequence[View], command: list[str]) -> list[Array]:
    with TemporaryDirectory() as folder:
        files = [Path(folder, f"{number}.png") for number in range(len(views))]
        listed = [asdict(view) | {"picture": str(file)} for view, file in zip(views, files, strict=True)]
        Path(folder, "views.json").write_text(json.dumps(listed))
        said = run([*command, str(Path(folder, "views.json"))])
        if not all(file.exists() for file in files):
            raise RuntimeError(f"{command} left out some pictures:\n{said}")
        return [np.asarray(Image.open(file).convert("RGBA")) for file in files]


def run(command: list[str]) -> str:
    done = subprocess.run(
        command, cwd=_ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
    )
    if done.returncode or any(
        word in done.stdout for word in ("glgsg(error)", "SHADER ERROR", "SCRIPT ERROR")
    ):
        raise RuntimeError(f"{command} failed:\n{done.stdout[-4000:]}")
    return done.stdout
