from itertools import combinations

import numpy as np
import pytest
import trimesh
from PIL import Image, ImageDraw

from plants.base import folders
from plants.kitbash.kit import read_kit
from scripts import build_kits

KITS = folders.shipped("kits")


def meshes(path):
    return trimesh.load_scene(path, process=False).geometry


def numbers(entry):
    sockets = [[*s.position, *s.orientation, s.radius] for s in entry.sockets]
    profiles = [rows for lathe in entry.lathes for rows in lathe.profiles.values()]
    return np.concatenate([[0], *map(np.ravel, [*sockets, *profiles])])


def test_every_kit_has_a_source():
    assert sorted(folder.name for folder in folders.kits_in(KITS)) == sorted(build_kits.kit_names())


def test_every_revision_is_released_and_has_not_changed_since():
    """To change a kit, make a new revision with `python -m scripts.build_kits --release`."""
    kits = [
        read_kit(folder, n + 1)
        for folder in folders.kits_in(KITS)
        for n in range(folders.newest_revision(folder.name))
    ]
    assert set(map(build_kits.record_of, kits)) == set(build_kits.RELEASED.read_text("utf-8").splitlines())


@pytest.mark.parametrize("name", build_kits.kit_names())
def test_the_files_are_what_the_script_builds(name, tmp_path):
    fresh = build_kits.build(build_kits.source_of(name), tmp_path)
    revisions = [read_kit(KITS / name, n + 1) for n in range(folders.newest_revision(name))]
    assert set((KITS / name).rglob("*.*")) - {KITS / name / "hero.npz"} == {
        file for kit in revisions for file in kit.files
    }
    kept = revisions[-1]
    shapes = [{key: list(part.shapes) for key, part in kit.parts.items()} for kit in (fresh, kept)]
    assert shapes[0] == shapes[1]
    assert kept.licence == "CC0-1.0"
    for part_name, part in fresh.parts.items():
        other = kept.parts[part_name]
        assert (part.on, part.socket, part.fit, part.layout) == (
            other.on,
            other.socket,
            other.fit,
            other.layout,
        )
        for shape, entry in part.shapes.items():
            np.testing.assert_allclose(numbers(entry), numbers(other.shapes[shape]), atol=1e-6)
            file = kept.path_of(other.shapes[shape])
            built, stored = meshes(tmp_path / entry.file), meshes(file)
            assert list(stored) == [shape, f"{shape}_LOD1", f"{shape}_LOD2"]
            for level, mesh in built.items():
                np.testing.assert_allclose(mesh.triangles, stored[level].triangles, atol=1e-6)
            assert b"skins" not in file.read_bytes()


def outline(mesh):
    """Its side view, stretched to a square."""
    flat = mesh.triangles[:, :, :2]
    flat = (flat - flat.min(axis=(0, 1))) / np.ptp(flat, axis=(0, 1)) * 127
    image = Image.new("1", (128, 128))
    for triangle in flat:
        ImageDraw.Draw(image).polygon(triangle.ravel().tolist(), fill=1)
    return np.asarray(image)


@pytest.mark.parametrize("part", ["stem", "cap", "gills", "ring", "volva"])
def test_mushroom_shapes_differ_in_outline_at_equal_width_and_height(part):
    kit = read_kit(KITS / "mushroom", folders.newest_revision("mushroom"))
    outlines = {name: outline(meshes(kit.path_of(e))[name]) for name, e in kit.parts[part].shapes.items()}
    assert len(outlines) >= 15
    pairs = combinations(outlines.items(), 2)
    assert [
        (first, second) for (first, a), (second, b) in pairs if (a ^ b).sum() < 0.04 * (a | b).sum()
    ] == []


@pytest.mark.parametrize("part", ["stem", "cap"])
def test_stems_and_caps_are_closed_and_face_outward_at_every_level(part):
    for path in (KITS / "mushroom" / part).glob("*.glb"):
        levels = list(meshes(path).values())
        for mesh in levels:
            assert mesh.is_watertight, path
            assert mesh.volume == pytest.approx(levels[0].volume, rel=0.45), path
        assert levels[0].volume > 0
        shares = [len(mesh.faces) / len(levels[0].faces) for mesh in levels]
        assert shares == pytest.approx([1, 0.4, 0.15], abs=0.08)
