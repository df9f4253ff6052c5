"""Cutting limbs from the API and the command line."""

import numpy as np
import pytest
from click.testing import CliRunner

import plants
from plants.build import Build
from plants.cli import program
from plants.editing import limb_edits
from plants.geometry import pools
from plants.graph import edits
from plants.trees.cuts import is_limb_of
from tests.editing.saplings import BARE, added, grove, limbs


def on_a_limb(project, plant=0):
    """The middle of a face of a limb, in the patch, and that limb."""
    scene = Build(project._document).scene
    mesh, salt = pools.placed(scene.pools[0]), project._document.node("Limbs").salt
    own = [is_limb_of(limb, salt) for limb in mesh.face_data["_limb"]] & (
        mesh.plants[mesh.faces.firsts] == plant
    )
    middles = mesh.positions[mesh.triangles[own]].mean(axis=1)
    face = np.linalg.norm(middles - scene.pools[0].placements["position"][plant] * (1, 1, 0), axis=1).argmax()
    return (middles[face] + scene.origin).tolist(), int(mesh.face_data["_limb"][own][face])


@pytest.mark.parametrize("centre", [0, (500_000, 4_000_000, 0)])
def test_the_nearest_limb_is_cut_on_that_tree_alone_and_saved(centre, tmp_path):
    project = grove(added(BARE, "Distort", "Trunk"), 3, centre=centre)
    point, limb = on_a_limb(project, 1)
    project.cut_limb(point).save(tmp_path / "cut.plant")
    cut = plants.load(tmp_path / "cut.plant")
    assert cut.get("Limbs.cuts") == [{"limb": limb, "seed": 0}]
    before, after = limbs(project), limbs(cut)
    assert after[::2] == before[::2] and limb in after[1] and after[1] <= before[1]
    assert plants.generate(cut).triangles < plants.generate(project).triangles
    assert cut.restore_limbs()._document.nodes == project._document.nodes
    assert cut.restore_limbs("Trunk") == cut


def test_the_command_line_cuts_a_trunk_to_a_stump_and_restores_it(tmp_path):
    def run(*words):
        return CliRunner().invoke(program, ["generate", *map(str, words)], catch_exceptions=False)

    BARE.save(whole := tmp_path / "whole.plant")
    run(whole, "--cut", "0,0,1", "-o", stump := tmp_path / "stump.plant")
    assert Build(plants.load(stump)._document).scene.bounds[1][2] < 1.5
    run(stump, "--set", "Trunk.cuts=[]", "-o", again := tmp_path / "again.plant")
    assert limbs(plants.load(again)) == limbs(BARE)
    idle = run(whole, "--set", "Limbs.height=3", "-o", again)
    assert "height has no effect on another Branch" in idle.output


def test_cuts_wait_for_their_seed_until_one_is_made_under_another():
    project = grove(BARE, 2)
    first = project.cut_limb(on_a_limb(project)[0])
    other = first.randomised(5)
    assert limb_edits.idle_cuts(other._document) == 1
    assert limbs(other) == limbs(project.randomised(5))
    assert limb_edits.idle_cuts(other.with_seed(0)._document) == 0
    assert [cut["seed"] for cut in other.cut_limb(on_a_limb(other)[0]).get("Limbs.cuts")] == [5]


def test_a_pinned_tree_keeps_its_cuts_through_new_seeds():
    project = grove(BARE, 2).pin_plant("Seed", 0).with_seed(5)
    cut = project.cut_limb(on_a_limb(project)[0]).with_seed(6)
    cut = cut.cut_limb(on_a_limb(cut, 1)[0])
    assert sorted(entry["seed"] for entry in cut.get("Limbs.cuts")) == [0, 6]


def test_a_duplicate_starts_without_cuts():
    document = edits.duplicate(BARE.cut_limb((0, 0, 1))._document, "Trunk")
    assert [len(node.value("cuts")) for node in limb_edits.branches(document)] == [1, 0, 0, 0]


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (lambda: BARE.cut_limb((0, 0)), "three numbers"),
        (lambda: BARE.cut_limb((0, 0, np.nan)), "three numbers"),
        (lambda: BARE.cut_limb((500, 0, 0)), "m away"),
        (lambda: plants.Project().add("Box").cut_limb((0, 0, 0)), "needs a tree"),
        (lambda: grove(BARE).restore_limbs("Seed"), "only a Branch"),
        (lambda: BARE.set("Trunk.cuts", [{"limb": 1, "side": 2}]), "a cut must be"),
        (lambda: BARE.set("Trunk.cuts", [{"seed": 1}]), "a cut must be"),
    ],
)
def test_bad_cuts_are_refused(act, cause):
    with pytest.raises(plants.SporelingError, match=cause):
        act()
