"""Freezes the library whole, with its kits and templates, Panda3D's plug-ins and the optional formats."""

from pathlib import Path
from typing import Any

from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, collect_submodules, is_package

from plants.freezing import contents

# As plain files, they can be listed even by the run-time hook, which may run before PyInstaller's own.
module_collection_mode = {"plants": "py", "plants.editor": "pyz"}
excludedimports = ["bpy", "mathutils"]  # the script that imports them is only copied out, for Blender to run


def hook(api: Any) -> None:
    api.add_imports(*contents.modules())
    api.add_datas([*contents.files(), *contents.bytecode(Path(CONF["workpath"]))])
    api.add_binaries(list(contents.panda_libraries()))
    api.add_datas(collect_data_files("panda3d", includes=["etc/*", "models/**/*"]))
    left_out = tuple(f"{name}." for name in api.analysis.excludes)

    def is_wanted(module: str) -> bool:
        return "__main__" not in module and not f"{module}.".startswith(left_out)

    for name in filter(is_wanted, contents.installed(contents.OPTIONAL)):
        api.add_imports(*collect_submodules(name, is_wanted))
        if is_package(name):
            api.add_datas(collect_data_files(name, excludes=["**/*.pyi"]))
            api.add_binaries(collect_dynamic_libs(name))
