"""Fuzz the readers: `python -m scripts.fuzz [TARGET...] [--seconds N] [--seed N]`.

Each case is a valid input with a few seeded faults. It must give finite geometry that exports, or a
`SporelingError`. Anything else is a finding, kept under out/fuzz: make it a test.
"""

import json
import os
import random
import re
import shutil
import sys
import tempfile
import traceback
import warnings
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from typing import Any

import click
import numpy as np

import plants
from plants.base import folders
from plants.graph.expressions import FUNCTION_NAMES
from plants.graph.kinds import KINDS
from plants.graph.settings import Setting
from scripts import fuzz_rasters

_ROOT = Path(__file__).resolve().parent.parent
_SLOW = 5.0  # seconds of processor time
_MEMORY = 3 * 2**30
_TRIANGLES = 60_000
_NUMBERS = [
    0,
    -1,
    1,
    2,
    3,
    4,
    5,
    6,
    0.5,
    -0.5,
    1e-30,
    1e-9,
    255,
    65536,
    1e6,
    2**31,
    2**64,
    1e30,
    1e308,
    10**400,
]
_VALUES: list[Any] = [
    *_NUMBERS, float("nan"), float("inf"), None, True, [], {}, [[]], [0], [0, 0, 0], [None], {"": 0}, "", " ", "*",
    "0..0", "1..0", "1/0", "@age", "@nothing", "../..", "/", "a\0b", "\ud800", "é\n", "x" * 300, "#fff", "base",
]  # fmt: skip
_WORDS = [
    *map(str, _NUMBERS),
    "nan",
    "-inf",
    "/",
    "//",
    "1/",
    "1//1",
    "-1/-1/-1",
    "#",
    "\\",
    "\0",
    "é",
    "\n",
    "",
]
_OBJ = (
    "mtllib model.mtl\no Leaf\nv 0 0 0 1 0 0\nv 1 0 0\nv 1 1 0\nv .5 .2 0\nv 0 1 0\nv 0 0 1\nvt 0 0\nvt 1 1\n"
    "vn 0 0 1\nusemtl green\ns 1\nf 1/1/1 2/2/1 3/1/1 4/2/1 5/1/1\ng stalk\nusemtl brown\ns off\nf -1 -2 -3\n"
    "o Leaf_LOD1\nf 1//1 2//1 6//1\nl 1 2\n"
)
_MTL = (
    "newmtl green\nKd 0 1 0\nNs 10\nmap_Kd -s 2 2 1 -o 0 0 0 a.png\nmap_d a.png\nnewmtl brown\nKd .4 .2 0\n"
)


def _places(data: Any) -> Iterator[tuple[Any, Any]]:
    for key in list(data) if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ():
        yield data, key
        yield from _places(data[key])


def _broken_json(data: Any, chance: random.Random) -> str:
    for _ in range(chance.choice([1, 1, 1, 3])):
        places = list(_places(data))
        (holder, key), (other, other_key) = chance.choice(places), chance.choice(places)
        kind = chance.random()
        if kind > 0.3 and (leaves := [(h, k) for h, k in places if isinstance(h[k], int | float)]):
            holder, key = chance.choice([(holder, key), chance.choice(leaves)])
        if kind < 0.15:
            del holder[key]
        else:
            number = isinstance(holder[key], int | float) and kind < 0.8
            value = chance.choice(_NUMBERS if number else [other[other_key]] if kind > 0.85 else _VALUES)
            holder[key] = json.loads(json.dumps(value))
    return json.dumps(data)


def _broken_text(text: str, chance: random.Random) -> str:
    words = re.split(r"([ \n])", text)
    for _ in range(chance.choice([1, 1, 1, 4])):
        words[chance.randrange(len(words))] = chance.choice(_WORDS if chance.random() < 0.7 else words)
    return "".join(words)


def _broken_bytes(data: bytes, chance: random.Random, whole: float = 0.9) -> bytes:
    """Usually whole, so that most cases get past the first check."""
    if chance.random() < whole:
        return data
    broken = bytearray(data)
    for _ in range(chance.randint(1, 8)):
        broken[chance.randrange(len(broken))] = chance.choice([0, 127, 255, chance.randrange(256)])
    return bytes(broken[: chance.randrange(len(broken))] if chance.random() < 0.2 else broken)


def _use(project: plants.Project, folder: Path) -> None:
    import trimesh

    plants.generate(project.with_triangle_limit(_TRIANGLES)).export(folder / "out.glb")
    for mesh in trimesh.load_scene(folder / "out.glb", process=False).geometry.values():
        if not np.isfinite(mesh.vertices).all():
            raise AssertionError("a position in the export is not finite")


def _use_model(path: Path) -> None:
    json.dumps(plants.inspect(path), allow_nan=False)
    plants.add_to_kit(path, path.parent / "kit", "part")
    _use(plants.Project().add("Import Model", file=path), path.parent)


