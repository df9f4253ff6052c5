"""Pictures and figures of a Panda3D package: python -m scripts.engines.panda_package FOLDER [--export clearing]"""

import argparse
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from scripts.engines.stock_python import run_stock

STANCES = ((0, -14), (0, 0), (25, 20), (-30, 10), (-20, -40), (45, -45))
FAR_STANCES = ((200, -150), (-300, 260), (128, 128), (-450, -450))


def measured(
    package: Path,
    stances: Sequence[Sequence[float]] = STANCES,
    pictures: Mapping[str, Sequence[float]] | None = None,
    size: Sequence[int] = (1280, 720),
) -> dict[str, Any]:
    """The worst of eight bearings at each stance. `pictures` has the x, y and bearing for each file."""
    task = json.dumps({"stances": stances, "pictures": pictures or {}, "size": size})
    said = run_stock(Path(__file__).with_name("in_panda_package.py"), package.resolve(), task)
    found: dict[str, Any] = json.loads(said.splitlines()[-1])
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", type=Path)
    parser.add_argument(
        "--export", metavar="PROJECT", help="first export this project or template to the folder"
    )
    parser.add_argument("--km", action="store_true", help="the level is 1 km across, so stand far out too")
    parser.add_argument("--eye", action="append", default=[], help="take a picture from X,Y,BEARING")
    parser.add_argument("--pictures", type=Path, default=Path(), help="the folder for those")
    parser.add_argument("--size", type=int, nargs=2, default=(1280, 720))
    parser.add_argument("--no-figures", action="store_true")
    asked = parser.parse_args()
    if asked.export:
        import plants

        project = plants.load(asked.export)
        project = project.set("Level.size", 1000) if asked.km else project
        plants.generate_files(project, asked.package, preset="panda3d", layout="package")
    asked.pictures.mkdir(parents=True, exist_ok=True)
    pictures = {
        str(asked.pictures.resolve() / f"{asked.package.name}_{eye}.png"): [*map(float, eye.split(","))]
        for eye in asked.eye
    }
    stances = () if asked.no_figures else STANCES + FAR_STANCES * asked.km
    for name, value in measured(asked.package, stances, pictures, asked.size).items():
        print(f"{name:18}{value}")


if __name__ == "__main__":
    main()
