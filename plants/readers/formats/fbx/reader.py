"""FBX, binary or text."""

from plants.base.optional import check_installed
from plants.base.reading import decode, read_bytes
from plants.readers.builder import ModelBuilder

SUFFIXES = (".fbx",)


def read(builder: ModelBuilder) -> None:
    from plants.readers.isolation import read_isolated

    data = read_bytes(builder.path)
    check_installed("ufbx", "FBX")
    binary = data.startswith(b"Kaydara FBX Binary")
    read_isolated(
        "plants.readers.formats.fbx.scene", builder, data if binary else decode(data).encode() + b"\n"
    )
