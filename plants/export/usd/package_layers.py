"""A package as one USD scene, in layers: its materials, each group's meshes, and each block's placements."""

from collections.abc import Callable, Mapping, Sequence

from plants.encoding.axes import Axes
from plants.encoding.usd.geometry import place
from plants.encoding.usd.layers import UsdLayer, describe, prim, reference
from plants.export.package import Group, Package
from plants.export.squares import Square
from plants.export.usd.pieces import add_materials, add_piece, identifiers
from plants.geometry.material import Material

_FOLDER = "usd"


class PackageLayers:
    """Writes the materials and the meshes. Then `add` each block, and `finish`."""

    def __init__(
        self,
        package: Package,
        axes: Axes,
        labels: Sequence[str],
        images: Callable[[Material, str], Mapping[str, str]],
    ) -> None:
        """`labels` name the materials, and `images` gives the paths in the package of one's images, by role."""
        self._package, self._axes, self._files = package, axes, list[str]()
        (self._name,) = identifiers([package.name])
        self._groups = dict(zip(package.groups, identifiers(g.name for g in package.groups), strict=True))
        self._prototypes: dict[Group, list[str]] = {}
        paths = [
            {role: f"../{path}" for role, path in images(material, label).items()}
            for material, label in zip(package.materials, labels, strict=True)
        ]
        layer = self._layer()
        self.materials = add_materials(layer, package.materials, labels, paths)
        self._write("materials", layer)
        self._write_scenery()
        unused = iter(identifiers(v.piece.name for group in package.groups for v in group.variants))
        for group in package.groups:
            self._write_variants(group, [next(unused) for _ in group.variants])

    def add(self, group: Group, block: Square) -> None:
        layer, label = self._layer(), self._groups[group]
        holder = prim(prim(layer.root, "Plants", "Xform"), label, "Xform")
        instancer = prim(holder, f"{label}_{block.label}", "PointInstancer")
        describe(instancer, node=group.node, draw_distance=group.draw_distance)
        prototypes = self._prototypes[group]
        if self._package.options.preset == "unreal":
            # It passes over prims that are not defined. Blender would make a mesh for each of these copies.
            scope = prim(instancer, "Prototypes", "Scope")
            prototypes = [str(reference(scope, path.rpartition("/")[2], path).path) for path in prototypes]
        place(instancer, block.plants, prototypes, self._axes)
        self._write(f"placements_{group.name}_{block.label}", layer)

    def finish(self) -> str:
        """Writes the file to open, and returns its name."""
        layer, name = self._layer(), f"{self._package.name}.usdc"
        layer.add_layers(self._files)
        describe(
            layer.root, **{f"origin_{axis}": at for axis, at in zip("xyz", self._package.origin, strict=True)}
        )
        with self._package.open(name) as stream:
            layer.write(stream)
        return name

    def _write_scenery(self) -> None:
        package, layer = self._package, self._layer()
        holder = prim(layer.root, "Scenery", "Xform")
        for piece, name in zip(package.scenery, identifiers(p.name for p in package.scenery), strict=True):
            layer.move(add_piece(layer, holder, name, piece, self.materials, package.options), piece.origin)
        if package.scenery:
            self._write("scenery", layer)

    def _write_variants(self, group: Group, labels: Sequence[str]) -> None:
        layer, self._prototypes[group] = self._layer(), []
        holder = prim(layer.root, "Prototypes", "", "Over")
        for variant, label in zip(group.variants, labels, strict=True):
            spec = add_piece(layer, holder, label, variant.piece, self.materials, self._package.options)
            describe(spec, node=group.node, species=variant.species)
            self._prototypes[group].append(str(spec.path))
        self._write(f"meshes_{group.name}", layer)

    def _layer(self) -> UsdLayer:
        return UsdLayer(self._name, self._axes)

    def _write(self, stem: str, layer: UsdLayer) -> None:
        self._files.append(f"{_FOLDER}/{stem}.usdc")
        with self._package.open(self._files[-1]) as stream:
            layer.write(stream)
