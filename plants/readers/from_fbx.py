"""FBX, binary or text."""

from importlib.util import find_spec

from plants.base.errors import SporelingError
from plants.base.reading import decode, read_bytes
from plants.readers.reading import Reading

SUFFIXES = (".fbx",)


def read(reading: Reading) -> None:
    from plants.readers.isolation import read_isolated

    data = read_bytes(reading.path)
    if find_spec("ufbx") is None:
        raise SporelingError("FBX needs an extra. Run `pip install ufbx`, or export the model as GLB.")
    binary = data.startswith(b"Kaydara FBX Binary")
    read_isolated("plants.readers.fbx_scene", reading, data if binary else decode(data).encode() + b"\n")
