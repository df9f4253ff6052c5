"""Layers that suit their plants, curves and single plants, from the API, the command line and the node tree."""

import numpy as np
import pytest
from click.testing import CliRunner

import plants
from plants.cli import program
from plants.editing import curve_edits, layer_edits, level_edits, tree_edits
from plants.graph.document import Document
from plants.graph.evaluator import Evaluator
from plants.levels import costs

PEBBLE = plants.Project().add("Box", size=0.2)


def pebbles(size=10, **settings):
    return plants.Project().add("Level", size=size).add_layer(PEBBLE, "Pebbles", **settings)


def test_layers_are_set_and_ordered_by_what_their_plants_are():
    document = layer_edits.add_layers(
        Document(), ["grass-clump", "bonnet", "bracken", "palm", "log", "shrub"]
    )
    names = level_edits.layers(document, "Level")
    assert names[0] == "Palm layer" and names[-1] == "Grass clump layer"
    palm, grass, log, bonnet, bracken = (
        document.node(f"{name} layer").value for name in ("Palm", "Grass clump", "Log", "Bonnet", "Bracken")
    )
    assert palm("density") < 0.05 and 2 < palm("canopy") < 8 and palm("align") == palm("in_clearings") == 0
    assert (
        2 < grass("density") < 6 and grass("room") == grass("patchiness") == 0 and grass("in_clearings") == 1
    )
    assert log("density") < 0.05 and log("align") == 1
    assert bonnet("likes_shade") > 0 < bracken("likes_shade") and bonnet("draw_distance") < grass(
        "draw_distance"
    )
    landscape = level_edits.landscape(document, "Level")
    assert all(layer.node.value("density") <= layer.pattern.capacity for layer in landscape.layers)
    assert plants.Project().add_layer("bonnet").get("Bonnet layer.likes_shade") == 0, (
        "there is no shade to seek"
    )


@pytest.mark.parametrize("size", [0.002, 900])
def test_a_model_of_any_size_gets_settings_that_work(tmp_path, size):
    plants.generate(plants.Project().add("Box", size=size)).export(tmp_path / "block.obj")
    level = plants.Project().add_layer(tmp_path / "block.obj", "block")
    assert level.nodes == ("Level", "block species", "block")
    assert not plants.generate(level.set("Level.size", 10)).warnings


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda _: plants.load("fern").add_layer("fern"), "has no Level"),
        (lambda level: level.add_layer("fren"), "fern"),
        (lambda level: level.add_layer(plants.Project().add("Curve")), "no faces"),
        (lambda level: level.add_path([(1, 1), (1, 1)]), "two different points"),
        (lambda level: level.add_clearing("0,0; 1,1; 2,2"), "not in one line"),
        (lambda level: level.add_path("north"), "Each place is x, y"),
        (lambda level: level.place_plant("Pebbles", (0, np.nan)), "Each place is x, y"),
        (lambda level: level.place_plant("Level", (0, 0)), "only a Layer"),
        (lambda level: level.pose_plant("Pebbles", 3, turn=5), "no plant with the id 3"),
        (lambda level: level.paint("Pebbles", [(0, 0)], 1, strength=2), "strength"),
    ],
)
def test_bad_input_is_refused_by_name(change, message):
    with pytest.raises(plants.SporelingError, match=message):
        change(pebbles())


def test_plants_are_placed_posed_and_moved():
    level = pebbles(density=0).place_plant("Pebbles", (1, 2), scale=3).place_plant("Pebbles", (0, 0), scale=1)
    found = plants.generate(
        level.pose_plant("Pebbles", 1, scale=2).move_plant("Pebbles", 1, (4, -1))
    ).instances()
    order = np.argsort(found["id"])
    assert found["position"][order].tolist() == [[1, 2, 0], [4, -1, 0]] and found["scale"][
        order
    ].tolist() == [3, 2]


def test_the_command_line_adds_layers_paths_and_clearings(tmp_path):
    start, end, pebble = (tmp_path / f"{name}.plant" for name in ("start", "end", "pebble"))
    plants.Project().add("Level", size=10).save(start)
    PEBBLE.save(pebble)
    flags = ["--add-layer", pebble, "--add-path", "-4,0;4,1", "--add-clearing", "0,0;3,0;0,3", "-o", end]
    result = CliRunner().invoke(program, ["generate", str(start), *map(str, flags)])
    assert result.exit_code == 0, result.output
    level = plants.load(end)
    assert curve_edits.curves(level._document, "Level") == {"Path": "paths", "Clearing": "clearings"}
    assert level.get("Path.points") == [[-4, 0, 0], [4, 1, 0]] and level.get("Clearing.closed")
    assert level_edits.layers(level._document, "Level") == ["Pebble layer"]


def test_a_large_levels_cost_is_estimated_without_placing_it(monkeypatch):
    document = pebbles(500, density=2, min_separation=0.3, patchiness=1, patch_cover=0.4)._document
    landscape = level_edits.landscape(document, "Level")
    placed = sum(len(table["id"]) for table in landscape.plants(landscape.layers[0], landscape.bounds))
    monkeypatch.setattr(type(landscape), "plants", None)
    ((_, cost),) = costs.layer_costs(landscape, Evaluator(document))
    assert not cost.is_exact and cost.plants == pytest.approx(placed, rel=0.15)
    assert cost.triangles == pytest.approx(12 * cost.plants)


def test_the_node_tree_builds_a_level_round_what_is_there():
    def added(document, kind, selected):
        return tree_edits.add_node(document, kind, tree_edits.homes(document).get(selected))

    document = added(plants.Project().add("Noise Terrain", "Hills")._document, "Level", "Hills")
    for kind, selected in (
        ("Layer", "Hills"),
        ("Species", "Layer"),
        ("Species", "Level"),
        ("Curve", "Level"),
    ):
        document = added(document, kind, selected)
    assert document.output == "Level"
    assert document.node("Level").inputs == {
        "ground": ("Hills",),
        "layers": ("Layer", "Layer 2"),
        "paths": ("Path",),
    }
    assert [document.node(name).children for name in ("Layer", "Layer 2")] == [("Species",), ("Species 2",)]
    assert level_edits.layers(added(document, "Layer", "Species"), "Level") == ["Layer", "Layer 3", "Layer 2"]
    alone = added(plants.Project().add("Species", source="bonnet")._document, "Layer", "Species")
    assert alone.output == "Level" and alone.node("Layer").children == ("Species",)
    assert alone.node("Layer").value("patchiness") == 1
