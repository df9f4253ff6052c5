"""Hero detail gives the same plants, through every way in."""

import json
from pathlib import Path

import numpy as np
import pytest
import trimesh
from click.testing import CliRunner
from scipy.spatial import cKDTree

import plants
from plants.base.detail import HERO
from plants.build import Build
from plants.cli import program
from plants.geometry.pools import realise

SPECIES = """bluebell bonnet bracket-fungus cactus chanterelle clover daisy fern flower fly-agaric grass ink-cap
leaf-litter log morel mushroom parasol porcini puffball reeds shrub stone succulent""".split()  # noqa: SIM905
RELEASE_1 = Path(__file__).parent / "fixtures" / "versions" / "1"


def few(name):
    return plants.load(name).set("Seed.count", 2)


def assert_same_plants(project):
    usual, hero = (Build(project._document, finest=level) for level in (0, HERO))
    assert 5 <= hero.scene.triangle_count / usual.scene.triangle_count <= 20
    assert hero.notes == usual.notes
    for coarse, fine in zip(usual.scene.pools, hero.scene.pools, strict=True):
        for name, column in coarse.placements.items():
            np.testing.assert_array_equal(fine.placements[name], column)
        for variant in range(coarse.variants):
            a, b = (pool.prototypes.positions[pool.prototypes.plants == variant] for pool in (coarse, fine))
            size = np.ptp(a, axis=0).max()
            assert np.abs([a.min(0) - b.min(0), a.max(0) - b.max(0)]).max() < 0.06 * size
            assert np.quantile(cKDTree(b).query(a)[0], 0.95) < 0.04 * size
    sockets = [realise(build.geometry).sockets for build in (usual, hero)]
    assert sockets[0].keys() == sockets[1].keys()
    if sockets[0]:
        np.testing.assert_array_equal(sockets[0]["name"], sockets[1]["name"])
        np.testing.assert_allclose(sockets[0]["position"], sockets[1]["position"], atol=0.02 * size)


@pytest.mark.parametrize("name", SPECIES)
def test_a_template_gives_the_same_plants_in_5_to_20_times_the_triangles(name):
    assert_same_plants(few(name))


@pytest.mark.parametrize("name", ["fly-agaric", "stone"])
def test_so_does_a_project_of_release_1(name):
    assert_same_plants(few(next(RELEASE_1.rglob(f"{name}.plant"))))


@pytest.mark.parametrize("name", ["greeble-cube", "voxel-mushroom", "voxel-terrain"])
def test_blocks_stay_as_they_are(name):
    usual, hero = (Build(plants.load(name)._document, finest=level).geometry for level in (0, HERO))
    np.testing.assert_array_equal(realise(hero).positions, realise(usual).positions)


@pytest.mark.parametrize(
    ("kind", "settings", "times"),
    [
        ("Greeble", {}, 1),
        ("Delete", {"where": "rand() < 0.5"}, 1),
        ("Displace", {"distance": "0.01 * (@index % 2)"}, 1),
        ("Displace", {"distance": "0.01 * noise(@x)"}, 9),
    ],
)
def test_a_node_that_counts_faces_gets_the_usual_ones(kind, settings, times):
    project = plants.Project().add(kind, "Top", **settings).add("Cube Sphere", "Ball").connect("Ball", "Top")
    assert plants.generate(project, detail="hero").triangles == times * plants.generate(project).triangles


def test_a_hexagonal_column_keeps_its_corners_and_a_round_one_gets_rounder():
    def triangles(segments):
        column = plants.Project().add("Revolve", "Top", segments=segments)
        column = column.add("Curve", "Side", points=[(1, 0, 0), (1, 0, 1)]).connect("Side", "Top")
        return plants.generate(column, detail="hero").triangles / plants.generate(column).triangles

    assert (triangles(6), triangles(16)) == (1, 3)


def test_worn_edges_are_chipped_and_the_shape_stays_shut(tmp_path):
    worn = plants.Project().add("Subdivide", "Wear", smoothness=0.1).add("Box", "Box").connect("Box", "Wear")
    usual, hero = (trimesh.load_mesh(exported(worn, tmp_path, detail=d)) for d in ("usual", "hero"))
    hero.merge_vertices(merge_tex=True, merge_norm=True)
    assert hero.is_watertight
    assert 0.9 < hero.volume / usual.volume < 0.995
    unrefined = worn.set("Wear.hero_levels", 0)
    assert plants.generate(unrefined, detail="hero").triangles == len(usual.faces)


def exported(project, folder, **options):
    return plants.generate_files(project, folder / f"{options.get('detail')}.glb", **options).files[0]


