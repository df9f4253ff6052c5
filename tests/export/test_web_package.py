"""The web package's files, read by glTF's specification. `scripts/engines/web.py` runs them in a browser."""

import json
import re
import shutil
from urllib.parse import unquote

import numpy as np
import pytest
from scipy.interpolate import griddata
from scipy.spatial.transform import Rotation

import plants
from tests.levels.making import hilly, level

PLAIN = {"preset": "web", "impostors": False, "lods": 1}
WIDTHS = {"TRANSLATION": 12, "ROTATION": 16, "SCALE": 12, "_ID": 8}  # bytes, in the module's order


class Folder:
    def __init__(self, path):
        self.path = path
        self.scene, self.library, self.index = (
            json.loads((path / name).read_bytes()) for name in ("scene.gltf", "library.gltf", "plants.json")
        )
        self.instanced = [node for node in self.scene["nodes"] if "extensions" in node]
        self.files = {p.relative_to(path).as_posix(): p.read_bytes() for p in path.rglob("[!.]*.*")}

    def stored(self, accessor):
        """Its file, and the byte at which it starts."""
        view = self.scene["bufferViews"][self.scene["accessors"][accessor]["bufferView"]]
        return unquote(self.scene["buffers"][view["buffer"]]["uri"]), view["byteOffset"]

    def array(self, accessor):
        item, (file, start) = self.scene["accessors"][accessor], self.stored(accessor)
        kind = {5123: "<u2", 5125: "<u4", 5126: "<f4"}[item["componentType"]]
        width = 1 if item["type"] == "SCALAR" else int(item["type"][3])
        return np.frombuffer(self.files[file], kind, item["count"] * width, start).reshape(-1, width)

    def column(self, name):
        return np.concatenate([self.array(instancing(node)[name]) for node in self.instanced])

    def attributes(self, mesh):
        return self.scene["meshes"][mesh]["primitives"][0]["attributes"]

    def triangles(self, mesh):
        return sum(len(self.array(each["indices"])) for each in self.scene["meshes"][mesh]["primitives"]) // 3


def instancing(node):
    return node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]


def z_up(vectors):
    return np.asarray(vectors, float)[:, [0, 2, 1]] * (1, -1, 1)


def exported(project, path, **options):
    plants.generate_files(project, path, **options)
    return Folder(path)


def wide(**settings):
    project = level({"density": 0.01}, {"density": 0.005}, size=400, ground_material="own", **settings)
    return project.set("A.draw_distance", 40).set("B.draw_distance", 300).set("A.tilt", "5..20")


@pytest.fixture(scope="module")
def field(tmp_path_factory):
    return exported(wide(), tmp_path_factory.mktemp("web") / "field", terrain=False, **PLAIN)


@pytest.fixture(scope="module")
def glade(tmp_path_factory):
    """Balls with every level of detail, on a hilly ground that has tiling textures. It has been moved."""
    project = hilly(level({"density": 0.2}, size=20), size=20, height=3, resolution=41).remove("A box")
    project = project.add("Cube Sphere", radius=1).connect("Cube Sphere", "A").set("A.variants", 1)
    folder = tmp_path_factory.mktemp("web")
    plants.generate_files(project, folder / "glade", preset="web", texture_size=256)
    return Folder(shutil.move(folder / "glade", folder / "moved here"))


