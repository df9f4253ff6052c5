"""A USD layer, authored spec by spec. No stage is opened, so it may refer to files that are yet to be written."""

import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, TypeAlias

import numpy as np
from pxr import Gf, Sdf, Tf, Vt

from plants.base.errors import SporelingError
from plants.encoding.axes import Axes
from plants.geometry.tables import Array

Prim: TypeAlias = Any  # an Sdf.PrimSpec

_ARRAYS = {
    "int[]": (Vt.IntArray, np.int32),
    "int64[]": (Vt.Int64Array, np.int64),
    "texCoord2f[]": (Vt.Vec2fArray, np.float32),
    "quath[]": (Vt.QuathArray, np.float16),
}


class UsdLayer:
    """Every layer of one scene has the same `root`, whose `name` must be an identifier."""

    def __init__(self, name: str, axes: Axes) -> None:
        self.axes, self._layer = axes, Sdf.Layer.CreateAnonymous(".usdc")
        self._layer.defaultPrim = name
        self._layer.pseudoRoot.SetInfo("upAxis", axes.up)
        self._layer.pseudoRoot.SetInfo("metersPerUnit", 1 / axes.per_metre)
        self.root: Prim = prim(self._layer.pseudoRoot, name, "Xform")

    def add_layers(self, paths: Iterable[str]) -> None:
        self._layer.subLayerPaths = [f"./{path}" for path in paths]

    def move(self, spec: Prim, origin: Sequence[float]) -> None:
        if any(origin):
            attribute(spec, "xformOp:translate", "double3", Gf.Vec3d(*self.axes.places(np.array(origin))))
            attribute(spec, "xformOpOrder", "uniform token[]", ["xformOp:translate"])

    def write(self, stream: BinaryIO) -> None:
        """Through a file, which is all that USD can write its binary form to."""
        with TemporaryDirectory(prefix="sporeling-") as folder:
            scratch = Path(folder) / "layer.usdc"
            try:
                is_whole = self._layer.Export(str(scratch))
            except Tf.ErrorException:
                is_whole = False
            if not is_whole:
                raise SporelingError(
                    f"Cannot write USD: the disk that holds {scratch.parent.parent} may be full."
                )
            with scratch.open("rb") as written:
                shutil.copyfileobj(written, stream)


def prim(parent: Prim, name: str, kind: str, specifier: str = "Def") -> Prim:
    """What is under an `Over` is not drawn."""
    return Sdf.PrimSpec(parent, name, getattr(Sdf, f"Specifier{specifier}"), kind)


def reference(parent: Prim, name: str, path: str) -> Prim:
    """A copy of a prim of the same scene, which takes no room."""
    spec = prim(parent, name, "Xform")
    spec.referenceList.Prepend(Sdf.Reference(primPath=path))
    return spec


def apply_schemas(spec: Prim, *names: str) -> None:
    before = spec.GetInfo("apiSchemas").prependedItems
    spec.SetInfo("apiSchemas", Sdf.TokenListOp.Create(prependedItems=[*before, *names]))


def attribute(spec: Prim, name: str, kind: str, value: Any = None, interpolation: str = "") -> Any:
    """`kind` is its type as USD's text has it, such as `uniform token`. An output has no value."""
    variability = Sdf.VariabilityUniform if kind.startswith("uniform ") else Sdf.VariabilityVarying
    kind = kind.removeprefix("uniform ")
    made = Sdf.AttributeSpec(spec, name, Sdf.ValueTypeNames.Find(kind), variability, name.startswith("user"))
    if value is not None:
        made.default = _array(kind, value) if isinstance(value, np.ndarray) else value
    if interpolation:
        made.SetInfo("interpolation", interpolation)
    return made


def relationship(spec: Prim, name: str, paths: Iterable[str]) -> None:
    Sdf.RelationshipSpec(spec, name, custom=False).targetPathList.explicitItems = list(paths)


def describe(spec: Prim, **facts: str | float) -> None:
    """Those that are not empty. Blender shows them as an object's custom properties."""
    for name, value in facts.items():
        if value:
            attribute(spec, f"userProperties:{name}", "string" if isinstance(value, str) else "double", value)


def level_variants(spec: Prim, count: int) -> list[Prim]:
    """What to put each level of detail under: the variant set that Unreal looks for, with the first chosen."""
    levels = Sdf.VariantSetSpec(spec, "LOD")
    spec.variantSetNameList.Prepend("LOD")
    spec.variantSelections["LOD"] = "LOD0"
    return [Sdf.VariantSpec(levels, f"LOD{level}").primSpec for level in range(count)]


def _array(kind: str, values: Array) -> Any:
    holder, dtype = _ARRAYS.get(kind, (Vt.Vec3fArray, np.float32))
    return holder.FromNumpy(np.ascontiguousarray(values, dtype))
