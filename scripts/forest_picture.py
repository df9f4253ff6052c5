"""Draws the README's picture: `python -m scripts.forest_picture`."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageOps

import plants

TARGET = Path(__file__).resolve().parent.parent / "docs" / "pictures" / "clearing.jpg"
_STANCES = {"clearing": "0,-14,0"}


@cache
def _seen(template: str) -> Image.Image:
    with TemporaryDirectory() as folder:
        plants.generate_files(
            template, path := Path(folder, "eye.png"), view="eye", eye=_STANCES.get(template)
        )
        with Image.open(path) as image:
            return image.convert("RGB")


def eye_picture(template: str, size: tuple[int, int]) -> Image.Image:
    """What `--view eye` gives, cut to this shape."""
    return ImageOps.fit(_seen(template), size, Image.Resampling.LANCZOS)


def main() -> None:
    eye_picture("clearing", (1280, 720)).save(TARGET, quality=68, optimize=True)


if __name__ == "__main__":
    main()