@pytest.mark.parametrize("centre", [(0, 0, 0), (500_100, 4_000_050, 30)])
def test_any_loader_finds_every_plant_where_it_stands(tmp_path, centre):
    project = wide(centre=centre)
    web = exported(project, tmp_path / "a", terrain=False, **PLAIN)
    whole = plants.generate(project).instances()
    assert web.scene["extensionsRequired"] == ["EXT_mesh_gpu_instancing"]
    ids = web.column("_ID").view("<i8").ravel()
    counts = [len(web.array(instancing(node)["_ID"])) for node in web.instanced]
    named = {
        name: np.repeat([n["extras"][name] for n in web.instanced], counts) for name in ("node", "species")
    }
    ours, theirs = np.lexsort((ids, named["node"])), np.lexsort((whole["id"], whole["node"]))
    assert len(ids) > 1000
    for name, column in {"id": ids, **named}.items():
        assert column[ours].tolist() == whole[name][theirs].tolist()

    (root,) = web.scene["scenes"][0]["nodes"]
    origin = web.scene["nodes"][root].get("translation", [0, 0, 0])
    assert origin == web.index["origin"]
    assert np.abs(z_up(web.column("TRANSLATION") + origin)[ours] - whole["position"][theirs]).max() < 1e-3
    assert np.allclose(web.column("SCALE")[ours], whole["scale"][theirs, None])
    arms = z_up(Rotation.from_quat(web.column("ROTATION")[ours]).apply((1, 3, -2)))
    assert np.allclose(arms, Rotation.from_quat(whole["rotation"][theirs]).apply((1, 2, 3)), atol=1e-4)
    names = [node["name"] for node in web.scene["nodes"]]
    assert len(set(names)) == len(names)


def test_the_module_streams_the_same_bytes_from_the_index_alone(field):
    expected = []
    for layer in field.index["layers"]:
        for tile in layer["tiles"]:
            start, feet = 0, []
            for count in filter(None, tile["counts"]):
                feet.append(np.frombuffer(field.files[tile["file"]], "<f4", 3 * count, start).reshape(-1, 3))
                for name, width in WIDTHS.items():
                    expected.append((name, tile["file"], start))
                    start += width * count
            assert start == len(field.files[tile["file"]])
            assert np.allclose(tile["box"], [np.vstack(feet).min(0), np.vstack(feet).max(0)], atol=1e-3)
    found = [
        (name, *field.stored(each)) for node in field.instanced for name, each in instancing(node).items()
    ]
    assert sorted(found) == sorted(expected)
    assert f"PLANT_BYTES = {sum(WIDTHS.values())};" in field.files["sporeling.js"].decode()


def test_the_library_fetches_no_placements_and_near_plants_come_in_smaller_tiles(field):
    assert field.library["meshes"] == field.scene["meshes"] and "extensionsRequired" not in field.library
    assert {buffer["uri"] for buffer in field.library["buffers"]} == {"meshes/A.bin", "meshes/B.bin"}
    assert [layer["drawDistance"] for layer in field.index["layers"]] == [40, 300]
    near, far = (max(np.ptp(t["box"], axis=0).max() for t in each["tiles"]) for each in field.index["layers"])
    assert near <= 128 < far <= 256


def test_a_moved_folder_has_all_that_it_names_and_each_texture_once(glade):
    named = {unquote(item["uri"]) for kind in ("buffers", "images") for item in glade.scene[kind]}
    ground = glade.index["ground"]
    named |= {ground["splat"], *(each[kind] for each in ground["surfaces"] for kind in ("texture", "normal"))}
    assert named == {name for name in glade.files if "/" in name}
    assert all(len(glade.files[each["uri"]]) == each["byteLength"] for each in glade.scene["buffers"])
    textures = [data for name, data in glade.files.items() if name.startswith("textures/")]
    assert len(set(textures)) == len(textures) > 8
    assert not any(str(glade.path.parent).encode() in data for data in glade.files.values())


def test_levels_get_lighter_and_end_in_what_the_impostor_shader_reads(glade):
    ((variant,),) = (layer["variants"] for layer in glade.index["layers"])
    triangles, switches = [glade.triangles(mesh) for mesh in variant["meshes"]], variant["switches"]
    assert len(triangles) == 4 and np.all(np.diff(triangles) < 0)
    assert len(switches) == 3 and np.all(np.diff([variant["radius"], *switches]) > 0)
    first, last = (glade.attributes(variant["meshes"][n]) for n in (0, -1))
    assert (
        np.linalg.norm(glade.array(first["POSITION"]) - variant["centre"], axis=1).max() <= variant["radius"]
    )
    read = {name.upper() for name in re.findall(r"texcoord_\d", glade.files["sporeling.js"].decode())}
    assert len(read) == 4 and {*read, "TANGENT"} <= last.keys() and not read & first.keys()


