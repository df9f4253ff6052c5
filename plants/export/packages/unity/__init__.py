"""For Unity: an .fbx and a prefab for each variant, materials, and prefabs that hold them in their places."""

from plants.base.errors import quoted
from plants.encoding.axes import UNITY
from plants.export.fbx_package import (
    look,
    material_labels,
    origin_note,
    write_images,
    write_mesh,
    write_table,
)
from plants.export.model import Piece
from plants.export.package import Group, Package
from plants.export.packages.unity.assets import Assets
from plants.export.packages.unity.materials import write_material
from plants.export.packages.unity.nesting import write_block, write_whole
from plants.export.packages.unity.prefabs import write_prefab
from plants.export.packed_maps import unity_images

MOST_OBJECTS = 100_000  # plants in prefabs. Each is several GameObjects

_README = """Made by Sporeling for Unity 6. It follows Unity's documentation, and has not been run in Unity.

Put this folder, with its .meta files, anywhere under Assets, and drag {name}.prefab into a scene.

- prefabs/ has each variant with its LOD Group and collider on its root.
- terrain_trees/ has those that collide once more, for Paint Trees, which cannot use a Mesh Collider.
- materials/ use the Lit shader of the Universal Render Pipeline. In another pipeline, choose its shader.
- T_*_Mask is metalness, occlusion, translucency, and smoothness in alpha.
- Nothing sways until you give it a shader that reads the wind's weights, which are in UV1 to UV3.
- placements/*.csv list every plant in Unity's own axes, in metres, with the Seed or Layer that it came from.
{origin}"""


def write(package: Package) -> None:
    assets, looks, materials = Assets(package), [], []
    for material, label in zip(package.materials, material_labels(package), strict=True):
        images = unity_images(material)
        paths = write_images(package, label, images)
        looks.append(look(material, label, paths))
        materials.append(write_material(assets, material, label, images, paths))

    def prefab(piece: Piece, group: Group | None = None) -> str:
        piece = piece.made()
        return write_prefab(
            assets, piece, write_mesh(package, piece, looks, package.job.warn), materials, group
        )

    parts = [(piece.name, prefab(piece), piece.origin) for piece in package.scenery]
    variants = {g: [prefab(variant.piece, g) for variant in g.variants] for g in package.groups}
    placed = _placed_groups(package)
    for group, block in package.blocks():
        write_table(package, group, block, UNITY)
        if group in placed:
            path = write_block(assets, group, block, variants[group])
            parts.append((f"{group.node} {block.label}", path, Piece.origin))
    write_whole(assets, package.name, parts)
    package.write("README.txt", _README.format(name=package.name, origin=origin_note(package, UNITY)))


def _placed_groups(package: Package) -> list[Group]:
    """The sparsest, as far as a scene can hold them."""
    placed, total = [], 0
    for group in sorted(package.groups, key=package.plant_count):
        if (total := total + package.plant_count(group)) <= MOST_OBJECTS:
            placed.append(group)
    if rest := [quoted(group.node) for group in package.groups if group not in placed]:
        package.job.warn(
            f"Unity's prefabs hold {MOST_OBJECTS:,} plants, so those of {', '.join(rest)} are only in the tables. "
            "Export an area, or paint them on a terrain from the densities that ground_maps writes."
        )
    return placed
