"""A hidden node's faces are left out, and nothing else changes."""

import numpy as np
import pytest
import trimesh

import plants
from plants.build import Build
from plants.geometry.pools import realise
from plants.graph import edits
from plants.graph.kinds import KINDS

FLOWERS = (
    plants.Project()
    .add("Seed", count=6, radius=0.3, tilt="5..20")
    .add("Part", "Stem", kit="flower")
    .add("Part", "Head", kit="flower", part="pompom")
    .connect("Stem", "Seed")
    .connect("Head", "Stem")
)


def hidden(project, name):
    return plants.Project(edits.update(project._document, name, hidden=True))


def points(project):
    return {tuple(point) for point in realise(Build(project._document).geometry).positions.tolist()}


def test_a_stem_and_its_flowers_hide_apart_and_neither_moves():
    heads, stems = points(hidden(FLOWERS, "Stem")), points(hidden(FLOWERS, "Head"))
    assert heads | stems == points(FLOWERS) and not heads & stems
    assert min(z for _, _, z in heads) > 0.05 > min(z for _, _, z in stems)


def test_it_is_saved_and_left_out_of_every_level_of_an_export_and_of_a_species(tmp_path):
    hidden(FLOWERS, "Stem").save(tmp_path / "heads.plant")
    plants.generate(tmp_path / "heads.plant").export(tmp_path / "heads.glb", lods=2, texture_size=64)
    for path in tmp_path.glob("*.glb"):
        assert trimesh.load(path).bounds[0, 1] > 0.05
    assert (
        min(z for _, _, z in points(plants.Project().add("Species", source=tmp_path / "heads.plant"))) > 0.05
    )


@pytest.mark.parametrize("scatterer", ["Seed", "Level"])
def test_plants_stay_on_a_hidden_ground(scatterer):
    project = plants.Project().add(scatterer, "Top").add("Box").add("Noise Terrain", "Hill", size=4)
    if scatterer == "Level":
        project = project.set("Top.size", 3).add("Layer").connect("Layer", "Top")
    project = project.connect("Box", "Layer" if scatterer == "Level" else "Top").connect(
        "Hill", "Top", "ground"
    )
    whole, bare = (Build(each._document).geometry for each in (project, hidden(project, "Hill")))
    assert len(whole.faces) and not len(bare.faces)
    assert np.array_equal(whole.pools[0].placements["position"], bare.pools[0].placements["position"])
    assert not Build(hidden(project, "Box")._document).geometry.pools


def test_a_hidden_trunk_keeps_its_limbs_and_hidden_moss_its_host():
    tree = plants.Project().add("Branch", "Trunk").add("Branch", "Limbs", count=3).connect("Limbs", "Trunk")
    mossy = plants.Project().add("Box").add("Moss").connect("Box", "Moss")
    for project, (first, second) in ((tree, ("Trunk", "Limbs")), (mossy, ("Box", "Moss"))):
        one, other = points(hidden(project, first)), points(hidden(project, second))
        assert one and other and one != other and one | other == points(project)


def test_no_kind_of_node_brings_a_hidden_mesh_back():
    tried = 0
    for kind, declared in KINDS.items():
        takes_mesh = declared.inputs and "mesh" in declared.inputs[0].accepts
        if takes_mesh and not (declared.hides_own() or declared.holds_layers or declared.is_layer):
            project = hidden(plants.Project().add("Box").add(kind, "Top").connect("Box", "Top"), "Box")
            assert not realise(Build(project._document).geometry).triangle_count, kind
            tried += 1
    assert tried > 20
