"""Limits under a real cap on memory, and a real cap on the size of files, in processes of their own."""

import json
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import pytest

import plants
from tests.readers.samples import BLENDER, Gltf, png, written

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces these caps")
MAIN = Path(__file__).parents[2] / "main.py"


def capped(line, folder, kind="RLIMIT_AS", size=2**30):
    import resource

    return subprocess.run(
        [sys.executable, MAIN, *line.split()],
        cwd=folder,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(getattr(resource, kind), (size, size)),
        timeout=120,
    )


@pytest.fixture(scope="module")
def giants(tmp_path_factory):
    """Files that take little of the disk, and would take far more than the cap to open."""
    folder = tmp_path_factory.mktemp("giants")
    header = b"IHDR" + struct.pack(">II", 60_000, 60_000) + png()[24:29]
    written(folder / "wide.png", png()[:12] + header + struct.pack(">I", zlib.crc32(header)) + png()[33:])
    for name in ("long.obj", "long.plant"):
        with (folder / name).open("wb") as stream:
            stream.truncate(2 * 2**30)
    claim = Gltf()
    claim.root["accessors"] = [{"componentType": 5126, "type": "VEC3", "count": 900_000_000}]
    written(folder / "claim.glb", claim.binary())
    project = {"format": "sporeling-project", "version": 1, "output": "n0"}
    many = [{"name": f"n{n}", "kind": "Box"} for n in range(5000)]
    deep = [{"name": f"n{n}", "kind": "Merge", "inputs": {"inputs": [f"n{n + 1}"]}} for n in range(500)]
    written(folder / "many.plant", json.dumps({**project, "nodes": many}))
    written(folder / "deep.plant", json.dumps({**project, "nodes": [*deep, many[500]]}))
    copies = plants.Project().add("Box").add("Subdivide", levels=5).connect("Box", "Subdivide")
    copies = copies.add("Copy and Transform", "Row", count=9000).connect("Subdivide", "Row")
    copies.save(folder / "copies.plant")
    pool = plants.load("mushroom")
    for name, value in {
        "count": 40_000,
        "radius": 1000,
        "variants": 2,
        "clumping": 0,
        "footprint": 0,
    }.items():
        pool = pool.set(f"Seed.{name}", value)
    pool.save(folder / "pool.plant")  # which an .obj cannot share
    return folder


@pytest.mark.parametrize(
    ("source", "limit"),
    [
        # No Part of these plants is over the limit alone.
        ("mushroom --set Seed.count=25000 --set Seed.radius=1000", "limit of 20,000,000"),
        ("pool.plant", "limit of 20,000,000"),
        ("mushroom --set Seed.count=3000000", "to 2,000,000"),
        ("mushroom --set Seed.radius=" + "1+" * 5000 + "1", "characters"),
        ("mushroom --ground wide.png", "67,125,249 pixels"),
        ("copies.plant", "limit of 20,000,000"),
        ("many.plant", "2,000"),
        ("deep.plant", "64"),
        ("long.plant", "limit of 32 MB"),
        ("long.obj", "limit of 1024 MB"),
        ("claim.glb", "limit of 20,000,000"),
    ],
    ids=lambda text: text[:70],
)
def test_the_refusal_comes_before_the_memory_is_taken(giants, source, limit):
    result = capped(f"generate {source} -o a.obj", giants)
    assert result.returncode == 1 and limit in result.stderr
    assert result.stderr.count("\n") == 1 and not (giants / "a.obj").exists()


def test_ordinary_work_fits_under_the_cap_and_so_does_its_picture(tmp_path):
    result = capped("generate mushroom -o a.glb -o a.png", tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.glb", "a.png"]


def test_running_out_within_a_raised_limit_is_a_message_too(giants):
    result = capped("generate copies.plant --triangle-limit 500000000 -o a.glb", giants)
    assert result.returncode == 1 and "not enough memory" in result.stderr
    assert "Traceback" not in result.stderr and not (giants / "a.glb").exists()


def test_a_full_disk_does_not_make_a_model_seem_corrupt(tmp_path):
    written(tmp_path / "stem.fbx", (BLENDER / "stem.fbx").read_bytes())
    result = capped("inspect stem.fbx --json", tmp_path, "RLIMIT_FSIZE", 0)
    assert json.loads(result.stdout)["triangles"] > 0
