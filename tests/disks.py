"""Disks that misbehave, and other processes that write to them."""

import errno
import os
import subprocess
import sys
import unicodedata
from pathlib import Path

ROOT = Path(__file__).parent.parent


def tree(folder):
    """Everything under a folder, hidden or not: each file's bytes, and None for each folder."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
    }


def hold_open(monkeypatch, name):
    """As on Windows while another program has the file open: it can be neither replaced nor removed."""

    def refusing(real):
        def call(*paths, **keywords):
            if any(Path(path).name == name and os.path.lexists(path) for path in paths):
                raise PermissionError(errno.EACCES, "Access is denied")
            return real(*paths, **keywords)

        return call

    for function in ("replace", "rename", "unlink"):
        monkeypatch.setattr(os, function, refusing(getattr(os, function)))


def ignore_case(monkeypatch):
    """As on macOS: any case or form of accent finds a file, and `realpath` leaves the spelling as it is."""
    stat, lstat, replace = os.stat, os.lstat, os.replace

    def folded(name):
        return unicodedata.normalize("NFD", name).lower()

    def stored(path):
        if not isinstance(path, str | Path):
            return path
        try:
            lstat(path)
        except FileNotFoundError:
            path = Path(path).absolute()
            folder = Path(stored(path.parent))
            names = (name for name in os.listdir(folder) if folded(name) == folded(path.name))  # noqa: PTH208
            return folder / next(names, path.name)
        return path

    monkeypatch.setattr(os, "stat", lambda path, **keywords: stat(stored(path), **keywords))
    monkeypatch.setattr(os, "lstat", lambda path, **keywords: lstat(stored(path), **keywords))
    monkeypatch.setattr(os, "replace", lambda old, new: replace(stored(old), stored(new)))


def started(code, *arguments):
    """Another Python, which has `plants`, `Path` and `arguments`, and whose `wait()` stops it until told to go."""
    start = (
        "import os, sys, time, plants\nfrom pathlib import Path\narguments = sys.argv[1:]\n"
        "def wait(*_): print(flush=True); sys.stdin.readline()\n"
    )
    command = [sys.executable, "-c", start + code, *map(str, arguments)]
    process = subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert process.stdout.readline(), "it ended before it reached wait()"
    return process


def finish(*processes):
    """Let them all go on at the same moment."""
    for process in processes:
        process.stdin.close()
    for process in processes:
        with process:
            assert process.wait() == 0


def kill(process):
    with process:
        process.kill()
