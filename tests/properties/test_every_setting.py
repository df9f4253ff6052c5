"""Every setting changes the result, once any condition that it declares with `when` is met.

Seed's settings need grounds, layers and masks, and tests/scatter/test_seed.py has the same test for them.
"""

import pytest
import tifffile

from plants.base.detail import HERO
from plants.editing import level_edits
from plants.graph import edits
from plants.graph.cache import Cache
from plants.graph.evaluator import Evaluator
from plants.graph.kinds import KINDS
from tests.modelling.measures import n, project_of
from tests.properties.networks import fingerprint, write_files
from tests.readers.rasters import geo_tags, hills

LUMP = n("Transform", n("Cube Sphere", resolution=3), rotate=(10, 20, 30), translate=(0.1, 0.2, 0.3))
PEBBLE = n("Cube Sphere", radius=0.12, resolution=2)
CURVE = n("Curve", points=[(0.2, 0, 0), (1, 0.2, 0.3), (0.6, 1, 0.7), (0.1, 1.2, 1)], segments=2)
TWIG = n("Part", kit="tree", part="leaf", outline="oak", scale=8)
TRUNK = {"named": "It", "envelope": "oval", "crown_width": 0.4, "smoothness": 2}
BOUGHS = {"forks": 2, "segments": 6, "age": 0.4, "health": 0.7}
HABITAT = {"patchiness": 0.7, "patch_size": 4, "neighbour": "First", "likes_neighbour": 0.5, "min_height": -1}


def level(*layers, **settings):
    ground = n("Noise Terrain", size=30, height=6, resolution=12, patches=1)
    return n(
        "Level",
        *layers,
        size=16,
        ground=ground,
        paths=n("Line", end=(9, 0, 0)),
        clearings=n("Circle"),
        **settings,
    )


