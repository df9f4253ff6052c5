"""Walk through a web package in three.js: take pictures, and print what it draws from eye height.

    npm install --prefix TOOLS three@0.188.0 playwright-core gltf-validator
    python -m scripts.engines.web PACKAGE TOOLS --eye 0,-14,0 --pictures FOLDER --check --specimens

It needs Node.js and Chromium. The page is served from this computer, and nothing else is contacted.
"""

import argparse
import io
import json
import shutil
import subprocess
import sys
from base64 import b64decode
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from PIL import Image

from plants.geometry.tables import Array
from scripts.engines.views import brightness

_SIDE = 128  # the most pixels across a picture of one plant
_PLACES = ((0, 0), (-0.35, -0.35), (0.35, -0.35), (0.35, 0.35), (-0.35, 0.35))  # as shares of its sides


def survey(package: Path, bearings: int) -> list[list[float]]:
    """Stances in the middle of the plants and towards each corner."""
    index = json.loads((package / "plants.json").read_text("utf-8"))
    boxes = [tile["box"] for layer in index["layers"] for tile in layer["tiles"]] or [[(0, 0, 0)]]
    corners = (np.concatenate(boxes) + index["origin"])[:, [0, 2]] * (1, -1)
    middle, sides = (corners.min(axis=0) + corners.max(axis=0)) / 2, np.ptp(corners, axis=0)
    return [
        [*(middle + sides * place).round().tolist(), 360 * turn / bearings]
        for place, turn in product(_PLACES, range(bearings))
    ]


def in_three(settings: dict[str, Any], check: bool) -> list[dict[str, Any]]:
    with TemporaryDirectory() as folder:
        (path := Path(folder, "settings.json")).write_text(json.dumps(settings))
        command = ["node", str(Path(__file__).with_name("in_three.mjs")), str(path), *["--check"] * check]
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        sys.exit(f"The page failed.\n{done.stdout}")
    return [json.loads(line) for line in done.stdout.splitlines()]


def report_specimens(specimens: list[dict[str, Any]], sheet: Path) -> list[str]:
    """Prints what the wind and each change of level do, saves the changes side by side, and gives any faults."""
    whole = Image.new("RGB", (6 * _SIDE, len(specimens) * _SIDE), (150, 175, 205))
    moved = {"windy": 0.0, "calm": 0.0}
    for row, line in enumerate(specimens):
        shares = {weather: _changed(*map(_decoded, line[weather])) for weather in moved}
        moved = {weather: moved[weather] + share for weather, share in shares.items()}
        print(
            line["specimen"], "changes {windy:.0%} in a second, and {calm:.0%} with no wind".format(**shares)
        )
        for level, switch in enumerate(line["switches"]):
            near, far = pair = [_decoded(picture) for picture in switch["pictures"]]
            name = f"  To level {level + 1} at {switch['away']:.0f} m:"
            if not all(each[..., 3].any() for each in pair):
                print(name, "not seen on both sides")
                continue
            cover, light = far[..., 3].mean() / near[..., 3].mean(), brightness(far) / brightness(near)
            print(f"{name} {len(near)} pixels high, cover {cover - 1:+.0%}, brightness {light - 1:+.0%}")
            both = Image.fromarray(np.hstack(pair)).resize((2 * _SIDE, _SIDE), Image.Resampling.NEAREST)
            whole.paste(both, (2 * level * _SIDE, row * _SIDE), both)
    whole.save(sheet)
    return ["The wind is not what moves the plants."] if moved["calm"] or not moved["windy"] else []


def _decoded(addresses: list[str]) -> Array:
    """RGBA bytes, from the same picture on black and on white."""
    images = (Image.open(io.BytesIO(b64decode(address.split(",")[1]))) for address in addresses)
    black, white = (np.asarray(image.convert("RGB"), float) for image in images)
    alpha = 255 - (white - black).mean(axis=2, keepdims=True)
    return np.dstack([255 * black / np.maximum(alpha, 1), alpha]).clip(0, 255).astype(np.uint8)


def _changed(before: Array, after: Array) -> float:
    """As a share of the pixels that the plant covers."""
    covered = np.count_nonzero(before[..., 3] | after[..., 3])
    return float((np.abs(before.astype(int) - after).max(axis=2) > 8).sum() / max(covered, 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("package", type=Path)
    parser.add_argument("tools", type=Path, help="the folder that has node_modules")
    parser.add_argument(
        "--eye", action="append", default=[], help="X,Y,BEARING of a picture; may be repeated"
    )
    parser.add_argument("--pictures", type=Path, default=Path(), help="the folder for them")
    parser.add_argument("--size", type=int, nargs=2, default=(1280, 720))
    parser.add_argument("--bearings", type=int, default=8, help="how many to measure at each of five places")
    parser.add_argument("--check", action="store_true", help="run the Khronos validator and a stock loader")
    parser.add_argument("--specimens", action="store_true", help="measure the wind and each change of level")
    parser.add_argument(
        "--anisotropy", action="store_true", help="keep it, though it is very slow with no GPU"
    )
    parser.add_argument("--chromium", default=shutil.which("chromium"))
    given = parser.parse_args()
    if not given.chromium:
        parser.error("Chromium is not on the PATH. Give its path with --chromium.")
    given.pictures.mkdir(parents=True, exist_ok=True)
    eyes = [[float(word) for word in eye.split(",")] for eye in given.eye]
    settings = {
        "folder": str(given.package.resolve()),
        "modules": str(given.tools.resolve() / "node_modules"),
        "chromium": given.chromium,
        "size": given.size,
        "specimens": _SIDE * given.specimens,
        "anisotropy": given.anisotropy,
        "stances": eyes + survey(given.package, given.bearings),
        "pictures": [str(given.pictures / f"{given.package.name}-{n}.png") for n in range(len(eyes))],
    }
    lines = in_three(settings, given.check)
    views = [line for line in lines if "stance" in line]
    for line in lines:
        if "validated" in line:
            print("{validated}: {errors} errors and {warnings} warnings {codes}".format(**line))
        if "stock" in line:
            print(f"A stock GLTFLoader finds {line['stock']:,} plants.")
    for view in views[: len(eyes)]:
        print(
            "From {stance}: {triangles:,} triangles in {calls} calls.".format(**view), view.get("ahead", "")
        )
    print(
        f"At the first stance it had fetched {views[0]['files']} tiles, of {views[0]['bytes'] / 1e6:.1f} MB."
    )
    for figure in ("triangles", "calls"):
        worst = views[int(np.argmax([view[figure] for view in views]))]
        print(f"Most {figure} in {len(views)} views: {worst[figure]:,}, from {worst['stance']}.")
    faults = [f"{line['validated']} is not valid glTF." for line in lines if line.get("errors")]
    if any(np.allclose(line["walked"][:2], line["from"][:2], rtol=0) for line in lines if "walked" in line):
        faults.append("W does not walk.")
    if specimens := [line for line in lines if "specimen" in line]:
        faults += report_specimens(specimens, given.pictures / f"{given.package.name}-levels.png")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
