"""Sporeling and its peers on the same work, in one run: `python -m benchmarks.blender`.

Each piece of work runs several times in a process of its own. The two sides take turns for several rounds, so
that both meet the same load, and the median round counts. Blender is installed into `.venv-blender` at first.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import click

from benchmarks.sporeling_side import one_plant
from benchmarks.worker import ROLLS

ROOT = Path(__file__).resolve().parent.parent
BPY = "bpy==5.0.1"  # which needs Python 3.11

# The work, our job, the peer's name and job, and how many times faster we must be.
ROWS = (
    ("95,000 mushrooms 0.1 m apart on 2,500 m², to `instances()`", "points", "Blender", "points", 1.5),
    ("10,000 points at that density", "few points", "scipy", "scipy", 100),
    ("building 2 million triangles of unique mushrooms", "triangles", "Blender", "patch", 1.5),
    ("building and exporting 2 million triangles, to .glb", "glb", "Blender", "glb", 6),
    ("the same, to .obj", "obj", "Blender", "obj", 1.5),
    ("200,000 triangles to .egg", "egg", "Panda3D", "panda egg", 4),
)


def blender_python() -> Path:
    venv = ROOT / ".venv-blender"
    python = venv / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", BPY], check=True)
    return python


@click.command()
@click.option("--bpy", type=click.Path(exists=True), help=f"A Python that already has {BPY}.")
@click.option("--rounds", default=3, type=click.IntRange(1), help="Turns for each side.")
def main(bpy: str | None, rounds: int) -> None:
    blender = bpy or blender_python()
    with tempfile.TemporaryDirectory() as scratch:

        def once(job: str, peer: str = "", times: int = 3) -> dict[str, float]:
            python, side = (blender, "blender") if peer == "Blender" else (sys.executable, "sporeling")
            command = [python, "-m", f"benchmarks.{side}_side", job, str(times), scratch]
            subprocess.run(command, check=True, cwd=ROOT, stdout=subprocess.DEVNULL)
            return dict(json.loads(Path(scratch, "figures.json").read_text()))

        def run(*jobs: tuple[str, str], times: int = 3) -> list[dict[str, float]]:
            turns = [[once(*job, times) for job in jobs] for _ in range(rounds)]
            return [
                sorted(own, key=lambda figures: figures["seconds"])[rounds // 2]
                for own in zip(*turns, strict=True)
            ]

        one_plant(Path(scratch))
        print("| work | made: ours, peer's | ours | peer | faster by | target | peak MB: ours, peer's |")
        print("|---|---|---|---|---|---|---|")
        for work, job, peer, peer_job, target in ROWS:
            ours, theirs = run(
                (job, ""), (peer_job, peer), times=ROLLS if job in ("points", "triangles") else 3
            )
            print(
                f"| {work} | {ours['made']:,}, {theirs['made']:,} | {ours['seconds']:.3f} s "
                f"| {peer} {theirs['seconds']:.3f} s | {theirs['seconds'] / ours['seconds']:.2f}× | {target}× "
                f"| {ours['peak']:.0f}, {theirs['peak']:.0f} |",
                flush=True,
            )
        (process,), (roll,) = run(("process", "")), run(("randomise", ""), times=41)
        print(f"\n`sporeling generate mushroom -o a.bam`: {process['seconds']:.2f} s (target: under 1)")
        print(f"A 50-plant roll: {roll['seconds'] * 1000:.0f} ms (target: about 100)")
        clumps = once("clumps", times=ROLLS)
        print(f"{clumps['made']:,} mushrooms in their own clumps: {clumps['seconds']:.2f} s (target: 3)")
        small, large = run(("small kit patch", ""), ("kit patch", ""))
        single = once("kit patch", times=1)
        arrays = int(Path(scratch, "bytes").read_text()) / 2**20
        growth = [figures["peak"] - figures["idle"] for figures in (small, large, single)]
        print(f"Ten times the plants: {large['seconds'] / small['seconds']:.1f}× the time (target: 12)")
        if growth[0]:
            print(f"Ten times the plants: {growth[1] / growth[0]:.1f}× the memory above idle (target: 12)")
            print(
                f"Peak above idle: {growth[2] / arrays:.1f}× the {arrays:.0f} MB of finished arrays (target: 4)"
            )


if __name__ == "__main__":
    main()