def obj(folder: Path, chance: random.Random) -> None:
    from PIL import Image

    Image.new("RGBA", (2, 2)).save(folder / "a.png")
    (folder / "model.mtl").write_bytes(_broken_text(_MTL, chance).encode())
    (folder / "model.obj").write_bytes(_broken_bytes(_broken_text(_OBJ, chance).encode(), chance))
    _use_model(folder / "model.obj")


def gltf(folder: Path, chance: random.Random) -> None:
    data = (_ROOT / "tests" / "fixtures" / "blender" / "stem.glb").read_bytes()
    end = 20 + int.from_bytes(data[12:16], "little")
    root = json.loads(data[20:end])
    sparse = {"count": 1, "indices": {"bufferView": 0, "componentType": 5121}, "values": {"bufferView": 0}}
    root["accessors"][1]["sparse"] = sparse
    root["meshes"][0] |= {"weights": [0.1]}
    root["meshes"][0]["primitives"][0] |= {"mode": 4, "targets": [{"POSITION": 0}]}
    copies = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}
    root["nodes"].append({"mesh": 2, "matrix": np.eye(4).ravel().tolist(), "extensions": copies})
    root["scenes"][0]["nodes"].append(len(root["nodes"]) - 1)
    text = _broken_json(root, chance).encode()
    whole = data[:12] + len(text).to_bytes(4, "little") + b"JSON" + text + data[end:]
    (folder / "model.glb").write_bytes(_broken_bytes(whole, chance))
    _use_model(folder / "model.glb")


def compressed(folder: Path, chance: random.Random) -> None:
    data = chance.choice(sorted((_ROOT / "tests" / "fixtures" / "compressed").glob("*_*.glb"))).read_bytes()
    end = 20 + int.from_bytes(data[12:16], "little")
    text, packed = data[20:end], data[end + 8 :]
    if chance.random() < 0.4:
        text = _broken_json(json.loads(text), chance).encode()
    else:
        packed = _broken_bytes(packed, chance, whole=0)
    chunks = (len(c).to_bytes(4, "little") + kind + c for kind, c in ((b"JSON", text), (b"BIN\0", packed)))
    (folder / "model.glb").write_bytes(data[:12] + b"".join(chunks))
    _use(plants.Project().add("Import Model", file=folder / "model.glb"), folder)


def raster(folder: Path, chance: random.Random) -> None:
    path = fuzz_rasters.write_case(folder, chance)
    patch = plants.Project().add("Seed", count=5).add("Box", size=0.1).connect("Box", "Seed")
    if chance.random() < 0.3:
        channel = chance.choice(KINDS["Seed"].settings["mask_channel"].choices)
        patch = patch.set("Seed.mask", path).set("Seed.mask_channel", channel)
        _use(patch.set("Seed.mask_invert", chance.random() < 0.5), folder)
    else:
        patch = patch.with_ground(path, chance.choice([None, 50]), chance.choice([None, 5]))
        patch = patch.set("Ground.depth", chance.choice([0, 1])).set(
            "Ground.resolution", chance.choice([128, 7])
        )
        patch = patch.set("Seed.region", chance.choice(["disc", "ground"])).move_plant("Seed", 0, (1, 2, 3))
        _use(patch.set("Seed.export_ground", True), folder)


def kit(folder: Path, chance: random.Random) -> None:
    source = folders.shipped("kits") / "mushroom"
    data = json.loads((source / "kit.json").read_bytes())
    for part in data["parts"].values():
        name = chance.choice(sorted(part["shapes"]))
        part["shapes"] = {name: part["shapes"][name]}
        file = part["shapes"][name]["file"]
        (folder / "mushroom" / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source / file, folder / "mushroom" / file)
        part["shapes"][name]["lathes"] = part["shapes"][name].get("lathes", [])[-1:]
    (folder / "mushroom" / "kit.json").write_bytes(_broken_bytes(_broken_json(data, chance).encode(), chance))
    plant = plants.Project().with_kit(folder / "mushroom").add("Part", "stem")
    for name in ("cap", "ring", "volva", "gills"):
        plant = plant.add("Part", name, part=name).connect(name, "cap" if name == "gills" else "stem")
    _use(plant, folder)


def _edges(setting: Setting) -> list[Any]:
    ends = [setting.low, setting.high, max(setting.low, 0)]
    edges: dict[str, list[Any]] = {
        "number": ends,
        "integer": ends,
        "vector": [[end, end, end] for end in ends] + [[1, 1, ends[2]]],
        "toggle": [True, False],
        "choice": list(setting.choices),
        "points": [[], [[0, 0, 0]], [[0, 0, 0]] * 3],
        "names": [[]],
    }
    return edges.get(setting.type, [])


