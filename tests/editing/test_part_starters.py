"""Every part of every built-in kit, as the editor adds it."""

import pytest

import plants
from plants.editing import part_looks, tree_edits
from plants.editing.rolling import set_by_hand
from plants.graph.document import Document
from plants.graph.evaluator import Evaluator
from plants.kitbash import lookup

KITS = {name: lookup.find_kit(Document(), name) for name in lookup.kit_folders(Document())}


@pytest.mark.parametrize("kit", sorted(KITS))
def test_each_part_arrives_named_and_coloured_whatever_it_was_before(kit):
    host = (
        plants.Project().add("Part", "Host").add("Part", "Top", part="cap").connect("Top", "Host")._document
    )
    document = tree_edits.add_node(host, "Part", tree_edits.Place("Host"))
    first = document.nodes[-1]

    def made(document, kit, part):
        for setting, value in (("kit", kit), ("part", part)):
            document = set_by_hand(document, document.nodes[-1].name, setting, value)
        return document

    for part, entry in KITS[kit].parts.items():
        document = made(document, kit, part)
        node = document.nodes[-1]
        assert node.name == part.capitalize()
        assert "colour" in node.values or (kit, part) == ("mushroom", "stem")
        assert node.value("two_sided") or entry.layout != "leaf"
        assert Evaluator(document).evaluate(node.name).geometry.triangle_count
    last = made(document, "mushroom", first.value("part")).nodes[-1]
    assert (last.name, last.values, last.ranges) == (first.name, first.values, first.ranges)


def test_a_part_of_an_artists_kit_is_known_by_its_name_or_its_layout():
    leaf = part_looks.look_of_part("mine", "leaf", "none")
    assert leaf.own["two_sided"] and not {"outline", "shapes"} & leaf.own.keys()
    assert part_looks.look_of_part("mine", "Big_leaves2", "none") == leaf
    assert part_looks.look_of_part("mine", "thing", "leaf") == leaf
    assert not part_looks.look_of_part("mine", "thing", "none").own
