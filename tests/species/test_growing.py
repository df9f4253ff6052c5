"""What a Species makes of its source."""

import numpy as np
import pytest

import plants
from plants.base.detail import COLLISION, HERO
from plants.geometry.schema import COLLIDER
from plants.geometry.transform import plant_bounds
from plants.graph.cache import Cache
from tests.properties.networks import fingerprint, write_files
from tests.species.conftest import built, post, scattered, sizes, using


@pytest.mark.parametrize("detail", [0, 2, HERO, COLLISION])
def test_it_gives_the_plants_under_the_seed_at_every_detail(detail):
    source = plants.load("bonnet").set("Seed.tilt", 0).set("Seed.scale", 1)
    alone = plants.Project(plants.graph.edits.remove(source._document, ["Seed"]))
    own, linked = (built(project, 2, detail).geometry for project in (alone, using(source)))
    assert "wind" in linked.points and fingerprint(linked) == fingerprint(own)


def test_a_template_scatters_under_its_nodes_name():
    project = plants.Project().add("Species", source="fern").add("Seed", count=2).connect("Species", "Seed")
    assert [pool.species for pool in plants.generate(project)._build.geometry.pools] == ["Species"]


def test_the_seeds_looks_come_along_and_its_patch_does_not():
    source = post(scale=3, tuft=2, tuft_spread=0, centre=(50, 0, 0)).delete_plant("Seed", 0)
    source = source.add("Noise Terrain", resolution=4).connect("Noise Terrain", "Seed", "ground")
    source = source.add("Transform", translate=(0, 70, 0), size=2).connect("Seed", "Transform")
    source = source.add("Cube Sphere", radius=99).add("Merge").connect("Transform", "Merge")
    mesh = built(using(source.connect("Cube Sphere", "Merge"))).geometry
    low, high = plant_bounds(mesh, 6)
    assert len(mesh.faces) == 6 * 2 * 6 and np.abs([low[:, :2], high[:, :2]]).max() < 4
    assert high[:, 2] - low[:, 2] == pytest.approx(2 * 3 * 2)


