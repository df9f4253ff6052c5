"""A grove of 16 different oaks beside ez-tree's, in one run: `python -m benchmarks.trees`.

The two take turns, and the median round counts. Both are warm and have their textures. Ours is timed from the
project to the baked scene. It needs Node.js, and installs ez-tree into a temporary folder.
"""

import shutil
import statistics
import subprocess
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import click

import plants
from plants.build import Build
from plants.graph.cache import Cache

_PACKAGES = ("@dgreenheck/ez-tree@1.1.0", "three@0.188.0")
_WARMING = 3  # rounds that do not count


@click.command()
@click.option("--rounds", default=15, type=click.IntRange(1), help="Turns for each side.")
def main(rounds: int) -> None:
    node, npm = shutil.which("node"), shutil.which("npm")
    if not node or not npm:
        raise click.ClickException("ez-tree needs Node.js and npm, and they were not found.")
    grove, cache = plants.load("oak").set("Seed.count", 16).set("Seed.radius", 60)._document, Cache()
    figures: dict[str, list[tuple[float, float]]] = {"Sporeling": [], "ez-tree": []}
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run([npm, "install", "--silent", "--prefix", scratch, *_PACKAGES], check=True)
        script = shutil.copy(Path(__file__).with_name("ez_tree_side.mjs"), scratch)
        with subprocess.Popen(
            [node, script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as peer:
            assert peer.stdin
            assert peer.stdout
            for seed in range(_WARMING + rounds):
                print(seed, file=peer.stdin, flush=True)
                seconds, triangles = map(float, peer.stdout.readline().split())
                figures["ez-tree"].append((seconds, triangles))
                start = time.perf_counter()
                scene = Build(replace(grove, seed=seed), cache).scene
                figures["Sporeling"].append((time.perf_counter() - start, scene.triangle_count))
    rates = {}
    for name, turns in figures.items():
        seconds, triangles = (statistics.median(column) for column in zip(*turns[_WARMING:], strict=True))
        rates[name] = statistics.median(1e6 * time / made for time, made in turns[_WARMING:])
        print(f"{name}: {triangles:,.0f} triangles in {seconds * 1000:.0f} ms, {rates[name]:.2f} µs each")
    print(f"Faster for each triangle by {rates['ez-tree'] / rates['Sporeling']:.2f}× (target: 1)")


if __name__ == "__main__":
    main()
