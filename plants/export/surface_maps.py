"""A scene with the maps that an export asks for, and the tangents that they need. Drafts never pay for these."""

from collections.abc import Callable
from dataclasses import replace

from plants.export.model import Mesh, Model
from plants.export.options import Options
from plants.geometry import tables
from plants.geometry.material import Maps
from plants.geometry.model import Geometry
from plants.geometry.tangents import with_tangents
from plants.scene.scene import Scene


def with_maps(scene: Scene, options: Options) -> Scene:
    if options.maps != "colour":
        return scene
    materials = tuple(replace(material, map_source=Maps()) for material in scene.materials)
    return _with_meshes(
        replace(scene, materials=materials),
        lambda mesh: replace(mesh, points=tables.without(mesh.points, "tangent"), materials=materials),
    )


def with_needed_tangents(model: Model, options: Options) -> Model:
    """Each piece gets them as it is made, so that a large patch is never held twice."""
    # With its normal maps on, simplepbr leaves a mesh that has no tangents unlit.
    needed = options.simplepbr or any(material.maps.normal for material in model.materials)
    if options.maps == "colour" or not needed:
        return model

    def lazily(mesh: Mesh) -> Mesh:
        return lambda: with_tangents(mesh())

    return replace(model, pieces=tuple(replace(p, levels=tuple(map(lazily, p.levels))) for p in model.pieces))


def _with_meshes(scene: Scene, change: Callable[[Geometry], Geometry]) -> Scene:
    def changed(mesh: Geometry) -> Geometry:
        return change(mesh) if len(mesh.faces) else mesh

    pools = tuple(replace(pool, prototypes=changed(pool.prototypes)) for pool in scene.pools)
    return replace(scene, fixed=changed(scene.fixed), pools=pools)
