# PyInstaller's recipe, which scripts/package.py runs. The library's own hook collects the library.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

here, scratch = Path(SPECPATH), Path(workpath)
sys.path.append(str(here.parents[1]))  # last, so that `plants` is the installed wheel

from plants.editor.frozen import EDITOR
from scripts.installing import icon, licences, pruning

found = Analysis(
    [str(here / "entry.py")],
    hiddenimports=collect_submodules("plants.editor"),
    datas=collect_data_files("plants.editor"),
    excludes=pruning.MODULES,
)
binaries, datas = pruning.pruned(found.binaries, found.datas)
licences.gather([*binaries, *datas, *found.pure, *found.scripts], scratch.parent / "licences")

modules, picture = PYZ(found.pure), str(icon.write(scratch.parent / "sporeling.ico"))
common = {"exclude_binaries": True, "upx": False, "icon": None if sys.platform == "linux" else picture}
console = EXE(modules, found.scripts, name="sporeling", **common)
editor = EXE(modules, found.scripts, name=EDITOR, console=False, **common)
COLLECT(console, editor, binaries, datas, name="sporeling")
if sys.platform == "darwin":
    BUNDLE(editor, binaries, datas, name="Sporeling.app", icon=picture)
