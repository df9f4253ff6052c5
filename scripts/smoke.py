"""Tries a built program as a user would: `python scripts/smoke.py dist/sporeling/sporeling`.

It needs only Python's own library, and names files relatively. So the program may be behind another command,
as in `python scripts/smoke.py wine dist/sporeling/sporeling.exe`.
"""

import argparse
import json
import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

FIXTURES = Path(__file__).resolve().parent.parent / "tests" / "fixtures"
SMALL = ("bonnet", "--set=Seed.count=3", "--set=Seed.variants=2", "--texture-size=128")
LEVEL = ("level.plant", "--add-layer=stone", "--texture-size=128", "--lods=1", "--ground-maps=64")
SECONDS = 600  # after which the program is taken to have hung


class FailedError(Exception):
    pass


def expect(fact: object, otherwise: str) -> None:
    if not fact:
        raise FailedError(otherwise)


class Program:
    def __init__(self, command: list[str], folder: Path) -> None:
        self.command, self.folder = command, folder
        self.environment = {**os.environ, "SPORELING_HOME": "home"}

    def run(self, *arguments: str, status: int = 0, **environment: str) -> str:
        """Its output, or its message if it should fail."""
        done = subprocess.run(
            [*self.command, *arguments],
            cwd=self.folder,
            env=self.environment | environment,
            input=b"",
            capture_output=True,
            timeout=SECONDS,
        )
        said = done.stderr.decode(errors="replace")
        expect(done.returncode == status and "Traceback" not in said, f"{' '.join(arguments)}\n{said}")
        return said if status else done.stdout.decode()

    def generate(self, *arguments: str, **environment: str) -> Any:
        result = json.loads(self.run("generate", *arguments, "--json", status=0, **environment))
        paths = [self.folder / name.replace("\\", "/") for name in result["files"]]
        expect(paths and all(path.is_file() for path in paths), f"{arguments} did not write its files")
        return result

    def choices(self, *arguments: str) -> list[str]:
        """What it offers when it refuses these, so that a new format or engine is tried without a list here."""
        said = self.run("generate", "bonnet", *arguments, status=1)
        found = re.findall(r"\w+", said.partition("Choose")[2].partition(":")[2].splitlines()[0])
        expect(found, f"no choices in: {said}")
        return found

    def fixture(self, path: str) -> str:
        return Path(shutil.copy(FIXTURES / path, self.folder)).name


def formats(program: Program) -> None:
    """Every format is written, and each model that it can read comes back whole."""
    outputs = [f"formats/a.{suffix}" for suffix in program.choices("-o", "a.unknown")]
    result = program.generate(*SMALL, "--layout=merged", *(f"--output={name}" for name in outputs))
    expect(all((program.folder / name).stat().st_size for name in outputs), "a file is empty")
    for suffix in ("bam", "egg", "glb", "obj"):
        read = json.loads(program.run("inspect", f"formats/a.{suffix}", "--json"))
        expect(read["triangles"] == result["triangles"], f"the .{suffix} has {read['triangles']} triangles")


def models(program: Program) -> None:
    """Those that need an optional library."""
    stem = json.loads(program.run("inspect", program.fixture("blender/stem.fbx"), "--json"))
    expect(stem["levels"] == [48, 32, 16], f"the .fbx has levels of {stem['levels']}")
    names = [program.fixture(f"compressed/leaf{kind}.glb") for kind in ("", "_draco", "_meshopt")]
    counts = {json.loads(program.run("inspect", name, "--json"))["triangles"] for name in names}
    expect(len(counts) == 1, f"the compressed leaves have {counts} triangles")


def heightmaps(program: Program) -> None:
    for name in ("hills_lzw.tif", "hills.exr"):
        ground = (f"--ground={program.fixture(f'inputs/{name}')}", "--ground-size=4")
        expect(program.generate(*SMALL, *ground, "-o", "hills.csv")["placed"] == 3, f"no plants on {name}")


