"""What a frozen program needs that no `import` statement shows. Only PyInstaller's hook imports this."""

import py_compile
from collections.abc import Iterator
from importlib import metadata
from importlib.util import cache_from_source, find_spec
from pathlib import Path

from plants.base.folders import shipped

Entry = tuple[str, str]  # a file, and its folder in the frozen program

PACKAGE = Path(__file__).resolve().parent.parent
# The libraries that are imported by name, if they are installed.
OPTIONAL = ("DracoPy", "imagecodecs", "meshopt", "OpenEXR", "pxr", "ufbx")
# The editor comes only with a program that imports it, so that a game gets no Qt.
_APART = ("editor", "freezing", "kits", "templates")


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)


def _library() -> list[Path]:
    """Relative to the package."""
    inside = (path.relative_to(PACKAGE) for path in _files(PACKAGE))
    return [path for path in inside if path.parts[0] not in _APART]


def _sources() -> list[Path]:
    return [Path("plants", path) for path in _library() if path.suffix == ".py"]


def modules() -> list[str]:
    """All of them, since nodes, formats, commands and engines' packages are found by name."""
    return [".".join(path.with_suffix("").parts).removesuffix(".__init__") for path in _sources()]


def files() -> Iterator[Entry]:
    """The library as a wheel lays it out, with its sources, since exports copy some of them."""
    for path in _library():
        yield str(PACKAGE / path), str("plants" / path.parent)
    for name in ("kits", "templates"):
        for path in _files(shipped(name)):
            yield str(path), str("plants" / path.parent.relative_to(shipped(name).parent))


def bytecode(scratch: Path) -> Iterator[Entry]:
    """Compiled into `scratch`, or each start from a read-only folder would compile it all again."""
    for path in _sources():
        cached = Path(cache_from_source(str(path), optimization=""))
        # Installers and archives change files' times, so those must not be what makes it valid.
        mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
        py_compile.compile(str(PACKAGE.parent / path), str(scratch / cached), str(path), True, 0, mode)
        yield str(scratch / cached), str(cached.parent)


def installed(names: tuple[str, ...]) -> list[str]:
    return [name for name in names if find_spec(name)]


def panda_libraries() -> Iterator[Entry]:
    """Panda3D loads its renderers, loaders and audio by name. `.so.1.10` is no suffix that PyInstaller seeks."""
    for file in metadata.files("panda3d") or ():
        is_library = file.suffix in (".dll", ".dylib") or (
            file.name.startswith("lib") and ".so" in file.suffixes
        )
        if is_library and file.parent.as_posix() == "panda3d":
            yield str(file.locate()), "panda3d"
