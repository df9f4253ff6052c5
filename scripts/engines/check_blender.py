"""Checks exports in Blender, which is not part of CI.

python -m scripts.engines.check_blender formats PYTHON_WITH_BPY
python -m scripts.engines.check_blender packages PYTHON_WITH_BPY PROJECT FOLDER
python -m scripts.engines.check_blender picture PYTHON_WITH_BPY PACKAGE PICTURE.png --beside PROJECT
"""

import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
import numpy as np
from PIL import Image, ImageOps

import plants
from plants.base.stance import checked_stance
from scripts.engines import dcc_files
from scripts.engines.dcc_files import Shape

# A template, and the options that it is exported with.
_CASES: list[tuple[str, dict[str, Any]]] = [
    ("fly-agaric", {"layout": "merged"}),
    ("fern", {"layout": "instanced", "lods": 3, "cards": True}),
    ("stone", {"layout": "instanced", "lods": 2, "colliders": True, "preset": "unreal"}),
    ("stone", {"layout": "instanced", "lods": 2, "colliders": True, "preset": "unity"}),
]
_READERS = [(".fbx", "fbx"), (".fbx", "legacy fbx"), (".usdc", "usd"), (".usdz", "usd")]
_NEAR = 0.003  # metres
_NEAR_PLACED = 0.03  # USD keeps a turn in half floats, which shows at the top of a tree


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
                shape = Shape(levels[:1] if importer == "usd" else levels, box)
                wanted.append((f"{template}{suffix} {options} by {importer}", shape, "cards" in options))
        results = _ask(python, orders)
    faults = []
    for (title, shape, has_cut_outs), found in zip(wanted, results, strict=True):
        slots = {"Base Color", "Normal", "Roughness"}
        slots |= {"Alpha"} if has_cut_outs and len(shape.triangles) > 1 else set()
        faults += _faults(title, found, shape, slots)
    _conclude(f"{len(results)} imports", faults)


@main.command(help="Export a project's packages for Unity, Unreal and Blender, and read each model in them.")
@click.argument("python", type=click.Path(exists=True))
@click.argument("project")
@click.argument("folder", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
@click.option("--export/--no-export", default=True, help="Or check what an earlier run left in the folder.")
def packages(python: str, project: str, folder: Path, export: bool) -> None:
    name = Path(project).stem
    unity, unreal, blender = (folder / preset / name for preset in ("unity", "unreal", "blender"))
    if export:
        patch = plants.generate(plants.load(project))
        patch.export(unity, preset="unity", layout="package")
        patch.export(unreal, preset="unreal", layout="package")
        patch.export(blender, preset="blender", layout="package")
    scenes = [each / f"{name}.usdc" for each in (unreal, blender)]
    faults = [f"{scene}: {error}" for scene in scenes for error in dcc_files.usd_errors(scene)]
    # Each .fbx is held against the same mesh in USD, which has another writer and another reader.
    shapes = dcc_files.usd_pieces(scenes[0])
    models = {unreal / "meshes" / f"{own}.fbx": shape for own, shape in shapes.items()}
    models |= {unity / "meshes" / f"{own.removeprefix('SM_')}.fbx": shape for own, shape in shapes.items()}
    faults += [f"{path} is not in USD" for path in {*folder.glob(f"*/{name}/meshes/*.fbx")} - {*models}]
    results = _ask(python, [["measure", str(path), "fbx"] for path in models])
    for (path, shape), found in zip(models.items(), results, strict=True):
        faults += _faults(f"{path} in Blender", found, shape, {"Base Color"})
        faults += _faults(f"{path} in ufbx", dcc_files.in_ufbx(path), shape, set())
    whole = dcc_files.whole_shape(unreal / "placements", shapes)
    results = _ask(python, [["measure", str(scene), "usd"] for scene in scenes])
    for scene, found in zip(scenes, results, strict=True):
        faults += _faults(f"{scene} in Blender", found, whole, {"Base Color"}, _NEAR_PLACED)
    _conclude(f"{len(models)} .fbx files, and 2 USD scenes of {whole.triangles[0]:,} triangles", faults)


def _faults(
    title: str, found: dict[str, Any], shape: Shape, slots: set[str], near: float = _NEAR
) -> list[str]:
    checks = {
        f"triangles {found['triangles']} for {shape.triangles}": found["triangles"] == shape.triangles,
        f"box {found['box']} for {shape.box.tolist()}": np.abs(found["box"] - shape.box).max() < near,
        "images that do not load": found["images"] and all(found["images"]),
        f"maps only on {found.get('wired')}": slots <= set(found.get("wired", [])),
    }
    return [f"{title}: {fault}" for fault, holds in checks.items() if not holds]


def _conclude(checked: str, faults: list[str]) -> None:
    click.echo("\n".join([*faults, f"{checked}: {len(faults)} faults"]))
    raise SystemExit(bool(faults))


@main.command(help="Open a package with its own script, and draw it in Cycles from eye height.")
@click.argument("python", type=click.Path(exists=True))
@click.argument("package", type=click.Path(exists=True, file_okay=False, resolve_path=True))
@click.argument("picture", type=click.Path(resolve_path=True))
@click.option("--eye", default="0,-14,0,5", help="x, y, bearing and tilt.")
@click.option("--size", default=(960, 600), type=(int, int))
@click.option("--samples", default=16)
@click.option("--beside", help="The package's project, to put the viewport's picture on the left.")
def picture(
    python: str, package: str, picture: str, eye: str, size: tuple[int, int], samples: int, beside: str | None
) -> None:
    stance = [*map(float, checked_stance(eye).split(",")), 0.0, 0.0][:4]
    (found,) = _ask(python, [["picture", package, picture, stance, size, samples]])
    click.echo("{plants:,} plants in {objects} objects, and {shown:,} of them shown".format(**found))
    if beside:
        both = Image.new("RGB", (2 * size[0], size[1]))
        both.paste(Image.open(picture), (size[0], 0))
        plants.generate_files(plants.load(beside), picture, eye=",".join(map(str, stance)))
        both.paste(ImageOps.fit(Image.open(picture), size))
        both.save(picture)


if __name__ == "__main__":
    main()