def last_levels(program: Program) -> None:
    for name in ("cards", "impostors"):
        levels = program.generate(*SMALL, "--lods=2", f"--{name}", "-o", f"{name}.glb")["levels"]
        expect(levels[-1]["name"] == name and levels[-1]["overlap"] > 0.3, f"{name} are blank: {levels}")


def opengl(program: Program) -> None:
    """Without its OpenGL plug-in, the program would quietly draw with the plain rasteriser."""
    program.generate(*SMALL, "-o", "best.png")
    program.generate(*SMALL, "-o", "plain.png", SPORELING_RENDERER="p3tinydisplay")
    best, plain = ((program.folder / f"{name}.png").read_bytes() for name in ("best", "plain"))
    expect(min(struct.unpack(">II", plain[16:24])) > 100 and best != plain, "it drew without OpenGL")


def batch(program: Program) -> None:
    """Its workers are processes, and each starts another to read the model."""
    model = program.fixture("blender/stem.fbx")
    program.run("batch", model, "--seeds=1-3", "--workers=2", "--texture-size=128", "-o", "rolls")
    rolls = {path.read_bytes() for path in (program.folder / "rolls").glob("*.glb")}
    expect(len(rolls) == 3, f"{len(rolls)} different rolls")


def packages(program: Program) -> None:
    nodes = [{"name": "Level", "kind": "Level", "settings": {"size": 12}}]
    level = {"format": "sporeling-project", "version": 2, "output": "Level", "nodes": nodes}
    (program.folder / LEVEL[0]).write_text(json.dumps(level))
    faults = []
    for engine in program.choices("--layout=package", "-o", "package"):
        try:
            program.generate(*SMALL, f"--preset={engine}", "--layout=package", "-o", f"patch-{engine}")
            program.generate(*LEVEL, f"--preset={engine}", "-o", f"level-{engine}")
        except FailedError as error:
            faults.append(str(error))
    expect(not faults, "\n".join(faults))


def editor(program: Program) -> None:
    """Its gallery draws a picture of one's own template, and this one has a model to read first."""
    program.generate(program.fixture("blender/stem.fbx"), "-o", "home/templates/stem.plant")
    *before, console = program.command
    command = [*before, re.sub(r"sporeling(?=(\.exe)?$)", "sporeling-editor", console)]
    has_screen = sys.platform != "linux" or os.environ.get("DISPLAY")
    environment = program.environment | ({} if has_screen else {"QT_QPA_PLATFORM": "offscreen"})
    pictures, deadline = program.folder / "home" / "editor" / "thumbnails", time.monotonic() + SECONDS
    with subprocess.Popen(command, cwd=program.folder, env=environment, stdin=subprocess.DEVNULL) as process:
        try:
            while not any(pictures.glob("*.jpg")):
                expect(process.poll() is None, f"it ended with status {process.returncode}")
                expect(time.monotonic() < deadline, "it drew nothing")
                time.sleep(0.2)
        finally:
            process.kill()


CHECKS: dict[str, Callable[[Program], None]] = {
    check.__name__: check
    for check in (formats, models, heightmaps, last_levels, opengl, batch, packages, editor)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=CHECKS, help="may be repeated")
    parser.add_argument("--skip", action="append", choices=CHECKS, default=[], help="may be repeated")
    parser.add_argument("command", nargs="+", help="the program, after whatever runs it")
    options = parser.parse_args()
    command = [str(Path(word).absolute()) if Path(word).is_file() else word for word in options.command]
    failed = []
    with tempfile.TemporaryDirectory(prefix="sporeling é ", ignore_cleanup_errors=True) as folder:
        for name in (name for name in options.only or CHECKS if name not in options.skip):
            try:
                CHECKS[name](Program(command, Path(folder)))
            except (FailedError, OSError, subprocess.TimeoutExpired) as error:
                failed.append(name)
                print(f"FAILED {name}: {error}", flush=True)
            else:
                print(f"ok     {name}", flush=True)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
