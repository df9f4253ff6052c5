"""For Unreal: a USD scene of every plant in its place, and an .fbx for each variant, for the Foliage tool."""

from plants.encoding.axes import CENTIMETRES, UNREAL
from plants.export.fbx_package import (
    look,
    material_labels,
    origin_note,
    write_images,
    write_mesh,
    write_table,
)
from plants.export.package import Package
from plants.export.packed_maps import unreal_images, usd_images
from plants.export.usd.package_layers import PackageLayers
from plants.geometry.material import Material

_README = """Made by Sporeling for Unreal Engine 5. It follows Unreal's documentation, and has not been run in Unreal.

Everything in its place: turn on the USD Importer plug-in, and open {scene} with File > Import Into Level.
Keep Interpret LODs ticked, and set Fallback Collision Type to None, so that grass blocks nobody.

Meshes for the Foliage tool or PCG: drag meshes/ into the Content Browser, and then textures/T_*_ORM.png.
- Tick Import Mesh LODs. Untick Generate Missing Collision, and Generate Lightmap UVs.
- Make the materials of leaves Masked and Two Sided.
- T_*_N has green down. T_*_ORM is occlusion, roughness and metalness, with translucency in alpha: untick its sRGB.
- Nothing sways until a material reads the wind's weights, which are in UV 1 to 3.
- A ground has no UCX_ hull. Set its Collision Complexity to Use Complex Collision As Simple.

placements/ lists every plant in Unreal's own axes, in centimetres, with the Seed or Layer that it came from.
{distances}{origin}"""


def write(package: Package) -> None:
    labels = material_labels(package)
    looks = [
        look(material, label, write_images(package, label, unreal_images(material)))
        for material, label in zip(package.materials, labels, strict=True)
    ]
    for piece in package.scenery:
        write_mesh(package, piece, looks, lambda _: None)  # the README says how a ground collides
    for variant in (each for group in package.groups for each in group.variants):
        write_mesh(package, variant.piece, looks, package.job.warn)

    def images(material: Material, label: str) -> dict[str, str]:
        """Only the normal map is new: USD has green up, whatever reads it."""
        own = usd_images(material)
        return {role: package.texture(image, f"T_{label[2:]}_{role}_USD") for role, image in own.items()}

    layers = PackageLayers(package, CENTIMETRES, labels, images)
    for group, block in package.blocks():
        layers.add(group, block)
        write_table(package, group, block, UNREAL)
    notes = {"distances": _distances(package), "origin": origin_note(package, UNREAL)}
    package.write("README.txt", _README.format(scene=layers.finish(), **notes))


def _distances(package: Package) -> str:
    """Neither FBX nor USD can set them."""
    lines = [f"- {g.node}: {100 * g.draw_distance:.0f}\n" for g in package.groups if g.draw_distance]
    return "\nThe End Cull Distance to give each Layer, in centimetres:\n" * bool(lines) + "".join(lines)
