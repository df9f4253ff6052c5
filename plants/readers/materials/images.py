"""The textures of a model. One that cannot be had is a warning, and the model goes on without it."""

import hashlib
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import numpy as np

from plants.base import limits
from plants.base.errors import SporelingError, quoted
from plants.base.images import open_image
from plants.base.reading import read_bytes, stamp
from plants.geometry.material import Texture
from plants.geometry.tables import Array
from plants.readers.sidecars import SidecarFiles, base_name

SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".tga", ".bmp", ".tif", ".tiff")
MOST_PIXELS = 4 * limits.IMAGE_PIXELS  # of all the textures of one model
_UNREAD = {
    b"\xabKTX": "KTX and KTX2 (Basis Universal)",
    b"ftypavif": "AVIF",
}  # by what their first bytes hold


class Images:
    def __init__(self, files: SidecarFiles, warn: Callable[[str], None]) -> None:
        self._files = files
        self._warn = warn
        self._by_key: dict[str, Texture | None] = {}
        self._by_path: dict[tuple[str, Path | None], Texture | None] = {}
        self._names: dict[str, str] = {}
        self._pixels = 0

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._names.values())

    @property
    def nbytes(self) -> int:
        return 4 * self._pixels

    def load_named(self, text: str, folder: Path | None = None) -> Texture | None:
        """The image in the file that a model names."""
        if (text, folder) not in self._by_path:
            self._by_path[text, folder] = self._from_file(text, folder)
        return self._by_path[text, folder]

    def load_encoded(self, data: bytes | memoryview, name: str) -> Texture | None:
        """The image in the bytes of a PNG, a JPEG or the like."""
        key = hashlib.sha1(data, usedforsecurity=False).hexdigest()
        if key not in self._by_key:
            try:
                self._by_key[key] = self._register(key, self._decode(data), name)
            except SporelingError as error:
                self._warn(f"the texture {quoted(name)} was left out: {error}")
                self._by_key[key] = None
        return self._by_key[key]

    def load_pixels(self, pixels: Array, name: str) -> Texture:
        """The image of (height, width, 4) uint8 pixels, top row first."""
        pixels = np.ascontiguousarray(pixels)
        digest = hashlib.sha1(pixels.data, usedforsecurity=False).hexdigest()
        return self._register(f"{digest}-{len(pixels)}", pixels, name)

    def _register(self, key: str, pixels: Array, name: str) -> Texture:
        pixels.flags.writeable = False
        self._names.setdefault(key, name)
        return Texture(key, pixels, Path(name).stem or "texture")

    def _from_file(self, text: str, folder: Path | None) -> Texture | None:
        path = self._files.find(text, folder)
        if path is None:
            self._warn(f"the texture {quoted(base_name(text))} is missing. Put it beside the model.")
            return None
        try:
            return self.load_encoded(read_bytes(path), path.name)
        except SporelingError as error:
            self._warn(str(error))
            return None

    def _decode(self, data: bytes | memoryview) -> Array:
        from PIL import Image

        for start, kind in _UNREAD.items():
            if start in bytes(data[:12]):
                raise SporelingError(f"{kind} images are not read. Save it as a PNG, a JPEG or a WebP.")
        with open_image(data, "it") as image:
            if self._pixels + image.width * image.height > MOST_PIXELS:
                raise SporelingError(f"the textures are over the limit of {MOST_PIXELS:,} pixels in all.")
            self._pixels += image.width * image.height
            if image.mode.startswith("I"):  # 16-bit grey, which `convert` would turn white
                return np.asarray(Image.fromarray((np.asarray(image) >> 8).astype(np.uint8)).convert("RGBA"))
            return np.asarray(image.convert("RGBA"))


def cached_texture(path: Path) -> tuple[Texture | None, tuple[str, ...]]:
    """The image in a file, or None and the reason. It is read again only when the file has changed."""
    return _read_texture(path, stamp(path))


@lru_cache(maxsize=4)
def _read_texture(path: Path, _stamp: object) -> tuple[Texture | None, tuple[str, ...]]:
    warnings: list[str] = []
    try:
        texture = Images(SidecarFiles(path), warnings.append).load_encoded(read_bytes(path), path.name)
    except SporelingError as error:
        return None, (str(error),)
    return texture, tuple(warnings)
