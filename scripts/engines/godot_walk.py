"""Walks through a Godot package in both renderers, takes pictures, and prints what it costs to draw.

    python -m scripts.engines.godot_walk GODOT PACKAGE PICTURES --eye 0,-14,0 --eye 20,5,90

GODOT is a Godot 4, and PACKAGE a folder exported with `--preset godot`. It is copied into a new project under another
name, and run from a `.pck` that Godot's own project export has made of that. Each stance is counted at four bearings.
"""

import argparse
import json
import resource
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from scripts.engines.views import display, run

RENDERERS = ("forward_plus", "gl_compatibility")
_PLACE = "some where/moved"
_EXPORT = """[preset.0]
name="pack"
platform="Linux"
export_filter="all_resources"
include_filter=""
exclude_filter=""
[preset.0.options]
texture_format/s3tc_bptc=true
"""
Stance = tuple[float, ...]  # x and y in metres, and a bearing clockwise from +Y


def packed(godot: str, package: Path, project: Path) -> Path:
    shutil.copytree(package, project / _PLACE, ignore=shutil.ignore_patterns(".*"))
    shutil.copy(Path(__file__).with_suffix(".gd"), project)
    (project / "project.godot").write_text("config_version=5\n")
    (project / "export_presets.cfg").write_text(_EXPORT)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    _checked([godot, "--headless", "--path", str(project), "--import"])
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"Import: {seconds:.0f} s of processor time, and {after.ru_maxrss / 1024:,.0f} MB at most")
    pack = project.with_suffix(".pck")
    _checked([godot, "--headless", "--path", str(project), "--export-pack", "pack", str(pack)])
    return pack


def walked(godot: list[str], folder: Path, views: list[dict[str, Any]], physics: bool) -> dict[str, Any]:
    result, plan = folder / "result.json", folder / "plan.json"
    scene = f"res://{_PLACE}/walk.tscn"
    plan.write_text(json.dumps({"scene": scene, "views": views, "physics": physics, "result": str(result)}))
    _checked([*godot, "--audio-driver", "Dummy", "-s", "res://godot_walk.gd", "--", str(plan)])
    return dict(json.loads(result.read_text()))


def _views(stances: list[Stance], picture: Path) -> list[dict[str, Any]]:
    """Those to count, and last the first one again, to picture."""
    views = [
        {"x": x, "y": y, "bearing": (bearing + turn) % 360, "picture": ""}
        for x, y, bearing in stances
        for turn in range(0, 360, 90)
    ]
    return [*views, views[0] | {"picture": str(picture.resolve())}]


def _checked(command: list[str]) -> None:
    if errors := [line for line in run(command).splitlines() if line.startswith("ERROR")]:
        raise SystemExit("\n".join([f"{command} reported:", *errors[:20]]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("godot")
    parser.add_argument("package", type=Path)
    parser.add_argument("pictures", type=Path)
    parser.add_argument("--eye", action="append", metavar="X,Y,BEARING")
    parser.add_argument("--size", default="1280x720")
    given = parser.parse_args()
    stances = [tuple(map(float, each.split(","))) for each in given.eye or ["0,-14,0"]]
    given.pictures.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as name:
        folder = Path(name)
        godot = [given.godot, "--main-pack", str(packed(given.godot, given.package, folder / "project"))]
        found = walked([*godot, "--headless"], folder, [], True)
        print(f"Load, with no renderer: {found['load']:.1f} s and {found['memory'] / 2**20:,.0f} MB")
        print(f"Physics: {found['physics']}")
        for renderer in RENDERERS:
            views = _views(stances, given.pictures / f"{renderer}.png")
            flags = ["--rendering-method", renderer, "--resolution", given.size]
            counts = walked([*display(), *godot, *flags], folder, views, False)["views"][:-1]
            for figure in ("calls", "triangles"):
                most, view = max(
                    zip((each[figure] for each in counts), views, strict=False), key=lambda p: p[0]
                )
                where = f"{view['x']:g},{view['y']:g},{view['bearing']:g}"
                print(f"{renderer}: at most {most:,.0f} {figure} in {len(counts)} views, at {where}")


if __name__ == "__main__":
    main()
