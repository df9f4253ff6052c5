"""The licences of everything in the program, taken from the packages that its files came from."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

_NOTICES = Path(__file__).with_name("notices")  # what the wheels leave out
_LICENCE = re.compile(r"licen[cs]e|copying|copyright|notice", re.IGNORECASE)
_CODE = (".py", ".pyc", ".pyi")


def gather(entries: Iterable[tuple[str, str | None, str]], folder: Path) -> None:
    """Fill `folder`, for PyInstaller's lists of what it froze."""
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(_NOTICES, folder)
    sources = {os.path.normcase(source): kind for _, source, kind in entries if source}
    listed = [f"Python {sys.version.split()[0]}"]
    _copy(_python_licence(), folder / "Python" / "LICENSE.txt")
    for package in metadata.distributions():
        files = package.files or []
        if owned := sources.keys() & {os.path.normcase(str(file.locate())) for file in files}:
            sources = {source: kind for source, kind in sources.items() if source not in owned}
            listed.append(f"{package.name} {package.version}")
            for file in files:
                # METADATA names the licence and the authors, even where a wheel has no other word of them.
                if file.name == "METADATA" or (_LICENCE.search(str(file)) and file.suffix not in _CODE):
                    _copy(Path(file.locate()), folder.joinpath(package.name, *file.parts[1:] or file.parts))
    libraries = [Path(source) for source, kind in sources.items() if kind == "BINARY"]
    for name, text in {*_from_debian(libraries), *_from_conda(libraries)}:
        listed.append(name)
        _copy(text, folder / name / text.name)
    (folder / "CONTENTS.txt").write_text("\n".join(sorted(set(listed), key=str.lower)) + "\n", "utf-8")


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def _python_licence() -> Path:
    for folder in (sys.base_prefix, sysconfig.get_path("stdlib")):
        for path in sorted(Path(folder).glob("LICENSE*.txt")):
            return path
    sys.exit(f"The Python in {sys.base_prefix} has no LICENSE.txt to ship. Build with another.")


def _from_debian(libraries: list[Path]) -> Iterator[tuple[str, Path]]:
    """The system's libraries, such as the ones that Python itself is linked to."""
    for library in libraries if shutil.which("dpkg-query") else ():
        asked = ["dpkg-query", "--search", f"*/{library.parent.name}/{library.name}"]
        name = subprocess.run(asked, capture_output=True, text=True, check=False).stdout.partition(":")[0]
        if name and (text := Path("/usr/share/doc", name, "copyright")).exists():
            yield name, text


def _from_conda(libraries: list[Path]) -> Iterator[tuple[str, Path]]:
    """A conda Python's libraries are packages of their own."""
    names = {library.name.lower() for library in libraries}
    for path in Path(sys.base_prefix, "conda-meta").glob("*.json"):
        record = json.loads(path.read_text("utf-8"))
        if record["name"] != "python" and names & {Path(file).name.lower() for file in record["files"]}:
            texts = Path(record.get("extracted_package_dir", path), "info", "licenses").rglob("*")
            yield from ((record["name"], text) for text in texts if text.is_file())
