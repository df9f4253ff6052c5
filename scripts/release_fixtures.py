"""Saves what a release must go on giving: `python -m scripts.release_fixtures FOLDER`, once, at the release.

It writes every template, projects that cover every kind of node, and a fingerprint of each.
"""

import json
import sys
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

import plants
from plants import Project
from scripts.fingerprints import fingerprint

ROLL = 7  # each project is also fingerprinted as Randomise gives it with this seed
FINGERPRINTS = "fingerprints.json"

# A leaning stalk with one leaf that hangs below its foot, away from the file's origin.
_SHOOT = """o shoot
v 1 0 1\nv 1.02 0 1\nv 1 0 1.02\nv 1.05 0.3 1.03\nv 1.2 -0.04 1.1\nv 1.16 0.1 1.16
f 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\nf 4 5 6
"""
_SPIKE = "v -0.01 0 -0.01\nv 0.01 0 -0.01\nv 0 0 0.012\nv 0 0.09 0\nf 1 2 3\nf 1 4 2\nf 2 4 3\nf 3 4 1\n"
_FAN = "v 0 0 0\nv 0.03 0.05 0\nv 0 0.07 0.01\nv -0.03 0.05 0\nf 1 2 3\nf 1 3 4\n"


def _write_sources(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    y, x = np.indices((161, 161))
    heights = 128 + 60 * np.sin(x / 17) * np.cos(y / 23) + 25 * ((x // 3 + y // 5) % 2)
    Image.fromarray((heights // 4 * 4).astype(np.uint8)).save(folder / "hills.png")
    Image.fromarray(((x + y) * 255 // 320 * (x > 40)).astype(np.uint8)[::8, ::8]).save(folder / "mask.png")
    for name, text in (("shoot", _SHOOT), ("spike", _SPIKE), ("fan", _FAN)):
        (folder / f"{name}.obj").write_text(text)
    plants.add_to_kit(folder / "spike.obj", folder / "thorns", "stem")
    plants.add_to_kit([folder / "fan.obj", folder / "spike.obj"], folder / "thorns", "cap")


def _chain(
    project: Project, *steps: tuple[str, dict[str, Any]], into: str = "", slot: str | None = None
) -> Project:
    """With new nodes, each wired into the next, and the last into `into`. A step's `called` is its name."""
    names = []
    for kind, settings in steps:
        own = {key: value for key, value in settings.items() if key != "called"}
        project = project.add(kind, settings.get("called"), **own)
        names.append(project.nodes[-1])
    for source, target in pairwise(names):
        project = project.connect(source, target)
    return project.connect(names[-1], into, slot) if into else project


def _modelling(folder: Path) -> Project:
    project = Project().add("Merge", "All")
    chains: list[list[tuple[str, dict[str, Any]]]] = [
        [("Points", {}), ("Sort Vertices", {"key": "@x - @y"}), ("Connect Points", {}), ("Wire", {})],
        [("Curve", {}), ("Resample", {}), ("Reverse", {}), ("Revolve", {}), ("Flip", {"where": "@z > 0.5"})],
        [
            ("Circle", {}),
            ("Triangulate", {}),
            ("Extrude", {}),
            ("Fuse", {}),
            ("Subdivide", {}),
            ("Displace", {}),
        ],
        [("Grid", {}), ("Delete", {"where": "@x > 0.3"}), ("Greeble", {}), ("Smoothing Groups", {})],
        [("Cube Sphere", {}), ("Scatter Points", {}), ("Hull", {}), ("Copy and Transform", {})],
        [("Box", {}), ("Transform", {"rotate": (20, 30, 0)}), ("Voxelise", {"resolution": 6})],
        [
            ("Import Model", {"file": folder / "shoot.obj"}),
            ("Add Attribute", {"name": "position", "type": "vector", "vector": ("@x * 2", "@y", "@z")}),
            ("UV Projection", {}),
            ("Material", {"image": folder / "mask.png"}),
        ],
        [("Voxel Terrain", {"width": 10, "depth": 10, "height": 6})],
        [("Line", {}), ("Sweep", {"twist": 90})],
        [("Box", {"size": "0.05..0.1"}), ("Select Input", {}), ("Copy to Points", {"unique": True})],
    ]
    for number, steps in enumerate(chains):
        # Each stands in a pool of its own, so that each has a fingerprint of its own.
        seed = {"called": f"Bed {number}", "count": 2, "radius": 3, "centre": (7 * number, 0, 0)}
        project = _chain(project, *steps, ("Seed", seed), into="All")
    project = _chain(project, ("Circle", {"radius": 0.1, "segments": 5}), into="Sweep", slot="section")
    return _chain(project, ("Grid", {"columns": 2, "rows": 2}), into="Copy to Points", slot="points")


def _stalks(count: int = 5) -> Project:
    """Plain stems, for other things to grow on."""
    stem = ("Part", {"called": "Stem", "height": "0.9..1.6", "droop": "0..40"})
    return _chain(Project(), stem, ("Distort", {}), ("Seed", {"count": count, "min_separation": 0.2}))


def _between_parts() -> Project:
    project, cap = _stalks(), ("Part", {"part": "cap"})
    project = _chain(project, cap, ("Material", {}), into="Stem")
    project = _chain(project, cap, ("Transform", {"called": "Idle"}), into="Stem")
    petal = ("Part", {"called": "Petal", "kit": "flower", "part": "petal", "angle": 70, "on": "side"})
    ring = ("Copy and Transform", {"count": 5, "translate": 0, "rotate": (0, 0, 72)})
    project = _chain(project, petal, ring, into="Stem").connect("Petal", "Stem")
    project = _chain(project, ("Part", {"part": "wart", "count": 4}), into="Petal")
    project = _chain(project, cap, ("Select Input", {"index": "0..1"}), into="Stem")
    project = _chain(project, ("Cube Sphere", {"radius": 0.02, "resolution": 2}), into="Select Input")
    return _chain(project, ("Box", {"size": "0.01..0.03"}), into="Stem")


def _under_bypassed_part() -> Project:
    cap = ("Part", {"part": "cap"})
    return _chain(_stalks(), cap, ("Material", {}), ("Part", {"called": "Idle"}), into="Stem")


def _network_shapes() -> Project:
    project = _stalks()
    leaf = {"called": "Leaf", "kit": "fern", "part": "leaflet", "count": 6, "angle": 60}
    project = _chain(project, ("Part", leaf), into="Stem")
    project = _chain(project, ("Grid", {"width": 0.02, "depth": "0.03..0.06"}), into="Leaf", slot="shape")
    project = _chain(project, ("Box", {"size": 0.02}), into="Leaf", slot="shape")
    project = _chain(project, ("Part", {"called": "Arch"}), into="Stem")
    arch = ("Curve", {"points": [(0, 0, 0), (0.05, 0, 0.2), (0.2, 0, 0.3), (0.35, 0, 0.2)]})
    project = _chain(project, arch, ("Wire", {"radius": 0.005}), into="Arch", slot="shape")
    project = _chain(project, ("Part", {"part": "wart", "on": "side", "count": 7}), into="Arch")
    return _chain(project, ("Part", {"part": "cap", "scale": 0.4}), into="Arch")


def _shared_ground() -> Project:
    """Three layers on one ground, two of them under nodes that change them."""
    project = Project().add("Merge", "Scene").add("Noise Terrain", "Hills", size=4, height=0.6, resolution=12)
    above: list[list[tuple[str, dict[str, Any]]]] = [
        [("Transform", {"translate": (0, 0, 1)})],
        [("Distort", {})],
        [],
    ]
    for number, steps in enumerate(above):
        seed = {"called": f"Layer {number}", "count": 6, "export_ground": number == 2, "align": 0.5}
        project = _chain(project, ("Part", {}), ("Seed", seed), *steps, into="Scene")
        project = project.connect("Hills", f"Layer {number}", "ground")
    return project.connect("Layer 0", "Layer 2", "gather")


def _species() -> Project:
    project = _stalks(40).set("Seed.min_separation", 0.05).set("Seed.clumping", 0.5).set("Seed.tuft", "1..3")
    project = _chain(project, ("Part", {"part": "cap"}), ("Distort", {"called": "Idle"}), into="Seed")
    project = _chain(project, ("Box", {"called": "Crate", "size": 0.03}), into="Seed")
    return project.set("Seed.weights", "Idle=3, Crate=0.5")


def _by_hand() -> Project:
    project = plants.load("porcini").set("Seed.count", 14).set("Seed.radius", 1.2)
    project = project.reroll_plant("Seed", 0).delete_plant("Seed", 1).move_plant("Seed", 2, (0.3, 0.2, 0))
    project = project.pin_plant("Seed", 3)
    return project.paint("Seed", [(-1, -0.7, 0), (1, -0.7, 0)], 0.4).paint("Seed", [(0, -0.7, 0)], 0.3, 0.8)


def _moved_then_pinned() -> Project:
    project = (
        plants.load("bonnet").set("Seed.count", 30).set("Seed.clumping", 0).set("Seed.min_separation", 0.06)
    )
    project = project.move_plant("Seed", 2, (0.02, 0.01, 0)).pin_plant("Seed", 2)
    project = project.pin_plant("Seed", 4).move_plant("Seed", 4, (-0.15, 0.1, 0))
    return project.set("Seed.layout", 5).with_seed(3)


def _regions(folder: Path) -> Project:
    project = Project().add("Merge", "Scene").add("Box", "Peg", size=(0.02, 0.03, 0.1))
    project = project.add("Cube Sphere", "Ball", radius=1)
    layers: list[dict[str, Any]] = [
        {"region": "ring", "max_separation": 0.2},
        {"region": "rectangle", "mask": folder / "mask.png", "edge": 0.3},
        {"region": "path", "tilt": "0..20", "footprint": 1},
        {"region": "tile", "patchiness": 0.7, "patch_size": 0.5, "variants": 3},
        {"keep_out_area": [(0, 0), (1, 0), (0, 1)], "keep_out_path": [(-1, 0), (0, -1)], "clumping": 0.8},
        {"region": "ground", "up": "outward", "variants": 2, "sink": 0.01},
    ]
    for number, settings in enumerate(layers):
        project = project.add("Seed", f"Layer {number}", count=30, **settings)
        project = project.connect("Peg", f"Layer {number}").connect(f"Layer {number}", "Scene")
    return project.connect("Ball", "Layer 5", "ground").connect("Layer 0", "Layer 4", "avoid")


def _projects(folder: Path) -> Iterator[tuple[str, Project]]:
    yield "modelling", _modelling(folder)
    yield "between-parts", _between_parts()
    yield "under-bypassed-part", _under_bypassed_part()
    yield "network-shapes", _network_shapes()
    yield "shared-ground", _shared_ground()
    yield "ground-in-patch", _shared_ground().connect("Hills", "Scene")
    yield "species", _species()
    yield "by-hand", _by_hand()
    yield "by-hand-new-layout", _by_hand().set("Seed.layout", 3).with_seed(11)
    yield "moved-then-pinned", _moved_then_pinned()
    yield "regions", _regions(folder)
    yield "heightmap", _by_hand().with_ground(folder / "hills.png", 6, 1.5).set("Seed.align", 0.5)
    yield "scattered-model", plants.load(folder / "shoot.obj")
    own = _stalks().with_kit(folder / "thorns").set("Stem.kit", "thorns")
    yield "own-kit", _chain(own, ("Part", {"part": "cap", "shapes": ["dome", "thorns/*"]}), into="Stem")
    yield "every-shape", _chain(_stalks(60).set("Seed.radius", 2), ("Part", {"part": "cap"}), into="Stem")


def _bypass_idle(path: Path) -> None:
    """The API has no bypass, so a node called Idle gets it in the file."""
    data = json.loads(path.read_text("utf-8"))
    for node in data["nodes"]:
        if node["name"] == "Idle":
            node["bypassed"] = True
            path.write_text(json.dumps(data), "utf-8")
            plants.load(path).save(path)


def save_all(folder: Path) -> None:
    if (folder / FINGERPRINTS).exists():
        sys.exit(f"{folder} already has its fixtures, and those of a release never change.")
    _write_sources(folder / "projects")
    projects = {f"templates/{name}": plants.load(name) for name in plants.templates()}
    projects |= {f"projects/{name}": project for name, project in _projects(folder / "projects")}
    lines = []
    for name, project in projects.items():
        path = folder / f"{name}.plant"
        project.save(path)
        _bypass_idle(path)
        saved = plants.load(path)
        prints = {"saved": fingerprint(saved)}
        if not name.endswith("moved-then-pinned"):  # whose new layouts release 1 gets wrong
            prints["rolled"] = fingerprint(saved.randomised(ROLL))
        lines.append(f'"{name}":{json.dumps(prints, separators=(",", ":"))}')
    (folder / FINGERPRINTS).write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


if __name__ == "__main__":
    save_all(Path(sys.argv[1]).absolute())
