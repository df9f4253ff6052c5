"""The Windows installer, which NSIS makes from `installer.nsi` and a list of the program's files."""

import os
import shutil
import subprocess
import sys
from pathlib import Path, PureWindowsPath


def find_makensis() -> str:
    usual = [str(Path(os.environ.get(name, ""), "NSIS")) for name in ("ProgramFiles(x86)", "ProgramFiles")]
    found = shutil.which("makensis") or shutil.which("makensis", path=os.pathsep.join(usual))
    return found or sys.exit(
        "The installer needs NSIS, and makensis was not found. Install it with `winget install NSIS.NSIS`, "
        "or pass --folder-only."
    )


def removals(program: Path) -> str:
    """NSIS lines that remove just what was installed. A folder that holds anything else stays."""
    lines = []
    for path in sorted(program.rglob("*"), reverse=True):  # a folder's contents come before it
        inside = str(PureWindowsPath(path.relative_to(program))).replace("$", "$$")
        lines.append(f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{inside}"\n')
    return "".join(lines)


def build(program: Path, version: str, scratch: Path, output: Path) -> None:
    (scratch / "removals.nsh").write_text(removals(program), "utf-8-sig")
    size = sum(path.stat().st_size for path in program.rglob("*") if path.is_file())
    values = {
        "PROGRAM": program,
        "VERSION": version,
        "SCRATCH": scratch,
        "OUTPUT": output,
        "KB": size // 1024,
    }
    defines = [f"-D{name}={value}" for name, value in values.items()]
    if subprocess.call([find_makensis(), "-V2", "-WX", *defines, Path(__file__).with_suffix(".nsi")]):
        sys.exit("Could not make the installer. The messages above say why.")
