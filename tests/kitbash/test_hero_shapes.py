"""Hero meshes are the same shapes as the usual ones, and fit each other as those do."""

import shutil

import numpy as np
import pytest
import trimesh
from scipy.spatial import cKDTree

import plants
from plants.base import folders
from plants.base.detail import HERO
from plants.kitbash.hero_meshes import ARCHIVE, hero_key, read_hero
from plants.kitbash.kit import read_kit
from plants.kitbash.lookup import Offer
from plants.kitbash.shape import load_shape
from scripts import build_kits
from tests.kitbash.test_joints import CAP, SHAPES, STEM, chain, grown
from tests.solids import distances, winding

KITS = folders.shipped("kits")
SKIN = 64 * 39  # a cap's last triangles, from its rim to its crown
STEM_SIDES, SLEEVE_SIDES = 32, 84


def levels(kit, part, shape):
    kit = read_kit(KITS / kit, folders.newest_revision(kit))
    offer = Offer(kit, kit.parts[part], kit.parts[part].shapes[shape])
    return [load_shape(offer, detail).mesh for detail in (0, HERO)]


def solid(mesh):
    return trimesh.Trimesh(mesh.positions, mesh.triangles, process=False)


@pytest.mark.parametrize("name", build_kits.kit_names())
def test_the_archive_is_what_the_script_builds(name):
    folder, newest = KITS / name, folders.newest_revision(name)
    built = build_kits.heroes_of(build_kits.source_of(name), folder, newest)
    for file in read_kit(folder, newest).files[1:]:
        fresh, stored = built.get(hero_key(file)), read_hero(folder, file)
        assert (fresh is None) == (stored is None), file
        if fresh:
            np.testing.assert_array_equal(stored.mesh.triangles, fresh.mesh.triangles, str(file))
            size = np.abs(fresh.mesh.positions).max()
            np.testing.assert_allclose(stored.mesh.positions, fresh.mesh.positions, atol=size / 4000)
            np.testing.assert_allclose(stored.mesh.points["uv"], fresh.mesh.points["uv"], atol=1 / 4000)


@pytest.mark.parametrize("name", build_kits.kit_names())
def test_each_hero_shape_keeps_to_the_usual_surface(name):
    for part, entry in read_kit(KITS / name, folders.newest_revision(name)).parts.items():
        for shape in entry.shapes:
            usual, hero = map(solid, levels(name, part, shape))
            # A wart is flatter on purpose, and its crumbs lie round it.
            allowed = (0.3 if part == "wart" else 0.12) * usual.scale
            assert np.abs(hero.bounds - usual.bounds).max() < allowed, f"{part}/{shape}"
            samples = trimesh.sample.sample_surface(hero, 3000, seed=1)[0]
            assert cKDTree(samples).query(usual.triangles_center)[0].mean() < allowed / 2, f"{part}/{shape}"


@pytest.mark.parametrize("part", ["stem", "cap"])
def test_stems_and_caps_are_closed_and_hold_the_same_volume(part):
    for shape in SHAPES[part]:
        usual, hero = map(solid, levels("mushroom", part, shape))
        assert hero.is_watertight, shape
        assert hero.volume == pytest.approx(usual.volume, rel=0.3 if shape == "flat" else 0.15), shape


def test_gills_are_thin_blades_of_three_lengths():
    _, hero = levels("mushroom", "gills", "attached")

    def blades_at(radius):
        reach = np.hypot(*hero.positions[:, :2].T)
        edges = solid(hero).edges_unique
        a, b = edges[(reach[edges[:, 0]] - radius) * (reach[edges[:, 1]] - radius) < 0].T
        cuts = (
            hero.positions[a]
            + (hero.positions[b] - hero.positions[a]) * ((radius - reach[a]) / (reach[b] - reach[a]))[:, None]
        )
        turns = np.sort(np.arctan2(*cuts[cuts[:, 2] < -0.0007, :2].T))
        return int((np.diff(turns, append=turns[0] + 2 * np.pi) * radius > 0.001).sum())

    assert [blades_at(radius) for radius in (0.0141, 0.0291, 0.0441)] == [28, 56, 112]


@pytest.mark.parametrize("number", range(len(SHAPES["cap"])), ids=SHAPES["cap"])
def test_the_cap_sits_shut_and_its_gills_never_come_through(number):
    cap = SHAPES["cap"][number]
    stem, gills = (SHAPES[part][number % len(SHAPES[part])] for part in ("stem", "gills"))
    check_cap(stem, cap, gills)


