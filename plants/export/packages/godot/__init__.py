"""A scene for Godot 4, with all that it needs: see docs/godot.md."""

from collections.abc import Iterator
from itertools import chain

from plants.export import names
from plants.export.package import Group, Package
from plants.export.packages.godot.layers import BLOCK_SCRIPT, Layer
from plants.export.packages.godot.materials import Materials, shipped
from plants.export.packages.godot.resources import Link, Node, metadata, scene_text
from plants.export.packages.godot.scenery import scenery_nodes
from plants.export.packages.godot.walk import WALKER_SCRIPT, Survey, walk_scene
from plants.export.squares import Square

# With more plants than this, plain nodes would be slow to load and to edit, and a script makes them as they are needed.
MOST_PLAIN = 60_000


def write(package: Package) -> None:
    materials, survey = Materials(package), Survey(package)
    layers = {group: Layer(package, group, materials) for group in package.groups}
    is_large, blocks = _measured(package.blocks())
    for group, block in blocks:
        (layers[group].add_data if is_large else layers[group].add_nodes)(block)
        survey.add(group, block)
    parts = {
        "Scenery": list(scenery_nodes(package, materials)),
        "Plants": [layer.write() for layer in layers.values()],
    }
    children = [Node(name, "Node3D", children=nodes) for name, nodes in parts.items() if nodes]
    x, y, z = package.origin
    main, walk = (f"{stem}.tscn" for stem in names.distinct([package.name, "walk"]))
    package.write(
        main, scene_text(main, Node(package.name, "Node3D", metadata(origin=[x, z, 0 - y]), children))
    )

    level = Node("Level", Link("PackedScene", main))
    package.write(walk, scene_text(walk, walk_scene(package, level, survey)))
    for script in [WALKER_SCRIPT, *[BLOCK_SCRIPT] * is_large]:
        package.write(script.path, shipped(script.path.rpartition("/")[2]))
    package.write("README.txt", shipped("README.txt").format(main=main, walk=walk))


def _measured(blocks: Iterator[tuple[Group, Square]]) -> tuple[bool, Iterator[tuple[Group, Square]]]:
    """Whether they hold too many plants for plain nodes, and the same blocks. Only the first few are held."""
    held, count = [], 0
    for each in blocks:
        held.append(each)
        if (count := count + len(each[1].plants)) > MOST_PLAIN:
            break
    return count > MOST_PLAIN, chain(held, blocks)
