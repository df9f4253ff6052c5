"""The module for three.js, joined into one file from its parts, and the page round it."""

import re
from dataclasses import asdict
from importlib.resources import files

from plants.export.package import Package
from plants.render.lighting import SKIES

THREE = "0.188.0"  # the module patches its shaders, which change between releases
_HERE = files("plants.export.packages.web")
_PARTS = ("plants.js", "tiles.js", "batches.js", "materials.js")
_SHADERS = ("light", "ground", "impostor_vertex", "impostor_fragment")
_PAGE = ("index.html", "viewer.js", "daylight.js", "walker.js", "README.txt")


def write_module(package: Package) -> None:
    shaders = {"breeze": _breeze(), **{name: _read(f"module/{name}.glsl") for name in _SHADERS}}
    parts = [_read(f"module/{name}") for name in _PARTS]
    parts += [f"const {name.upper()} = /* glsl */ `\n{code}`;\n" for name, code in shaders.items()]
    package.write("sporeling.js", "\n".join(parts))


def write_page(package: Package) -> None:
    for name in _PAGE:
        package.write(name, _read(f"page/{name}"))
    package.write_json("skies.json", {name: asdict(sky) for name, sky in SKIES.items()})
    package.write_json("package.json", {"private": True, "type": "module", "dependencies": {"three": THREE}})


def _read(path: str) -> str:
    return _HERE.joinpath(path).read_text("utf-8").replace("THREE_VERSION", THREE)


def _breeze() -> str:
    """The wind's two functions, which know nothing of the engine that their file is for."""
    source = files("plants.export").joinpath("shaders/wind.vert").read_text("utf-8")
    functions = re.findall(r"^vec\d (?:trunk|breeze)\(.*?^}\n", source, re.MULTILINE | re.DOTALL)
    return "\n".join(functions).replace("`", "'")
