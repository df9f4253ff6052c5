"""Sets up a fresh clone for run.py and test.py. It needs only Python's own library."""

from __future__ import annotations  # so that an old Python gets as far as being told so

import configparser
import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON_IN_VENV = "Scripts/python.exe" if os.name == "nt" else "bin/python"
PYTHON = VENV / PYTHON_IN_VENV
OLDEST, NEWEST = (3, 11), (3, 14)  # as python_requires in setup.cfg

# A library or a program that is needed on Linux, and its package for apt-get, dnf and pacman.
_MANAGERS = {"apt-get": "install -y", "dnf": "install -y", "pacman": "-S --needed --noconfirm"}
_TO_RUN = {
    "libX11.so.6": ("libx11-6", "libX11", "libx11"),
    "libGL.so.1": ("libgl1", "mesa-libGL", "libglvnd"),
    "libEGL.so.1": ("libegl1", "mesa-libEGL", "libglvnd"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig", "fontconfig"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon", "libxkbcommon"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb", "libxcb"),
}
_TO_TEST = {
    "Xvfb": ("xvfb", "xorg-x11-server-Xvfb", "xorg-server-xvfb"),
    "xauth": ("xauth", "xorg-x11-xauth", "xorg-xauth"),
    "xdotool": ("xdotool", "xdotool", "xdotool"),
    "git": ("git", "git", "git"),
}


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def _quietly(*command: str | Path) -> bool:
    """Run a set-up step with its output on stderr, so that `--json` output stays clean."""
    return subprocess.run(command, stdout=sys.stderr, check=False).returncode == 0


def _is_present(name: str) -> bool:
    if ".so" not in name:
        return shutil.which(name) is not None
    try:
        ctypes.CDLL(name)
    except OSError:
        return False
    return True


def _system_libraries(testing: bool) -> None:
    wanted = {**_TO_RUN, **(_TO_TEST if testing else {})}
    missing = [name for name in wanted if not _is_present(name)]
    if not missing:
        return
    manager = next((name for name in _MANAGERS if shutil.which(name)), None)
    if manager is None:
        _say(f"Install these with your system's package manager: {' '.join(missing)}")
        return
    packages = sorted({wanted[name][list(_MANAGERS).index(manager)] for name in missing})
    install = [manager, *_MANAGERS[manager].split(), *packages]
    prefix = [] if os.geteuid() == 0 else ["sudo", "-n"]
    may = not prefix or (
        shutil.which("sudo")
        and subprocess.run([*prefix, "true"], capture_output=True, check=False).returncode == 0
    )
    if may:
        _say(f"Installing system packages: {' '.join(packages)}")
        if manager == "apt-get":
            prefix = [*prefix, "env", "DEBIAN_FRONTEND=noninteractive"]
            _quietly(*prefix, "apt-get", "update", "-qq")
        if _quietly(*prefix, *install):
            return
    _say(f"Some system packages are missing. This installs them:\n  sudo {' '.join(install)}")


def install_packages(python: Path, *sporeling: str | Path) -> None:
    """Sporeling, by these arguments to pip, and its `all` extra, less any library that cannot be had here."""
    pip = (python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check")
    if not _quietly(*pip, *sporeling):
        sys.exit("Could not install Sporeling's packages. The messages above say why.")
    config = configparser.ConfigParser(interpolation=None)
    config.read(ROOT / "setup.cfg", "utf-8")
    optional = config["options.extras_require"]["all"].strip().splitlines()
    wheels = (*pip, "--only-binary", ":all:")
    for requirement in () if _quietly(*wheels, *optional) else optional:
        if not _quietly(*wheels, requirement):
            _say(
                f"Left out {requirement}, which has no build for this system. A file that needs it will say so."
            )


def check_python() -> None:
    """Stop at once on a Python that the libraries have no wheels for, where pip would fail minutes later."""
    oldest, newest, this = (".".join(map(str, v)) for v in (OLDEST, NEWEST, sys.version_info[:2]))
    if not OLDEST <= sys.version_info[:2] <= NEWEST:
        cause = " Panda3D has no build for it." if sys.version_info[:2] > NEWEST else ""
        command = f"py -{newest}" if os.name == "nt" else f"python{newest}"
        sys.exit(
            f"Sporeling needs Python {oldest} to {newest}, and this is {this}.{cause} "
            f"Install Python {newest}, and run this script with `{command}`."
        )
    if sysconfig.get_platform() in ("win32", "win-arm64"):
        sys.exit(
            "On Windows, Sporeling needs the 64-bit Python for x64 processors, as Qt or Panda3D has no build "
            "for this one. Install that, and run this script with it."
        )


def check_system(testing: bool) -> None:
    check_python()
    if sys.platform == "linux":
        _system_libraries(testing)


def make_venv(folder: Path) -> None:
    if not _quietly(sys.executable, "-m", "venv", folder):
        sys.exit(f"Could not make {folder}. On Debian and Ubuntu: sudo apt-get install -y python3-venv")


def prepare(testing: bool) -> Path:
    """The Python of a virtual environment that has Sporeling, made or brought up to date first."""
    check_system(testing)
    marker = VENV / "sporeling-installed"
    state = hashlib.sha256((ROOT / "setup.cfg").read_bytes() + os.fsencode(ROOT)).hexdigest()
    done = marker.read_text().split() if marker.exists() and PYTHON.exists() else []
    if state in done and (not testing or "dev" in done):
        return PYTHON
    _say("Setting up .venv. This takes a minute or two, once.")
    if not done:
        make_venv(VENV)
    install_packages(PYTHON, "--editable", f"{ROOT}[dev]" if testing else ROOT)
    marker.write_text(f"{state} {'dev' * testing}")
    return PYTHON


def hand_over(python: Path, *arguments: str | Path) -> None:
    """Become that Python, so that signals and the exit status are its own."""
    command = [str(part) for part in (python, *arguments)]
    if os.name == "nt":  # where exec returns at once
        sys.exit(subprocess.call(command))
    os.execv(python, command)