# Networks in which each setting of the node named "It" has something to act on.
SITUATIONS = {
    "Drape": [n("Drape", CURVE, onto=n("Cube Sphere", radius=5), named="It")],
    "Select Input": [n("Select Input", LUMP, CURVE, named="It")],
    "Sweep": [n("Sweep", CURVE, section=n("Circle", segments=3), named="It")],
    "Transform": [n("Transform", LUMP, size=2, named="It")],
    "Copy to Points": [n("Copy to Points", n("Box", size="0.1..0.2"), points=LUMP, named="It")],
    "Material": [
        n("Material", LUMP, named="It"),
        n("Material", LUMP, paint="planks", two_sided=True, emission_strength=1, named="It"),
    ],
    "Palette": [n("Palette", n("Material", LUMP, paint="ramp", colour="#123456"), named="It")],
    "Voxelise": [n("Voxelise", n("Material", LUMP, paint="ramp"), resolution=5, named="It")],
    "Voxel Terrain": [n("Voxel Terrain", width=24, depth=24, height=10, hill_size=16, trees=1, named="It")],
    "Species": [n("Species", source="clover", named="It")],
    "Fuse": [n("Fuse", n("Line", end=(0, 0, 0.1)), named="It")],
    "Scatter Points": [n("Scatter Points", LUMP, named="It")],
    "Distort": [n("Distort", LUMP, named="It")],
    "Clump": [
        n(
            "Clump",
            n("Part", shapes=["tapered"]),
            PEBBLE,
            plants=3,
            variants=2,
            cards=3,
            pixels=32,
            named="It",
        )
    ],
    "Ivy": [
        n("Ivy", n("Box", size=(0.1, 0.1, 0.3)), vines=3, from_top=0.5, reach=0.7, season=0.9, named="It"),
        n("Ivy", n("Seed", PEBBLE, count=2), vines=1, reach=0.3, named="It"),
    ],
    "Moss": [
        n("Moss", n("Merge", PEBBLE, n("Box", size=(0.1, 0.1, 0.5))), season=0.9, health=0.8, named="It"),
        n("Moss", n("Seed", PEBBLE, count=2), named="It"),
    ],
    "Branch": [
        n("Branch", n("Branch", n("Foliage", TWIG, pixels=32, variants=1), sag=200), **TRUNK, **BOUGHS),
        n("Branch", n("Branch", named="It", count=20, pruning=0.8, **BOUGHS), bark="birch"),
    ],
    "Foliage": [
        n("Branch", n("Foliage", TWIG, named="It", count=40, pixels=32, variants=2)),
        n("Branch", n("Foliage", TWIG, named="It", pixels=32), height=2, crown=n("Cube Sphere", radius=2)),
    ],
    "Level": [level(n("Layer", n("Part", shapes=["tapered"]), variants=1, canopy=1), named="It")],
    "Layer": [
        level(
            n("Layer", PEBBLE, named="First", density=0.05, canopy=3),
            n("Layer", PEBBLE, n("Box"), named="It", **HABITAT),
            n("Layer", PEBBLE, likes_shade=0.5),
        )
    ],
    "Part": [
        n("Part", named="It", shapes=["tapered"], age=0.3, health=0.4, waves=0.3),
        n("Part", named="It", shapes=["tapered"], season=0.95, width=2),
        n("Part", named="It", shape=n("Material", LUMP)),
        n("Part", named="It", shapes=["tapered"], two_sided=True, emission_strength=1),
        n("Part", n("Part", part="cap"), named="It", shape=n("Wire", CURVE)),
        n(
            "Part",
            n(
                "Part",
                named="It",
                part="wart",
                on="side",
                count=6,
                angle=50,
                roll=40,
                droop=30,
                health=0.4,
                season=0.95,
            ),
            shapes=["tapered"],
        ),
        n("Part", n("Part", named="It", part="cap", age=0.1), shapes=["tapered"]),
        n("Part", n("Part", named="It", part="cap", age=0.95), shapes=["tapered"]),
    ],
}
TEXTS = {"weights": ["5, 1", "1, 0"], "neighbour": [""], "name": ["other"], "kit": [""]}
SETTINGS = [(kind, name) for kind in sorted(KINDS) if kind != "Seed" for name in KINDS[kind].settings]
# A level's hidden settings are tested in tests/levels, and a Layer reads raw masks as a Seed does.
ELSEWHERE = (
    "area",
    "viewpoint",
    "walked",
    "hasty",
    "edits",
    "strokes",
    "mask_raw_width",
    "mask_raw_type",
    "mask_raw_byte_order",
)
SETTINGS = [
    (kind, name) for kind, name in SETTINGS if kind not in ("Level", "Layer") or name not in ELSEWHERE
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("settings")
    write_files(folder / "other", 2)
    tifffile.imwrite(folder / "map.tif", hills(4, 400).astype("f4"), extratags=geo_tags((0.05, 0.05)))
    (hills(8, 16) * 65535).astype("u2").tofile(folder / "bare.r16")
    return write_files(folder)


def situations(kind, folder):
    declaration = KINDS[kind]
    inputs = {entry.name: CURVE if entry.accepts[0] == "lines" else LUMP for entry in declaration.inputs[:1]}
    files = {name: file_for(s, folder) for name, s in declaration.settings.items() if s.type == "file"}
    small = {"resolution": 6} if "resolution" in declaration.settings else {}
    for tree in SITUATIONS.get(kind, [n(kind, named="It", **inputs, **files, **small)]):
        document = project_of(tree)._document
        yield level_edits.unseen(document) if kind == "Layer" else document  # its ground is slow to paint
    if kind == "Import Model":
        coloured = "v 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 0 1 0 0 0 1\no a\nf 1 2 3\no UCX_a\nf 3 2 1\n"
        (folder / "marked.obj").write_text(coloured)
        yield project_of(n(kind, named="It", file=folder / "marked.obj"))._document
    if kind == "Heightmap":
        yield project_of(n(kind, named="It", file=folder / "map.tif"))._document
        yield project_of(n(kind, named="It", file=folder / "bare.r16", raw_width=16))._document


def file_for(setting, folder):
    return folder / ("image.png" if ".png" in setting.choices else "model.obj")


def meeting_conditions(document, name, folder):
    setting = document.node("It").setting(name)
    if setting.replaced_by:
        document = edits.set_value(document, "It", setting.replaced_by, "")
    if setting.when is None:
        return document
    other, values = setting.when
    document = meeting_conditions(document, other, folder)
    if document.node("It").overruled_by(name):
        value = {".png": folder / "image.png", ".r16": folder / "bare.r16"}.get(values[0], values[0])
        document = edits.set_value(document, "It", other, value)
        if values[0] == ".r16":
            document = edits.set_value(document, "It", "raw_width", 16)
    return document


def other_values(document, name, folder):
    node = document.node("It")
    setting, value = node.setting(name), node.value(name)
    low, high = setting.slider
    if name == "raw_width":  # it must divide the file
        return [8]
    if setting.is_numeric or setting.type == "vector":
        numbers = [low + (high - low) * share for share in (0.23, 0.8, 0.05, 0, 1)]
        return [round(x) if setting.type == "integer" else x for x in numbers] + [
            "@x+0.1",
            "@index%2",
        ] * (setting.varies and not node.declaration.grows)
    if name == "cuts":
        limbs = set(Evaluator(document).evaluate().geometry.face_data["_limb"].tolist())
        return [[{"limb": limb} for limb in limbs]]
    if setting.type in ("text", "names"):
        options = TEXTS.get(name) or node.declaration.options(name, node, document) or ()
        return [[option] if setting.type == "names" else option for option in options]
    return {
        "toggle": [not value],
        "choice": setting.choices,
        "colour": ["#123456"],
        "source": ["stone"],
        "points": [[(0, 0, 0), (3, 2, 1)]],
        "file": [file_for(setting, folder / "other")],
    }[setting.type]


def changes(document, name, folder):
    cache, detail = Cache(), {"thinning": 2, "hero_levels": HERO}.get(name, 0)
    before = fingerprint(Evaluator(document, cache).evaluate(detail=detail).geometry)
    return any(
        fingerprint(
            Evaluator(edits.set_value(document, "It", name, value), cache).evaluate(detail=detail).geometry
        )
        != before
        for value in other_values(document, name, folder)
    )


@pytest.mark.parametrize(("kind", "name"), SETTINGS)
def test_every_setting_changes_the_result(kind, name, folder):
    assert any(
        changes(meeting_conditions(document, name, folder), name, folder)
        for document in situations(kind, folder)
    )


@pytest.mark.parametrize(
    ("kind", "name"), [(kind, name) for kind, name in SETTINGS if KINDS[kind].settings[name].when]
)
def test_a_setting_whose_condition_is_not_met_does_nothing(kind, name, folder):
    document = meeting_conditions(next(situations(kind, folder)), name, folder)
    other, values = KINDS[kind].settings[name].when
    if KINDS[kind].settings[other].type == "file":
        unmet = "" if ".png" in values else folder / "image.png"
    else:
        unmet = next(value for value in other_values(document, other, folder) if value not in values)
    assert not changes(edits.set_value(document, "It", other, unmet), name, folder)


@pytest.mark.parametrize(
    ("kind", "name"), [(kind, name) for kind, name in SETTINGS if KINDS[kind].settings[name].replaced_by]
)
def test_a_setting_that_a_file_replaces_does_nothing(kind, name, folder):
    document = meeting_conditions(next(situations(kind, folder)), name, folder)
    document = edits.set_value(document, "It", KINDS[kind].settings[name].replaced_by, folder / "image.png")
    assert document.node("It").overruled_by(name) and not changes(document, name, folder)