def project(folder: Path, chance: random.Random) -> None:
    data = json.loads(chance.choice(sorted(folders.shipped("templates").glob("*.plant"))).read_bytes())
    for node in data["nodes"]:
        if node["kind"] == "Seed":
            node.setdefault("settings", {})["count"] = 2
            node.get("randomise", {}).pop("count", None)
    # Values at the edge of what is allowed get past the reader, and into the nodes.
    for node in chance.choices(data["nodes"], k=chance.choice([0, 2, 6])):
        edges = [(n, edge) for n, setting in KINDS[node["kind"]].settings.items() for edge in _edges(setting)]
        node.setdefault("settings", {}).update(chance.sample(edges, min(len(edges), 1)))
    text = _broken_json(data, chance) if chance.random() < 0.5 else json.dumps(data)
    (folder / "case.plant").write_bytes(_broken_bytes(text.encode(), chance))
    loaded = plants.load(folder / "case.plant")
    loaded.save(folder / "saved.plant")
    plants.load(folder / "saved.plant")
    _use(loaded.randomised(1) if chance.random() < 0.3 else loaded, folder)


def _formula(chance: random.Random, depth: int) -> str:
    if not depth or chance.random() < 0.2:
        names = [
            "@age",
            "@position",
            "@position.z",
            "@id",
            "@index",
            "pi",
            "Box.size",
            "Box.size.x",
            "Stem.scale",
        ]
        odd = ["1j", "'a'", "None", "()", "_", "1..2", str(_NUMBERS[-1])]
        return chance.choice([*names, *map(str, _NUMBERS[:-1])] * 5 + odd)
    parts = [_formula(chance, depth - 1) for _ in range(3)]
    operator = chance.choice(["+", "-", "*", "/", "//", "%", "**", "<", "==", "and", "or"] * 5 + [*"@,.|"])
    call = f"{chance.choice(FUNCTION_NAMES)}({', '.join(parts[: chance.randint(0, 3)])})"
    forms = ["{} if {} else {}".format(*parts), f"-{parts[0]}", f"not {parts[0]}", f"{parts[0]}[{parts[1]}]"]
    return chance.choice(
        [f"({parts[0]} {operator} {parts[1]})"] * 4 + [call] * 4 + forms[: chance.choice([3, 3, 4])]
    )


def expression(folder: Path, chance: random.Random) -> None:
    text = _formula(chance, chance.randint(1, 3))
    text = _broken_text(text, chance) if chance.random() < 0.2 else text
    setting = chance.choice(["Stem.width", "Stem.count", "Stem.roughness", "Distort.amount", "Box.size"])
    (folder / "case.txt").write_text(f"{setting} = {text}", "utf-8")
    plant = plants.Project().add("Distort").add("Part", "Stem").connect("Stem", "Distort")
    plant = plant.add("Box").connect("Box", "Stem")
    _use(plant.set(setting, [text, 1, 1] if setting == "Box.size" else text), folder)


TARGETS: dict[str, Callable[[Path, random.Random], None]] = {
    target.__name__: target for target in (project, kit, obj, gltf, compressed, raster, expression)
}


def _processor_seconds() -> float:
    """With those of the readers that run in processes of their own."""
    return sum(os.times()[:4])


def attempt(target: str, seed: int, folder: Path) -> str:
    """Run one case. Returns "read", "refused", or what went wrong."""
    start = _processor_seconds()
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("error", category=RuntimeWarning, module=r"plants\.")
            TARGETS[target](folder, random.Random(seed))
        outcome = "read"
    except plants.SporelingError:
        outcome = "refused"
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        last = [frame for frame in frames if Path(frame.filename).is_relative_to(_ROOT)][-1]
        return f"{type(error).__name__} at {Path(last.filename).name}:{last.lineno}: {str(error)[:90]!a}"
    return outcome if _processor_seconds() - start < _SLOW else "too slow"


@click.command()
@click.argument("targets", nargs=-1, type=click.Choice(list(TARGETS)))
@click.option("--seconds", default=30.0, help="Processor time for each target.")
@click.option("--seed", default=0, help="The first case's seed.")
@click.option("--keep", default=_ROOT / "out" / "fuzz", type=Path, help="Where findings go.")
def main(targets: tuple[str, ...], seconds: float, seed: int, keep: Path) -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY, _MEMORY))
    findings = set()
    for target in targets or TARGETS:
        tally, end = {"read": 0, "refused": 0, "faulty": 0}, _processor_seconds() + seconds
        for case in count(seed):
            with tempfile.TemporaryDirectory() as folder:
                outcome = attempt(target, case, Path(folder))
                tally[outcome if outcome in tally else "faulty"] += 1
                if outcome not in tally and (place := outcome.partition(": ")[0]) not in findings:
                    findings.add(place)
                    shutil.copytree(folder, keep / f"{target}-{case}", dirs_exist_ok=True)
                    click.echo(f"{target} --seed {case}: {outcome}")
            if _processor_seconds() > end:
                break
        click.echo(f"{target}: " + ", ".join(f"{number} {name}" for name, number in tally.items()))
    sys.exit(bool(findings))


if __name__ == "__main__":
    main()