def test_the_usual_levels_follow_a_hero(tmp_path):
    def counts(folder, **options):
        report = plants.generate_files(few("porcini"), tmp_path / folder / "a.glb", **options)
        assert report.warnings == []
        return [len(trimesh.load_mesh(file).faces) for file in report.files]

    first, *rest = counts("hero", detail="hero", lods=3)
    assert rest == counts("usual", lods=2)
    assert first == plants.generate(few("porcini"), detail="hero").triangles > 5 * rest[0]


def test_a_patch_exports_in_its_own_detail_unless_told_otherwise(tmp_path):
    usual, hero = (plants.generate(few("porcini"), detail=detail) for detail in ("usual", "hero"))
    assert hero.export(tmp_path / "a.csv").triangles == hero.triangles
    assert hero.export(tmp_path / "a.csv", detail="usual").triangles == usual.triangles
    assert usual.export(tmp_path / "a.csv", detail="hero").triangles == hero.triangles
    geoms = usual.to_panda(detail="hero").find_all_matches("**/+GeomNode")
    assert (
        sum(p.get_num_faces() for n in geoms for g in n.node().get_geoms() for p in g.get_primitives())
        == hero.triangles
    )


@pytest.mark.parametrize("name", ["porcini", "daisy"])
def test_it_has_the_same_colours(name):
    def painted(finest):
        scene = Build(few(name)._document, finest=finest).scene
        mesh = scene.pools[0].prototypes
        uv, texels = mesh.points["uv"][mesh.triangles].mean(axis=1), np.zeros((len(mesh.faces), 3))
        for number, material in enumerate(scene.materials):
            own = mesh.face_materials == number
            texels[own] = material.texture.texels(uv[own])[:, :3]
        return mesh.positions[mesh.triangles].mean(axis=1), texels

    (places, usual), (fine_places, hero) = painted(0), painted(HERO)
    assert np.median(np.abs(hero[cKDTree(fine_places).query(places)[1]] - usual).max(axis=1)) < 15


def test_a_mesh_that_the_artist_names_is_the_hero_of_a_model_and_of_a_kit(tmp_path):
    balls = {"Ball": 1, "Ball_LOD1": 0, "Ball_LODhero": 3}
    meshes = {name: trimesh.creation.icosphere(times) for name, times in balls.items()}
    trimesh.Scene({**meshes, "Foot": trimesh.creation.box()}).export(file := tmp_path / "ball.glb")
    plants.add_to_kit(file, tmp_path / "mine", "cap")
    plants.Project().save(tmp_path / "a.plant")
    for project in (
        plants.load(file).set("Seed.count", 1),
        plants.load(tmp_path / "a.plant").add("Part", kit="mine", part="cap"),
    ):
        counts = [plants.generate(project, detail=detail).triangles for detail in ("usual", "hero")]
        assert counts == [80 + 12, 1280 + 12]


def test_its_maps_are_finer():
    def texels(finest):
        scene = Build(few("porcini")._document, finest=finest).scene
        mesh = scene.pools[0].prototypes
        steps = np.diff(mesh.points["uv"][mesh.triangles], axis=1)
        return np.abs(np.linalg.det(steps)).sum() * scene.materials[0].texture.pixels.size

    assert texels(HERO) >= 4 * texels(0)


def test_the_command_line_takes_it(tmp_path):
    words = [
        "generate",
        "porcini",
        "--set",
        "Seed.count=2",
        "-o",
        str(tmp_path / "a.csv"),
        "--json",
        "--detail",
    ]
    result = CliRunner().invoke(program, [*words, "hero"])
    assert json.loads(result.output)["triangles"] == plants.generate(few("porcini"), detail="hero").triangles


def test_a_batch_takes_it(tmp_path):
    report = plants.generate_batch(few("porcini"), [1], tmp_path, randomise=False, workers=1, detail="hero")
    assert (
        report.rolls[0]["triangles"] == plants.generate(few("porcini").with_seed(1), detail="hero").triangles
    )


def test_limits_and_budgets_say_what_to_do(tmp_path):
    usual = plants.generate(few("porcini")).triangles
    with pytest.raises(plants.SporelingError, match="Lower the count or the detail"):
        plants.generate(few("porcini").with_triangle_limit(3 * usual), detail="hero")
    options = {"detail": "hero", "budget": 2 * usual}
    (warning,) = plants.generate_files(few("porcini"), tmp_path / "a.csv", **options).warnings
    assert "over the budget" in warning
    assert "fit the detail" in warning
    fitted = plants.generate_files(few("porcini"), tmp_path / "a.csv", fit_budget=True, **options)
    assert fitted.triangles == usual
    assert "used the usual detail" in fitted.warnings[0]


@pytest.mark.parametrize("detail", ["heroic", 2, None])
def test_an_unknown_detail_is_refused_with_the_choices(detail):
    with pytest.raises(plants.SporelingError, match="hero"):
        plants.generate("porcini", detail=detail)
