"""Walks through a Godot package in both renderers, takes pictures, and prints what it costs to draw.

    python -m scripts.engines.godot_walk GODOT PACKAGE PICTURES --eye 0,-14,0 --eye 20,5,90

GODOT is a Godot 4, and PACKAGE a folder exported with `--preset godot`. It is copied into a new project under another
name, and run from a `.pck` that Godot's own project export has made of that. Each stance is counted at four bearings.
It fails if the walker does not land, if the wind moves nothing, or if anything moves without it.
"""

import argparse
import json
import resource
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from PIL import Image

from scripts.engines.views import brightness, display, run

RENDERERS = ("forward_plus", "gl_compatibility")
_PLACE = "some where/moved"
_EXPORT = """[preset.0]
name="pack"
platform="Linux"
runnable=false
export_filter="all_resources"
include_filter=""
exclude_filter=""
[preset.0.options]
texture_format/s3tc_bptc=true
"""
Stance = tuple[float, ...]  # x and y in metres, and a bearing clockwise from +Y


def packed(godot: str, package: Path, project: Path) -> Path:
    def copy(source: str, target: str) -> None:
        if not (target.endswith(".import") and Path(target).exists()):  # Godot has taken those over
            shutil.copy2(source, target)

    shutil.copytree(package, project / _PLACE, False, shutil.ignore_patterns(".*"), copy, dirs_exist_ok=True)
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


def walked(godot: list[str], folder: Path, **asked: Any) -> dict[str, Any]:
    result, plan = folder / "result.json", folder / "plan.json"
    nothing = {"views": [], "physics": False, "wind": False, "switches": ""}
    plan.write_text(
        json.dumps(nothing | asked | {"scene": f"res://{_PLACE}/walk.tscn", "result": str(result)})
    )
    _checked([*godot, "--audio-driver", "Dummy", "-s", "res://godot_walk.gd", "--", str(plan)])
    return dict(json.loads(result.read_text()))


def _report_switches(switches: list[dict[str, Any]], sheet: Path) -> None:
    """Prints how each changes the plant, and saves the pictures from before and after it side by side."""
    pairs = []
    for each in switches:
        near, far = (np.asarray(Image.open(path).convert("RGBA")) for path in each["pictures"])
        name = f"{each['layer']} to {each['level']} at {each['away']:.0f} m"
        if not (near[..., 3].any() and far[..., 3].any()):
            print(f"  {name}: {'it vanishes' if near[..., 3].any() else 'it has already shrunk away'}")
            continue
        cover, light = far[..., 3].mean() / near[..., 3].mean(), brightness(far) / brightness(near)
        pixels = np.count_nonzero(near[..., 3])
        print(f"  {name}: {pixels:,} pixels, cover {cover - 1:+.0%}, brightness {light - 1:+.0%}")
        pairs.append(Image.fromarray(np.hstack([near, far])))
    if pairs:
        width, height = pairs[0].size
        whole = Image.new("RGB", (3 * width, -(-len(pairs) // 3) * height), (150, 175, 205))
        for number, pair in enumerate(pairs):
            whole.paste(pair, (number % 3 * width, number // 3 * height), pair)
        whole.save(sheet)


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
    parser.add_argument("--renderer", action="append", choices=RENDERERS, help="by default, both")
    parser.add_argument("--switches", action="store_true", help="also measure each change of level")
    parser.add_argument(
        "--project", type=Path, help="a folder to keep the project in, to import less next time"
    )
    given = parser.parse_args()
    stances = [tuple(map(float, each.split(","))) for each in given.eye or ["0,-14,0"]]
    given.pictures.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as name:
        folder = Path(name)
        pack = packed(given.godot, given.package, (given.project or folder / "project").resolve())
        godot = [given.godot, "--main-pack", str(pack)]
        found = walked([*godot, "--headless"], folder, physics=True)
        print(f"Load, with no renderer: {found['load']:.1f} s and {found['memory'] / 2**20:,.0f} MB")
        print(f"Physics: {found['physics']}")
        faults = [f"Physics: {fact} is false." for fact, value in found["physics"].items() if value is False]
        for renderer in given.renderer or RENDERERS:
            views = _views(stances, given.pictures / f"{renderer}.png")
            flags = ["--rendering-method", renderer, "--resolution", given.size]
            switches = str(folder) if given.switches else ""
            found = walked([*display(), *godot, *flags], folder, views=views, wind=True, switches=switches)
            counts, (windy, calm) = found["views"][:-1], found["wind"]
            for figure in ("calls", "triangles"):
                most, view = max(
                    zip((each[figure] for each in counts), views, strict=False), key=lambda p: p[0]
                )
                where = f"{view['x']:g},{view['y']:g},{view['bearing']:g}"
                print(f"{renderer}: at most {most:,.0f} {figure} in {len(counts)} views, at {where}")
            print(f"{renderer}: in a second {windy:.1%} of the pixels change, and {calm:.1%} with no wind")
            if not windy or calm:
                faults.append(f"{renderer}: the wind is not what moves the plants.")
            _report_switches(found.get("switches", []), given.pictures / f"{renderer}_switches.png")
    if faults:
        raise SystemExit("\n".join(faults))


if __name__ == "__main__":
    main()
