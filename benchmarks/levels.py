"""Levels through the public API, in one run: `python -m benchmarks.levels`.

Each piece of work has a process of its own. Blender is installed as for `benchmarks.blender`.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import click

from benchmarks.blender import BPY, ROOT, blender_python


@click.command()
@click.option("--bpy", type=click.Path(exists=True), help=f"A Python that already has {BPY}.")
@click.option("--rounds", default=3, type=click.IntRange(1), help="Turns for each side of the scatter.")
def main(bpy: str | None, rounds: int) -> None:
    blender = bpy or blender_python()
    with tempfile.TemporaryDirectory() as scratch:

        def once(job: str, times: int = 1, side: str = "levels") -> dict[str, float]:
            python = blender if side == "blender" else sys.executable
            command = [python, "-m", f"benchmarks.{side}_side", job, str(times), scratch]
            subprocess.run(command, check=True, cwd=ROOT, stdout=subprocess.DEVNULL)
            return dict(json.loads(Path(scratch, "figures.json").read_text()))

        def row(work: str, figures: dict[str, float], note: str = "", target: str = "") -> None:
            cells = f"{figures['made']:,} | {figures['seconds']:.2f} s | {figures['peak']:,.0f} MB"
            print(f"| {work} | {cells} | {note} | {target} |", flush=True)

        print("| work | plants | time | peak memory | compared | target |\n|---|---|---|---|---|---|")
        turns = [(once("million", 3, "blender"), once("million", 3)) for _ in range(rounds)]
        theirs, ours = (
            sorted(own, key=lambda f: f["seconds"])[rounds // 2] for own in zip(*turns, strict=True)
        )
        faster = theirs["seconds"] / theirs["made"] / (ours["seconds"] / ours["made"])
        row("Blender's Poisson scatter, 0.1 m apart", theirs)
        row("A Layer at that spacing, to `instances()`", ours, f"{faster:.1f}× as fast for each plant", "10×")
        row("The next 64 m area of `woodland`, to arrays", once("next area", 9))
        row("`woodland` at 1 km, to `.glb`", small := once("export"), "", "about 60 s, 2 GB")
        large = once("ten exports")
        growth = f"{large['seconds'] / small['seconds']:.1f}× the time, {large['peak'] / small['peak']:.2f}× the memory"
        row("Ten times that area", large, growth, "12×, and little more")


if __name__ == "__main__":
    main()
