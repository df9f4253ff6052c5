import json

import pytest

import plants
from plants.graph import edits
from plants.graph.cache import Cache
from plants.graph.evaluator import Evaluator
from plants.project import Project
from plants.scatter.grounds.surface import Surface

LIFT = {"translate": (0, 0, 5)}


@pytest.fixture
def layers(pegs, ramp):
    """Seed and Second, under a Merge, on one level Ground of two triangles."""
    project = pegs(count=3).add("Seed", "Second", count=5).connect("Peg", "Second").add("Merge")
    return project.connect("Seed", "Merge").connect("Second", "Merge").with_ground(ramp(0))


def unwired(project, target, *sources, slot=None):
    document = project._document
    for source in sources:
        document = edits.disconnect(
            document, source, target, slot or document.node(target).declaration.inputs[0].name
        )
    return Project(document)


def meeting_at(layers, kind, **settings):
    """With a node of this kind in place of the Merge."""
    project = layers.add(kind, "Top", **settings).connect("Seed", "Top").connect("Second", "Top")
    return unwired(project, "Merge", "Seed", "Second").connect("Top", "Merge")


def wrapped(project, name, kind, **settings):
    """With a node of this kind between one of the Merge's inputs and the Merge."""
    order = project._document.node("Merge").children
    project = project.add(kind, f"Over {name}", **settings).connect(name, f"Over {name}")
    project = unwired(project, "Merge", *order)
    for source in order:
        project = project.connect(f"Over {name}" if source == name else source, "Merge")
    return project


def heights(project):
    """Of each triangle that is only shown, and of each that is exported but belongs to no plant."""
    scene = plants.generate(project)._build.scene
    return tuple(
        mesh.positions[mesh.faces.firsts, 2].round(4).tolist() for mesh in (scene.backdrop, scene.fixed)
    )


def as_release_1_saved(project, folder):
    project.save(path := folder / "old.plant")
    path.write_text(json.dumps({**json.loads(path.read_text("utf-8")), "version": 1}))
    return plants.load(path)


def test_a_shared_ground_is_shown_once_and_exported_only_when_asked(layers):
    assert heights(layers) == ([0, 0], [])
    assert heights(layers.set("Second.export_ground", True)) == ([], [0, 0])
    assert heights(layers.connect("Ground", "Merge")) == ([], [0, 0])
    assert heights(layers.remove("Seed")) == ([0, 0], [])


def test_a_ground_goes_when_no_layer_shows_it(layers):
    one = layers.set("Seed.show_ground", False).set("Seed.export_ground", True)
    assert heights(one) == ([0, 0], [])
    assert heights(one.set("Second.show_ground", False)) == ([], [])


@pytest.mark.parametrize("layer", ["Seed", "Second"])
def test_a_node_over_one_layer_leaves_a_shared_ground_alone(layers, layer):
    lifted = wrapped(layers, layer, "Transform", **LIFT)
    assert heights(lifted) == ([0, 0], [])
    other = "Second" if layer == "Seed" else "Seed"
    assert heights(lifted.set(f"{other}.show_ground", False)) == ([5, 5], [])


def test_a_node_over_every_layer_takes_the_ground_with_them(layers):
    assert heights(layers.add("Transform", **LIFT).connect("Merge", "Transform")) == ([5, 5], [])
    assert heights(meeting_at(layers, "Transform", **LIFT)) == ([5, 5], [])


@pytest.mark.parametrize("index", [0, 1, "0..1"])
def test_whichever_layer_is_selected_has_its_ground(layers, index):
    assert heights(meeting_at(layers, "Select Input", index=index)) == ([0, 0], [])


def test_a_layer_that_others_grow_on_appears_once(layers):
    project = unwired(unwired(layers, "Merge", "Seed"), "Second", "Ground", slot="ground")
    project = project.add("Seed", "Third", count=2).connect("Peg", "Third").connect("Third", "Merge")
    for name in ("Second", "Third"):
        project = project.connect("Seed", name, "ground").set(f"{name}.region", "ground")
    project = wrapped(project.set("Second.min_separation", 0), "Third", "Material")
    for version in (project, project.connect("Seed", "Merge")):
        assert len(plants.generate(version).placements) == 3 + 5 + 2
        assert heights(version) == ([0, 0], [])


def test_rewiring_brings_the_ground_back_though_the_layer_is_cached(layers):
    cache = Cache()
    for project in (layers, layers.remove("Second"), layers):
        assert Evaluator(project._document, cache).evaluate().geometry.triangle_count == 2


def test_an_edit_to_one_layer_reuses_the_surface_of_the_ground(layers, monkeypatch):
    cache, made, real = Cache(), [], Surface.repaired
    monkeypatch.setattr(Surface, "repaired", lambda *given: made.append(given) or real(*given))
    for count in (3, 4):
        Evaluator(layers.set("Seed.count", count)._document, cache).evaluate()
    assert len(made) == 1


def test_in_an_old_project_the_ground_still_goes_with_the_first_layer(layers, tmp_path):
    lifted = wrapped(layers.set("Second.export_ground", True), "Seed", "Transform", **LIFT)
    assert heights(as_release_1_saved(lifted, tmp_path)) == ([], [5, 5])


def test_an_old_project_with_plain_layers_keeps_its_ground_when_the_first_goes(layers, tmp_path):
    for project in (layers, layers.add("Transform").connect("Merge", "Transform")):
        assert heights(as_release_1_saved(project, tmp_path).remove("Seed")) == ([0, 0], [])
