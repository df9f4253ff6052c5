"""An FBX scene: objects, and the connections between them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import BinaryIO, NamedTuple

from plants.encoding.axes import Axes
from plants.encoding.fbx import materials, records
from plants.encoding.fbx.meshes import geometry_records, used_materials
from plants.encoding.fbx.records import Long, Record, entry, fields, properties, record
from plants.geometry.material import Material, Sampler
from plants.geometry.model import Geometry

ROOT = Long(0)
_CREATOR = "Sporeling"
_DOCUMENT = 1_000_000  # the first id
_MODEL = (fields(Version=232), fields(Shading=True, Culling="CullingOff"))


class Look(NamedTuple):
    """A material, with its name in the file and the relative path of its image for each role."""

    material: Material
    name: str
    images: Mapping[str, str]


class Shape(NamedTuple):
    """A mesh that any number of nodes can show."""

    id: Long
    materials: Sequence[Long]


class FbxFile:
    """A file in the making. Its `looks` are what the meshes' `material` columns index."""

    def __init__(self, axes: Axes, looks: Sequence[Look]) -> None:
        self.axes, self._looks = axes, looks
        self._objects: list[Record] = []
        self._connections: list[Record] = []
        self._materials: dict[int, Long] = {}
        self._videos: dict[str, Long] = {}

    def mesh(self, name: str, mesh: Geometry) -> Shape:
        made = self._add("Geometry", name, "Mesh", geometry_records(mesh, self.axes))
        return Shape(made, [self._material(number) for number in used_materials(mesh)])

    def node(self, name: str, parent: Long, shape: Shape | None = None, own: Sequence[Record] = ()) -> Long:
        """`own` are its properties, such as its `transform`."""
        if shape is None:
            return self._holder(name, parent, "Null", own, fields(TypeFlags="Null"))
        node = self._model(name, parent, "Mesh", own)
        for child in (shape.id, *shape.materials):
            self._connect(child, node)
        return node

    def lod_group(
        self, name: str, parent: Long, switches: Sequence[float], own: Sequence[Record] = ()
    ) -> Long:
        """Its children are the levels, in the order that they are added. `switches` are in metres."""
        entries = [
            entry(f"Thresholds|Level{level}", "Distance", 100.0 * metres, "cm")
            for level, metres in enumerate(switches)
        ]
        entries += [entry(f"DisplayLevels|Level{level}", "enum", 0) for level in range(len(switches) + 1)]
        return self._holder(
            name, parent, "LodGroup", own, [properties(entry("WorldSpace", "bool", 0), *entries)]
        )

    def write(self, stream: BinaryIO) -> None:
        counts = Counter(["GlobalSettings", *(each.name.decode() for each in self._objects)])
        kinds = [record("ObjectType", kind, children=fields(Count=count)) for kind, count in counts.items()]
        stamp = fields(Version=1000, Year=1970, Month=1, Day=1, Hour=10, Minute=0, Second=0, Millisecond=0)
        header = [
            *fields(FBXHeaderVersion=1003, FBXVersion=records.VERSION, EncryptionType=0),
            record("CreationTimeStamp", children=stamp),
            record("Creator", _CREATOR),
        ]
        document = record("Document", Long(_DOCUMENT), "Scene", "Scene", children=fields(RootNode=ROOT))
        sections = [
            record("FBXHeaderExtension", children=header),
            *fields(FileId=records.FILE_ID, CreationTime=records.TIME, Creator=_CREATOR),
            record("GlobalSettings", children=[record("Version", 1000), self._settings()]),
            record("Documents", children=[record("Count", 1), document]),
            record("References"),
            record("Definitions", children=[*fields(Version=100, Count=counts.total()), *kinds]),
            record("Objects", children=self._objects),
            record("Connections", children=self._connections),
            record("Takes", children=fields(Current="")),
        ]
        records.write_records(stream, sections)

    def _settings(self) -> Record:
        up, front = ((1, 1), (2, 1)) if self.axes.up == "Y" else ((2, 1), (1, -1))
        axes = {"UpAxis": up, "FrontAxis": front, "CoordAxis": (0, 1), "OriginalUpAxis": up}
        return properties(
            *(
                entry(name + ending, "int", value)
                for name, values in axes.items()
                for ending, value in zip(("", "Sign"), values, strict=True)
            ),
            *(
                entry(f"{age}UnitScaleFactor", "double", 100 / self.axes.per_metre)
                for age in ("", "Original")
            ),
        )

    def _add(self, kind: str, name: str, subclass: str, children: Sequence[Record]) -> Long:
        made = Long(_DOCUMENT + 1 + len(self._objects))
        self._objects.append(record(kind, made, f"{name}\0\1{kind}", subclass, children=children))
        return made

    def _connect(self, child: Long, parent: Long, *slot: str) -> None:
        self._connections.append(record("C", "OP" if slot else "OO", child, parent, *slot))

    def _model(self, name: str, parent: Long, subclass: str, own: Sequence[Record]) -> Long:
        entries = properties(entry("DefaultAttributeIndex", "int", 0), entry("InheritType", "enum", 1), *own)
        node = self._add("Model", name, subclass, [*_MODEL[0], entries, *_MODEL[1]])
        self._connect(node, parent)
        return node

    def _holder(
        self, name: str, parent: Long, subclass: str, own: Sequence[Record], attribute: Sequence[Record]
    ) -> Long:
        node = self._model(name, parent, subclass, own)
        self._connect(self._add("NodeAttribute", name, subclass, attribute), node)
        return node

    def _material(self, number: int) -> Long:
        if number not in self._materials:
            material, name, images = self._looks[number]
            made = self._add("Material", name, "", materials.material_records(material, images))
            self._materials[number] = made
            sampler = material.texture.sampler if material.texture else Sampler()
            for role, path in images.items():
                # Unreal names a texture after its file, and Blender after this.
                label = PurePosixPath(path).stem
                if path not in self._videos:
                    self._videos[path] = self._add("Video", label, "Clip", materials.video_records(path))
                texture = self._add("Texture", label, "", materials.texture_records(label, path, sampler))
                self._connect(self._videos[path], texture)
                self._connect(texture, made, materials.SLOTS[role])
        return self._materials[number]


def transform(row: Sequence[float]) -> list[Record]:
    """From a position, and perhaps three Euler angles in degrees and a scale."""
    parts = {"Lcl Translation": row[:3], "Lcl Rotation": row[3:6], "Lcl Scaling": 3 * [*row[6:]]}
    return [record("P", name, name, "", "A", *values) for name, values in parts.items() if values]


def user_property(name: str, value: str | float) -> Record:
    return entry(name, "KString" if isinstance(value, str) else "double", value, flags="U")


HIDDEN = entry("Visibility", "Visibility", 0.0, flags="A")
