import random
from itertools import combinations

import pytest

import plants
from editor.network import changes, layout, metrics
from plants.graph import edits
from plants.graph.document import Document, NodeData


def tangle(seed, count):
    """Nodes with few or many inputs, some shared and some loose."""
    chance, nodes = random.Random(seed), []
    for number in range(count):
        sources = chance.sample(range(number), min(number, chance.choice([0, 0, 1, 1, 2, 7])))
        kind, slot = chance.choice([("Merge", "inputs"), ("Seed", "avoid")])
        inputs = {slot: tuple(f"n{source}" for source in sources)} if sources else {}
        nodes.append(NodeData(f"n{number}", kind, number, inputs=inputs))
    return Document(tuple(nodes), output=chance.choice(nodes).name)


def overlaps(document, positions):
    bottoms = {node.name: positions[node.name][1] + metrics.node_height(node) for node in document.nodes}
    return [
        (a, b)
        for a, b in combinations(bottoms, 2)
        if abs(positions[a][0] - positions[b][0]) < metrics.WIDTH
        and positions[a][1] < bottoms[b]
        and positions[b][1] < bottoms[a]
    ]


def test_no_node_covers_another_and_every_wire_runs_to_the_right():
    templates = [plants.load(name)._document for name in plants.templates()]
    for document in (*templates, *(tangle(seed, 60) for seed in range(30)), tangle(0, 500)):
        positions = layout.node_positions(document)
        assert overlaps(document, positions) == []
        for node in document.nodes:
            assert all(
                positions[child][0] + metrics.WIDTH < positions[node.name][0] for child in node.children
            )


def test_a_chain_is_straight_and_siblings_keep_their_order():
    positions = layout.node_positions(plants.load("mushroom")._document)
    assert positions["Stem"][1] == positions["Distort"][1] == positions["Seed"][1]
    assert positions["Cap"][1] < positions["Ring"][1] < positions["Volva"][1]


@pytest.mark.parametrize("seed", range(5))
def test_nodes_without_a_place_find_room_among_those_with_one(seed):
    document = tangle(seed, 60)
    some = dict(random.Random(seed).sample(sorted(layout.node_positions(document).items()), 12))
    positions = layout.node_positions(changes.place_nodes(document, some))
    assert some.items() <= positions.items()
    assert overlaps(document, positions) == []


def test_a_node_added_in_the_tree_appears_beside_its_parent():
    document = edits.add(
        changes.freeze_layout(plants.load("mushroom")._document), "Part", "Moss", parent="Gills"
    )
    positions = layout.node_positions(document)
    assert positions["Moss"] == (positions["Gills"][0] - layout.COLUMN, positions["Gills"][1])
