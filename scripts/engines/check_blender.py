"""Checks exports in Blender, which is not part of CI.

python -m scripts.engines.check_blender formats PYTHON_WITH_BPY
python -m scripts.engines.check_blender picture PYTHON_WITH_BPY PACKAGE PICTURE.png
"""

import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
import numpy as np

import plants
from plants.base.stance import checked_stance

# A template, and the options that it is exported with.
_CASES: list[tuple[str, dict[str, Any]]] = [
    ("fly-agaric", {"layout": "merged"}),
    ("fern", {"layout": "instanced", "lods": 3, "cards": True}),
    ("stone", {"layout": "instanced", "lods": 2, "colliders": True, "preset": "unreal"}),
    ("stone", {"layout": "instanced", "lods": 2, "colliders": True, "preset": "unity"}),
]
_READERS = [(".fbx", "fbx"), (".fbx", "legacy fbx"), (".usdc", "usd"), (".usdz", "usd")]
_NEAR = 0.003  # metres


def _ask(python: str, orders: list[list[Any]]) -> list[dict[str, Any]]:
    with TemporaryDirectory() as folder:
        (file := Path(folder, "orders.json")).write_text(json.dumps(orders))
        side = Path(__file__).with_name("blender_checks.py")
        # -P, or this folder's own modules would hide Blender's.
        subprocess.run([python, "-P", side, file], check=True, stdout=subprocess.DEVNULL)
        return list(json.loads(file.read_text()))


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command(help="Import .fbx, .usdc and .usdz files, and compare them with what was exported.")
@click.argument("python", type=click.Path(exists=True))
def formats(python: str) -> None:
    orders, wanted = [], []
    with TemporaryDirectory() as folder:
        for number, (template, options) in enumerate(_CASES):
            patch = plants.generate(plants.load(template).set("Seed.count", 6).set("Seed.variants", 3))
            stem = Path(folder, f"{template}{number}")
            report = patch.export(*(stem.with_suffix(suffix) for suffix, _ in _READERS), **options)
            levels = [level.triangles for level in report.levels] or [report.triangles]
            box = np.array(patch.to_panda(layout="merged").get_tight_bounds())
            for suffix, importer in _READERS:
                orders.append(["measure", str(stem.with_suffix(suffix)), importer])
                # Of USD's levels, only the chosen one is imported.
                triangles = levels[:1] if importer == "usd" else levels
                wanted.append(
                    (f"{template}{suffix} {options} by {importer}", triangles, box, "cards" in options)
                )
        results = _ask(python, orders)
    failures = 0
    for (title, triangles, box, has_cut_outs), found in zip(wanted, results, strict=True):
        slots = {"Base Color", "Normal", "Roughness", *["Alpha"] * (has_cut_outs and len(triangles) > 1)}
        checks = {
            f"triangles {found['triangles']} for {triangles}": found["triangles"] == triangles,
            f"box {found['box']} for {box.tolist()}": np.abs(found["box"] - box).max() < _NEAR,
            "images that do not load": found["images"] and all(found["images"]),
            f"maps only on {found['wired']}": slots <= set(found["wired"]),
        }
        faults = [fault for fault, holds in checks.items() if not holds]
        click.echo(f"{title}: {'; '.join(faults) or 'right'}")
        failures += bool(faults)
    raise SystemExit(bool(failures))


@main.command(help="Open a package with its own script, and draw it in Cycles from eye height.")
@click.argument("python", type=click.Path(exists=True))
@click.argument("package", type=click.Path(exists=True, file_okay=False, resolve_path=True))
@click.argument("picture", type=click.Path(resolve_path=True))
@click.option("--eye", default="0,-14,0,5", help="x, y, bearing and tilt.")
@click.option("--size", default=(960, 600), type=(int, int))
@click.option("--samples", default=16)
def picture(python: str, package: str, picture: str, eye: str, size: tuple[int, int], samples: int) -> None:
    stance = [*map(float, checked_stance(eye).split(",")), 0.0][:4]
    (found,) = _ask(python, [["picture", package, picture, stance, size, samples]])
    click.echo(
        "{plants:,} plants in {objects} objects, {shown:,} of them shown, opened in {seconds} s of CPU".format(
            **found
        )
    )


if __name__ == "__main__":
    main()