def test_a_tilted_plant_has_its_whole_base_in_the_ground():
    source = post(tilt=20, sink=0.1).remove("Box").add("Box", size=1)
    source = (
        source.add("Transform", translate=(0, 0, 0)).connect("Box", "Transform").connect("Transform", "Seed")
    )
    lift = -plant_bounds(built(using(source.set("Seed.tilt", 0).set("Seed.sink", 0))).geometry, 6)[0][0, 2]
    mesh = built(using(source.set("Transform.translate", (0, 0, float(lift))))).geometry
    fourth_lowest = np.sort(mesh.positions[np.argsort(mesh.plants), 2].reshape(6, -1))[:, len(mesh) // 12 - 1]
    assert fourth_lowest == pytest.approx(-0.1, abs=0.03)


def test_species_and_seeds_of_the_source_share_the_plants_by_weight_and_count():
    source = (
        post(count=30).add("Box", "Low", size=(1, 1, 1)).connect("Low", "Seed").set("Seed.weights", "2, 1")
    )
    source = (
        source.add("Box", "High", size=(1, 1, 5))
        .add("Seed", "Few", count="Seed.count / 3")
        .connect("High", "Few")
    )
    source = source.add("Merge").connect("Seed", "Merge").connect("Few", "Merge")
    heights = sizes(using(source), 2000)[:, 2]
    assert [np.mean(heights == h) for h in (2, 1, 5)] == pytest.approx([0.5, 0.25, 0.25], abs=0.04)


def test_a_palette_above_the_seed_colours_the_plants():
    source = post().add("Material", colour="#2040ff").remove("Box").add("Box")
    source = source.connect("Box", "Material").connect("Material", "Seed")
    tinted = source.add("Palette", strength=1, colours=1, colour="#ff0000").connect("Seed", "Palette")
    assert fingerprint(built(using(source)).geometry) != fingerprint(built(using(tinted)).geometry)


def test_a_project_without_a_seed_and_a_model_give_what_they_are(tmp_path):
    assert sizes(using(plants.Project().add("Box", size=(1, 2, 3)))) == pytest.approx(
        np.tile([1, 2, 3], (6, 1))
    )
    model = write_files(tmp_path) / "model.obj"
    assert sizes(using(model, size=3)) == pytest.approx(3 * sizes(using(model))) and sizes(using(model)).all()


def test_a_roll_is_the_sources_own_and_overrides_hold_against_it():
    clover = plants.load("clover")
    prints = [fingerprint(built(p, 2).geometry) for p in (using(clover), using(clover, roll=7))]
    assert prints[0] != prints[1] == fingerprint(built(using(clover.randomised(7)), 2).geometry)
    source = plants.Project(
        plants.graph.edits.set_range(
            post().lock("Box.size").lock("Seed.scale").lock("Seed.tilt")._document, "Controls", "tall", "4..9"
        )
    )
    assert sizes(using(source, roll=3))[0, 2] >= 4 and sizes(using(source, roll=3, tall=2))[0, 2] == 2


def test_overrides_take_ranges_and_formulas_about_the_outer_project():
    assert len(set(sizes(using(post(), tall="1..3"))[:, 2])) == 6
    outer = using(post(), tall="Controls.tall * 2").with_control("Controls.tall", "1..2")
    outer = outer.set("Post.Box.size", (1, "Controls.tall", 1))
    widths = sizes(outer)[:, 1]
    assert widths.min() > 1 and sizes(outer.set("Post.Box.size", None))[:, 2] == pytest.approx(2 * widths)
    with pytest.raises(plants.SporelingError, match=r"Post: .*nodes of this project.*'Box'"):
        built(using(post(), tall="Box.size.y"))


def test_the_scopes_season_drives_the_source_unless_it_is_overridden():
    late = {"season": np.full(6, 0.9)}
    assert sizes(using(post()), **late)[:, 0] == pytest.approx(0.9)
    assert sizes(using(using(post())), **late)[:, 0] == pytest.approx(0.9)
    assert sizes(using(post()), season=np.linspace(0.1, 1, 6))[:, 0] == pytest.approx(np.linspace(0.1, 1, 6))
    held = using(post(), season=0.5)  # the source's own value
    assert sizes(held, **late)[:, 0] == pytest.approx(0.5) == sizes(held.randomised(1), **late)[:, 0]
    assert sizes(held.set("Post.season", None), **late)[:, 0] == pytest.approx(0.9)


def test_a_level_drives_its_species_and_as_a_source_gives_one_of_its_plants():
    level = using(post()).add("Layer", density=0.2).add("Level", size=10, season=0.8)
    level = level.connect("Post", "Layer").connect("Layer", "Level")
    (pool,) = plants.generate(level)._build.geometry.pools
    low, high = plant_bounds(pool.prototypes, pool.variants)
    assert pool.species == "Post" and (high - low)[:, 0] == pytest.approx(0.8)
    assert len(built(using(level)).geometry.faces) == 6 * 6


def test_one_source_is_built_once_and_an_unrelated_edit_builds_nothing(file, monkeypatch):
    runs, box = [], plants.graph.kinds.KINDS["Box"]
    monkeypatch.setattr(box, "run", lambda self, context, run=box.run: runs.append(1) or run(self, context))
    cache, project = Cache(), using(file, tall="1..3").with_control("Controls.tall", 1)
    built(project, cache=cache)
    built(plants.Project().add("Species", "Other", source=file, tall="1..3"), cache=cache)
    post(count=77).add("Circle").save(file)
    told = []
    built(project.set("Controls.tall", 5), cache=cache, progress=lambda *step: told.append(step))
    assert len(runs) == 1 and not told
    post().set("Controls.season", 0.2).save(file)
    built(project, cache=cache, progress=lambda name, _: told.append(name))
    assert len(runs) == 2 and set(told) == {"Post"}


def test_the_collider_setting_gives_each_plant_a_hull():
    mesh = built(using(post(), collider="hull"), detail=COLLISION).geometry
    assert len(set(mesh.plants[mesh.faces.firsts][mesh.face_data["_collision"] == COLLIDER])) == 6


def test_a_budget_remeshes_the_trees_inside_a_species(tmp_path):
    project = scattered(using(using("dead-tree")), count=1)
    full = plants.generate(project).export(tmp_path / "a.glb").triangles
    report = plants.generate(project).export(tmp_path / "a.glb", budget=full * 2 // 3, fit_budget=True)
    assert "remeshed the trees" in " ".join(report.warnings) and report.triangles <= full * 2 // 3


def test_errors_and_warnings_name_the_species_and_the_inner_node(file):
    with pytest.raises(plants.SporelingError, match=r"^Post: in post\.plant, Box: size: Unknown attribute"):
        built(using(file).set("Post.Box.size", "@nothing"))
    with pytest.raises(plants.SporelingError, match=r"^Post: in post\.plant, .*limit of 20\b"):
        built(using(file).with_triangle_limit(20))
    post().add("Import Model").connect("Import Model", "Seed").save(file)
    notes = [str(note) for note in built(using(file).set("Post.Seed.count", 5)).notes]
    assert "Post: in post.plant, Import Model: Choose a model file." in notes
    assert any(note.startswith("Post: Seed.count is about the source's patch") for note in notes)


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("Post.source", "fren", "Did you mean 'fern'"),
        ("Post.source", "nowhere/a.plant", "no such file"),
        ("Post.source", "nowhere/a.glb", "no such file"),
        ("Post.source", 3, "not a template's name"),
        ("Post.tal", 1, "Did you mean 'tall'"),
        ("Post.tall", 11, "outside the limits"),
        ("Post.Bax.size", 1, "Did you mean 'Box'"),
    ],
)
def test_a_wrong_setting_is_refused_at_once(path, value, message):
    with pytest.raises(plants.SporelingError, match=message):
        using(post()).set(path, value)


def test_replacing_the_source_keeps_the_places_and_the_overrides_that_fit():
    before = scattered(using("clover", age=0.9)).set("Post.Distort.amount", 0.01).set("Post.Plant.scale", 2)
    after = before.set("Post.source", "stone").set("Post.source", "clover")
    assert before.set("Post.source", "daisy").get("Post.age") == 0.9 != after.get("Post.age")
    first, second = (plants.generate(p) for p in (before, before.set("Post.source", post())))
    assert not second.warnings
    assert np.array_equal(*(p._build.geometry.pools[0].placements["site"] for p in (first, second)))