def test_nor_through_the_thinnest_cap_closed_round_a_wide_stem():
    check_cap("pear", "flat", "attached")


def check_cap(stem, cap, gills):
    project = chain(
        ("stem", {**STEM, "shapes": [stem]}),
        ("cap", {**CAP, "shapes": [cap]}),
        ("gills", {"shapes": [gills]}),
    )
    for (stem_points, stem_faces), (cap_points, cap_faces), (points, faces) in grown(project, HERO):
        top, skin = stem_points[-STEM_SIDES - 1 : -1], cap_faces[-SKIN:]
        girth = np.linalg.norm(top[0] - top[STEM_SIDES // 2])
        assert winding(cap_points[:1], stem_faces)[0] > 0.99, "the cap floats"
        assert distances(top, cap_faces[: 3 * 64]).max() < 0.02 * girth, "a gap under the cap"
        assert winding(top[::4], skin).min() > 0, "the stem comes through"
        # Whatever is nearer to the skin than to the rest of the cap must be under it.
        centres = cap_faces.mean(axis=1)
        nearest = cKDTree(centres).query(points)[1]
        close = nearest >= len(cap_faces) - SKIN
        near = cap_faces[nearest[close]]
        outward = np.cross(near[:, 1] - near[:, 0], near[:, 2] - near[:, 0])
        assert (((points[close] - near[:, 0]) * outward).sum(axis=1) < 0).all(), "the gills come through"
        width = np.ptp(cap_points[:, :2], axis=0).max()
        assert distances(points[-3:], cap_faces).max() < 0.025 * width, "the gills hang loose"
        samples = faces.mean(axis=1)[:: len(faces) // 50]
        assert np.mean(winding(samples, cap_faces) < 0.5) > 0.8, "the gills are buried"


@pytest.mark.parametrize("part", ["ring", "volva"])
def test_every_sleeve_grips_the_stem(part):
    for stem, shape in zip(SHAPES["stem"], SHAPES[part], strict=True):
        project = chain(("stem", {**STEM, "shapes": [stem]}), (part, {"shapes": [shape]}))
        for (_, stem_faces), (points, _) in grown(project, HERO):
            ends = np.vstack([points[:SLEEVE_SIDES:7], points[-SLEEVE_SIDES::7]])
            assert ((winding(ends, stem_faces) > 0.5) | (ends[:, 2] < 0)).all(), f"the {shape} {part} floats"
            assert np.mean(winding(points[::29], stem_faces) > 0.5) < 0.5, f"the {shape} {part} is buried"


@pytest.mark.parametrize("cap", ["dome", "dished", "bell"])
def test_warts_lie_on_the_cap(cap):
    warts = {"count": 4, "end": 0.85, "shapes": ["flake"]}
    for _, (_, cap_faces), (points, _) in grown(
        chain(("stem", STEM), ("cap", {**CAP, "shapes": [cap]}), ("wart", warts)), HERO
    ):
        for wart in points.reshape(4, -1, 3):
            assert 0.05 < np.mean(winding(wart[::4], cap_faces) > 0.5) < 0.6
            assert distances(wart[::4], cap_faces).max() < 0.25 * np.linalg.norm(np.ptp(wart, axis=0))


@pytest.fixture
def own_kit(tmp_path):
    """A project beside its own copy of the bracket kit."""
    shutil.copytree(KITS / "bracket", tmp_path / "mine")
    plants.Project().save(tmp_path / "a.plant")
    return plants.load(tmp_path / "a.plant").add("Part", kit="mine", part="shelf", shapes=["fan"])


def test_a_shape_that_the_artist_replaced_is_not_swapped_for_the_old_hero(own_kit, tmp_path):
    usual = plants.generate(own_kit).triangles
    assert plants.generate(own_kit, detail="hero").triangles > 5 * usual
    shutil.copy(KITS / "mushroom" / "stem" / "club.glb", tmp_path / "mine" / "shelf" / "fan.glb")
    assert plants.generate(own_kit, detail="hero").triangles == plants.generate(own_kit).triangles != usual


def test_a_damaged_archive_is_named_and_spares_the_usual_detail(own_kit, tmp_path):
    (archive := tmp_path / "mine" / ARCHIVE).write_bytes(archive.read_bytes()[:999])
    assert not plants.generate(own_kit).warnings
    assert any("hero.npz is damaged" in text for text in plants.generate(own_kit, detail="hero").warnings)
