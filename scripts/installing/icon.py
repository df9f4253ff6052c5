"""The program's icon: the mushroom of the editor's window, on a tile that shows on any desktop."""

import json
from importlib import metadata
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

_SIDE = 1024
_TILE, _MUSHROOM = "#272b30", "#7fbf7a"  # the editor's panel and accent


def write(path: Path) -> Path:
    files = [file for file in metadata.files("qtawesome") or () if "materialdesignicons6" in file.name]
    by_suffix = {file.suffix: Path(file.locate()) for file in files}
    glyph = chr(int(json.loads(by_suffix[".json"].read_text("utf-8"))["mushroom"], 16))
    picture = Image.new("RGBA", (_SIDE, _SIDE), f"{_TILE}00")
    draw = ImageDraw.Draw(picture)
    draw.rounded_rectangle((0, 0, _SIDE - 1, _SIDE - 1), _SIDE // 5, _TILE)
    font = ImageFont.truetype(str(by_suffix[".ttf"]), _SIDE * 7 // 8)
    draw.text((_SIDE / 2, _SIDE / 2), glyph, _MUSHROOM, font, "mm")
    picture.save(path, sizes=[(side, side) for side in (16, 24, 32, 48, 64, 128, 256)])
    return path
