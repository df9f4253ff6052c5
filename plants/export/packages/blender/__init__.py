"""For Blender: one USD scene, which it imports as instances on points, and a script for what USD cannot say."""

from importlib.resources import files
from typing import Any

from plants.base.times_of_day import DAY
from plants.encoding.axes import Z_UP
from plants.export import names
from plants.export.fbx_package import origin_note
from plants.export.package import Package
from plants.export.packed_maps import usd_images
from plants.export.usd.package_layers import PackageLayers
from plants.geometry.material import Material
from plants.render.camera import axes
from plants.render.lighting import SKIES

_SCRIPT = "open_in_blender.py"
_README = """Made by Sporeling for Blender 5.

For the plants alone: File > Import > Universal Scene Description, and choose {scene}.
In Cycles, raise Light Paths > Transparent to 64, or dense foliage has black patches.

For the look of Sporeling's viewport: open {script} in the Text Editor and run it, or start

    blender --python {script}

It imports the same file into a new scene, and adds tints, light through leaves, the ground's detail, a sun and a sky.
{origin}"""


def write(package: Package) -> None:
    def images(material: Material, label: str) -> dict[str, str]:
        return {
            role: package.texture(image, f"{label}_{role}") for role, image in usd_images(material).items()
        }

    layers = PackageLayers(package, Z_UP, names.distinct(each.name for each in package.materials), images)
    for group, block in package.blocks():
        layers.add(group, block)
    scene, labels = layers.finish(), [path.rpartition("/")[2] for path in layers.materials]
    translucency = dict(zip(labels, map(_translucency, package.materials), strict=True))
    package.write_json(
        "look.json",
        {"scene": scene, "translucency": translucency, "ground": _ground(package, labels), "sky": _sky()},
    )
    package.write(_SCRIPT, (files(__name__) / "script" / _SCRIPT).read_text("utf-8"))
    package.write(
        "README.txt", _README.format(scene=scene, script=_SCRIPT, origin=origin_note(package, Z_UP))
    )


def _translucency(material: Material) -> float:
    """The most that it has anywhere."""
    orm = material.maps.orm
    return round(int(orm.pixels[..., 3].max()) / 255 if orm else float(material.translucency), 4)


def _ground(package: Package, labels: list[str]) -> dict[str, Any] | None:
    if (detail := package.ground_detail) is None:
        return None
    surfaces = [
        {
            "texture": package.texture(each.texture, f"ground_{each.name}"),
            "size": each.tile_size,
            "mean": each.mean,
        }
        for each in detail.surfaces
    ]
    splat = package.texture(detail.splat, "ground_splat")
    return {
        "material": labels[detail.material],
        "splat": splat,
        "extent": detail.extent,
        "surfaces": surfaces,
    }


def _sky() -> dict[str, Any]:
    """The viewport's, for a walker who faces north."""
    sky, light = SKIES[DAY], SKIES[DAY].light
    to_sun = axes(-light.sun_to_the_left, light.sun_height)[2].round(5).tolist()
    return {
        "to_sun": to_sun,
        "sun": light.sun,
        "light": light.sky,
        "zenith": sky.zenith,
        "horizon": sky.horizon,
    }
