"""Builds the program for people with no Python, for this system: `python scripts/package.py`.

It makes dist/sporeling/, and beside it an installer on Windows or an archive elsewhere.
"""

from __future__ import annotations

import argparse
import os
import platform
import runpy
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parent.parent)

from scripts import environment
from scripts.environment import ROOT
from scripts.installing import installer

SCRATCH, DIST = ROOT / "build" / "package", ROOT / "dist"
PROGRAM = DIST / "sporeling"


def install_wheel() -> Path:
    """The Python of an environment that holds only what is to be shipped, and PyInstaller."""
    python = SCRATCH / "venv" / environment.PYTHON_IN_VENV
    if not python.exists():
        environment.make_venv(SCRATCH / "venv")
    shutil.rmtree(ROOT / "build" / "lib", ignore_errors=True)  # setuptools would ship files since deleted
    environment.install_packages(python, f"{ROOT}[package]")
    return python


def freeze(python: Path) -> None:
    spec = ROOT / "scripts" / "installing" / "sporeling.spec"
    flags = ("--noconfirm", "--clean", "--log-level=WARN", f"--distpath={DIST}", f"--workpath={SCRATCH}")
    if subprocess.call([python, "-m", "PyInstaller", *flags, spec], cwd=SCRATCH):
        sys.exit("Could not freeze the program. The messages above say why.")
    shutil.copytree(SCRATCH / "licences", PROGRAM / "licences")
    shutil.copytree(ROOT / "docs", PROGRAM / "docs")
    for name in ("README.md", "LICENSE"):
        shutil.copy(ROOT / name, PROGRAM)


def wrap() -> Path:
    """The one file to hand on."""
    version = runpy.run_path(str(ROOT / "plants" / "base" / "version.py"))["VERSION"]
    if os.name == "nt":
        output = DIST / f"sporeling-{version}-setup.exe"
        installer.build(PROGRAM, version, SCRATCH, output)
        return output
    system = "macos" if sys.platform == "darwin" else sys.platform
    output = DIST / f"sporeling-{version}-{system}-{platform.machine()}.tar.gz"
    with tarfile.open(output, "w:gz", compresslevel=6) as archive:  # a zip would lose links and permissions
        for folder in (PROGRAM, *DIST.glob("Sporeling.app")):
            archive.add(folder, folder.name)
    return output


def report(path: Path) -> None:
    size = sum(file.lstat().st_size for file in (path, *path.rglob("*")) if file.is_file())
    print(f"Made {path} ({size / 1e6:.0f} MB)", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder-only", action="store_true", help="make no installer or archive")
    folder_only = parser.parse_args().folder_only
    environment.check_system(testing=False)
    if os.name == "nt" and not folder_only:
        installer.find_makensis()  # now, and not after minutes of work
    os.environ.pop("PYTHONPATH", None)  # it could put the checkout in the wheel's place
    print("Building the program. This takes a few minutes.", flush=True)
    freeze(install_wheel())
    report(PROGRAM)
    if not folder_only:
        report(wrap())


if __name__ == "__main__":
    main()
