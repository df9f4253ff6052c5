"""A shape of a kit, as the panel's parts refer to it."""

from dataclasses import dataclass
from pathlib import Path

from plants.base import limits
from plants.base.errors import unknown
from plants.kitbash.kit import ShapeEntry, read_kit
from plants.readers.cache import cached_model
from plants.readers.model import Model


@dataclass(frozen=True)
class Chosen:
    kit: Path
    part: str
    shape: str
    revision: int = 1

    def entry(self) -> ShapeEntry:
        """As it is on the disk now."""
        parts = read_kit(self.kit, self.revision).parts
        shapes = parts[self.part].shapes if self.part in parts else {}
        if self.shape not in shapes:
            raise unknown("shape", self.shape, shapes)
        return shapes[self.shape]

    def file(self) -> Path:
        return read_kit(self.kit, self.revision).path_of(self.entry())

    def model(self) -> Model:
        return cached_model(self.file(), limits.TRIANGLES, bool(self.entry().source))
