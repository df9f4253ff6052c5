"""FBX, binary or text."""

from importlib.util import find_spec

from plants.base.errors import SporelingError
from plants.base.reading import decode, read_bytes
from plants.readers.builder import ModelBuilder

SUFFIXES = (".fbx",)


def read(builder: ModelBuilder) -> None:
    from plants.readers.isolation import read_isolated

    data = read_bytes(builder.path)
    if find_spec("ufbx") is None:
        raise SporelingError("FBX needs an extra. Run `pip install ufbx`, or export the model as GLB.")
    binary = data.startswith(b"Kaydara FBX Binary")
    read_isolated("plants.readers.fbx_scene", builder, data if binary else decode(data).encode() + b"\n")
