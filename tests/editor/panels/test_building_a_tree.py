"""A tree from nothing, with Add."""

import numpy as np
import pytest

import plants
from editor.panels import gallery
from plants.build import Build
from plants.graph.values import Range
from tests.editing.saplings import BARE, LEAFY, added, grove
from tests.editor.panels.test_node_tree import add, outline


def headings(artist):
    return {group for group, heading in artist.inspector._form.headings.items() if not heading.isHidden()}


def test_each_node_arrives_ready_and_shows_only_the_settings_of_its_role(artist):
    artist.press("Ctrl+Shift+N")
    add(artist, "branch")
    assert {"Trunk", "Crown", "Bark"} <= headings(artist) and "Placement" not in headings(artist)
    add(artist, "branch")
    assert "Placement" in headings(artist) and not {"Trunk", "Crown"} & headings(artist)
    add(artist, "foliage")
    assert artist.project.selected == "Foliage"
    artist.select("Trunk")
    add(artist, "curve")
    artist.settle()
    assert outline(artist) == "Trunk(Limbs(Foliage(Twig(Shoots(Leaves)))) Curve)"
    assert artist.project.document.node("Trunk").inputs["path"] == ("Curve",) and not artist.project.previewed
    assert (artist.project.error, artist.project.notes) == (None, ())
    mesh = artist.project.scene.fixed
    assert np.array([material.cutout for material in mesh.materials])[mesh.face_materials].sum() > 200


def test_a_part_on_a_branch_arrives_as_leaves_along_it():
    mesh = Build(added(BARE, "Part", "Trunk")._document).scene.fixed
    leaves = np.array([material.cutout for material in mesh.materials])[mesh.face_materials]
    corners = mesh.positions[mesh.triangles[leaves]]
    assert np.ptp(corners[..., 2]) > 3 and np.median(np.ptp(corners, axis=1).max(axis=1)) > 0.1


@pytest.mark.parametrize("kind", ["Box", "Cube Sphere"])
def test_a_mesh_added_to_a_trunk_is_a_crown_that_the_tree_fills(kind):
    project = added(LEAFY.lock("Limbs.pruning"), kind, "Trunk")
    assert project._document.node("Trunk").inputs["crown"] == ("Crown",)
    assert project.get("Limbs.pruning") == LEAFY.get("Limbs.pruning")
    crown = Build(project._document, node="Crown").scene.bounds
    low, high = Build(project._document).scene.bounds
    assert high == pytest.approx(crown[1], abs=0.9) and low[:2] == pytest.approx(crown[0][:2], abs=0.9)


def test_a_mesh_added_to_limbs_or_a_flat_one_grows_on_the_tips():
    assert added(BARE, "Box", "Limbs")._document.node("Limbs").inputs == {"children": ("Box",)}
    assert "crown" not in added(BARE, "Grid", "Trunk")._document.node("Trunk").inputs


@pytest.mark.parametrize("name", ["Trunk", "Limbs"])
@pytest.mark.parametrize("guides", [(), ("Curve", "Box")])
def test_the_hidden_settings_have_no_effect(name, guides):
    project = grove(BARE).set("Trunk.age", 0.4)
    for kind in guides:
        project = added(project, kind, "Trunk")
    node, changed = project._document.node(name), project
    for key in node.declaration.idle_settings(node, project._document):
        setting, value = node.setting(key), node.value(key)
        if setting.is_numeric:
            other = (
                setting.slider[1] if isinstance(value, Range) or value != setting.slider[1] else setting.low
            )
        else:
            other = {"toggle": not value, "colour": "red", "choice": setting.choices[-1:]}.get(
                setting.type, value
            )
        changed = changed.set(f"{name}.{key}", other[0] if setting.type == "choice" else other)
    before, after = (Build(each._document).scene for each in (project, changed))
    assert changed != project and before.materials == after.materials
    for column in ("position", "colour", "uv"):
        assert np.array_equal(*(scene.pools[0].prototypes.points[column] for scene in (before, after)))


def test_the_gallery_has_trees_after_plants():
    order = list(dict.fromkeys(entry.heading for entry in gallery.entries()))
    assert order[order.index("Plants") + 1] == plants.load("oak")._document.category