def test_plants_stand_on_the_whole_of_the_ground(glade):
    nodes = [glade.library["nodes"][number] for number in glade.library["scenes"][0]["nodes"]]
    assert sum(glade.triangles(node["mesh"]) for node in nodes) == 2 * 40**2
    points = np.vstack(
        [glade.array(glade.attributes(n["mesh"])["POSITION"]) + n.get("translation", 0) for n in nodes]
    )
    feet = glade.column("TRANSLATION")
    assert np.abs(griddata(points[:, ::2], points[:, 1], feet[:, ::2]) - feet[:, 1]).max() < 0.05
    material = glade.scene["meshes"][nodes[0]["mesh"]]["primitives"][0]["material"]
    assert glade.scene["materials"][material]["name"] == glade.index["ground"]["material"]


def test_the_page_and_the_module_are_whole(field):
    texts = {name: data.decode() for name, data in field.files.items() if "/" not in name}
    scripts = "".join(text for name, text in texts.items() if name.endswith((".js", ".html")))
    wanted = set(re.findall(r"(?:from '\./|import\('\./|fetch\('|address\(')([\w.]+)'", scripts))
    assert {"sporeling.js", "viewer.js", "plants.json"} <= wanted <= texts.keys()
    version = json.loads(texts["package.json"])["dependencies"]["three"]
    assert all(f"three.js {version}" in texts[name] for name in ("README.txt", "index.html", "sporeling.js"))
    assert "THREE_VERSION" not in scripts and not re.search(r"https?://(?!127\.0\.0\.1)", scripts)

    module = texts["sporeling.js"]
    assert {path.split("/")[0] for path in re.findall(r"^import .* from '(.*)'", module, re.M)} == {"three"}
    constants = dict(re.findall(r"^const (\w+) = /\* glsl \*/ `([^`]*)`;$", module, re.M))
    assert constants.keys() == set(re.findall(r"\$\{([A-Z_]+)\}", module)) - {"NO_SHADOW"}
    assert re.findall(r"^vec\d (\w+)\(", constants["BREEZE"], re.M) == ["trunk", "breeze"]


def test_an_edit_changes_one_tile_and_the_two_files_that_count_its_plants(field, tmp_path):
    edited = exported(wide().place_plant("B", (150, 150, 0)), tmp_path / "field", terrain=False, **PLAIN)
    changed = {name for name, _ in edited.files.items() ^ field.files.items()}
    assert changed == {"placements/B/e1_n1.bin", "plants.json", "scene.gltf"}


@pytest.mark.parametrize("wind", [True, False])
def test_a_patch_is_a_package_too_with_or_without_wind(troop, tmp_path, wind):
    options = {"layout": "package", "maps": "colour", "texture_size": 64, "wind": wind}
    web = exported(troop.set("Seed.variants", 2), tmp_path / "troop", **PLAIN, **options)
    assert len(web.column("_ID")) == 5 and web.index["ground"] is None
    attributes = web.attributes(web.instanced[0]["mesh"])
    assert ("TEXCOORD_1" in attributes) == wind
    if wind:
        heights, bends = web.array(attributes["POSITION"])[:, 1], web.array(attributes["TEXCOORD_1"])[:, 0]
        assert 0 <= 10 * bends[heights.argmin()] < bends[heights.argmax()]


def test_a_level_that_misses_its_ground_gives_an_empty_package(tmp_path):
    project = hilly(level({"density": 1}, size=10, centre=(900, 0, 0)), size=10, resolution=5)
    report = plants.generate_files(project, tmp_path / "a", terrain=False, **PLAIN)
    assert report.placed == 0 and report.warnings and not Folder(tmp_path / "a").instanced


@pytest.mark.parametrize("asked", [None, True])
def test_colliders_are_left_out_with_a_warning_if_they_were_asked_for(boxes, tmp_path, asked):
    report = plants.generate_files(boxes, tmp_path / "a", layout="package", colliders=asked, **PLAIN)
    assert any("no physics" in line for line in report.warnings) == bool(asked)
