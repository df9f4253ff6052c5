"""PyInstaller's hooks for whatever imports `plants`. It finds this folder by the `pyinstaller40` entry point."""

from pathlib import Path


def hook_folders() -> list[str]:
    return [str(Path(__file__).parent)]
