"""Seeded random networks over every registered kind of node, made only by edits that the editor allows."""

import random
from contextlib import suppress
from dataclasses import replace

import numpy as np
from PIL import Image

import plants
from plants.geometry.hashing import digest
from plants.graph import edits, sources
from plants.graph.document import Document
from plants.graph.kinds import KINDS
from plants.graph.settings import Setting

FORMULAS = (
    "rand()", "@height", "@x > 0", "@normal.z", "@index % 2", "noise() + 0.5", "@top", "@along", "1 / @x",
    "Controls.amount", "Controls.amount * 3 + 1",
)  # fmt: skip
WORDS = (
    "value",
    "position",
    "normal",
    "uv",
    "colour",
    "wind",
    "tile",
    "scale",
    "top",
    "age",
    "radius",
    "name",
)

_SMALL = {
    "Level": {"size": 8},
    "Layer": {"variants": 2, "density": 0.3},
    "Clump": {"pixels": 32, "variants": 2},
    "Foliage": {"pixels": 32, "variants": 2},
}


def write_files(folder, seed=1):
    """An image with holes, and a model, for file settings to name."""
    folder.mkdir(exist_ok=True)
    Image.fromarray(np.random.default_rng(seed).integers(0, 256, (8, 8, 4), np.uint8)).save(
        folder / "image.png"
    )
    (folder / "model.obj").write_text(
        f"v 0 0 0\nv {seed} 0 0\nv 0 2 0\nv 0 0 1\no a\nf 1 3 2\nf 1 2 4\no b\nf 2 3 4\nf 3 1 4\n"
    )
    return folder


def fingerprint(geometry):
    """A digest of everything in a result."""
    tables = (geometry.points, geometry.face_data, geometry.corner_data, geometry.sockets)
    pools = [
        digest(pool.species, pool.draw_distance, fingerprint(pool.prototypes), *pool.placements.values())
        for pool in geometry.pools
    ]
    return digest(
        *(item for table in tables for name in sorted(table) for item in (name, table[name])),
        *(array for chains in (geometry.faces, geometry.lines) for array in (chains.indices, chains.offsets)),
        [(replace(m, texture=None), m.texture and digest(m.texture.pixels)) for m in geometry.materials],
        pools,
    )


def _number(chance, setting):
    low, high = setting.slider
    if setting.type == "integer":
        high = min(high, low + 8)

    def plain():
        return chance.randint(int(low), int(high)) if setting.type == "integer" else chance.uniform(low, high)

    return chance.choices(
        [
            plain(),
            "{}..{}".format(*sorted([plain(), plain()])),
            chance.choice(FORMULAS),
            max(setting.low, 0),
            setting.high,
        ],
        [10, 3, 3 if setting.varies else 0.5, 2, 0.3 if setting.type == "number" else 0],
    )[0]


def _value(chance, document, node, name, folder):
    setting = node.setting(name)
    options = node.declaration.options(name, node, document) if setting.type in ("text", "names") else None
    draws = {
        "number": lambda: _number(chance, setting),
        "integer": lambda: _number(chance, setting),
        "vector": lambda: [_number(chance, setting) for _ in range(3)],
        "toggle": lambda: not node.value(name),
        "choice": lambda: chance.choice(setting.choices),
        "colour": lambda: f"#{chance.randrange(2**24):06x}",
        "text": lambda: chance.choice(options or WORDS),
        "names": lambda: chance.sample(options or (), min(len(options or ()), chance.randint(0, 2))),
        "points": lambda: [
            [chance.randint(-2, 2) / 2 for _ in range(3)] for _ in range(chance.randint(0, 6))
        ],
        "file": lambda: folder / ("image.png" if ".png" in setting.choices else "model.obj"),
        "records": tuple,
        "source": lambda: chance.choice(["stone", "clover", folder / "model.obj"]),
    }
    return draws[setting.type]()


def edited(chance, document, folder, node=None):
    """With one setting changed, unless the change is refused."""
    node = document.node(node) if node else chance.choice(document.nodes)
    if node.settings:
        name = chance.choice(list(node.settings))
        with suppress(plants.SporelingError):
            value = _value(chance, document, node, name, folder)
            return sources.all_followed(edits.set_value(document, node.name, name, value))
    return document


def _grown(chance, document, kind, parent, slot, depth, folder):
    document = edits.add(document, kind, parent=parent, slot=slot)
    name, declaration = document.nodes[-1].name, KINDS[kind]
    for setting in ("count", "resolution", "width", "depth"):  # to keep the tests quick
        if setting in declaration.settings and declaration.settings[setting].type == "integer":
            document = edits.set_value(document, name, setting, chance.randint(2, 6))
            document = edits.set_locked(document, name, setting, True)
    for setting, value in _SMALL.get(kind, {}).items():
        document = edits.set_locked(edits.set_value(document, name, setting, value), name, setting, True)
    for setting in (
        key for key, s in declaration.settings.items() if s.type == "file" and chance.random() < 0.7
    ):
        document = edits.set_value(
            document, name, setting, _value(chance, document, document.node(name), setting, folder)
        )
    for _ in range(chance.randint(0, 2 + len(declaration.settings) // 6)):
        document = edited(chance, document, folder, name)
    if chance.random() < 0.05:
        document = edits.update(document, name, bypassed=True)
    for number, entry in enumerate(declaration.inputs):
        wanted = number == 0 or chance.random() < (
            0.9 if len(declaration.inputs) == 2 and kind != "Part" else 0.25
        )
        for _ in range(wanted * chance.choice([1, 1, 1, 1 + entry.many])):
            if chance.random() < 0.1:
                with suppress(plants.SporelingError):
                    document = edits.connect(document, chance.choice(document.nodes).name, name, entry.name)
                    continue
            kinds = [
                key for key, other in sorted(KINDS.items())
                if other.gives in ("same", *entry.accepts) and (not other.inputs or chance.random() < depth / 4)
            ]  # fmt: skip
            document = _grown(chance, document, chance.choice(kinds), name, entry.name, depth - 1, folder)
    return document


def random_network(seed, folder):
    """The seed picks the top node's kind in turn, and puts every third network under a Seed."""
    chance = random.Random(seed)
    document = edits.add(Document(seed=seed, triangle_limit=20_000), "Controls")
    document = edits.set_control(
        document, "Controls", "amount", Setting("number", chance.choice([0.4, "0..1"]), "")
    )
    kinds, parent = [name for name in sorted(KINDS) if KINDS[name].gives != "nothing"], None
    if chance.random() < 1 / 3:
        document, parent = edits.set_value(edits.add(document, "Seed"), "Seed", "count", 3), "Seed"
        document = edits.set_locked(document, "Seed", "count", True)
    return _grown(chance, document, kinds[seed % len(kinds)], parent, None, 3, folder)
