"""Draws models from 30 m at 540p in a plain Panda3D game, and prints how far mipmaps move their colour and cover.

It is run as a program, with .bam files. A .glb beside one lends its images, whose mips the driver then makes.
"""

import json
import sys
from io import BytesIO
from pathlib import Path

import numpy as np
from direct.showbase.ShowBase import ShowBase
from panda3d import core
from PIL import Image

SIDE, DISTANCE, PIXELS_A_RADIAN = 192, 30, 270 / np.tan(np.radians(20))


def glb_images(path):
    """Each material's colour image, by the material's name."""
    data = path.read_bytes()
    length = int.from_bytes(data[12:16], "little")
    gltf, binary = json.loads(data[20 : 20 + length]), data[28 + length :]
    images = {}
    for material in gltf["materials"]:
        texture = gltf["textures"][material["pbrMetallicRoughness"]["baseColorTexture"]["index"]]
        view = gltf["bufferViews"][gltf["images"][texture["source"]]["bufferView"]]
        start = view.get("byteOffset", 0)
        images[material["name"].removeprefix(f"{path.stem}_")] = Image.open(
            BytesIO(binary[start : start + view["byteLength"]])
        )
    return images


def plain_texture(image, minfilter):
    texture = core.Texture()
    texture.setup_2d_texture(*image.size, core.Texture.T_unsigned_byte, core.Texture.F_rgba)
    texture.set_ram_image_as(np.asarray(image.convert("RGBA"))[::-1].tobytes(), "RGBA")
    texture.wrap_u = texture.wrap_v = core.SamplerState.WM_clamp
    texture.minfilter = minfilter
    return texture


def look(game):
    """The mean colour of what is drawn, and how many pixels that is, from eye height and from a hill."""
    shown = []
    for turn, height in ((0, 1.7), (1.3, 1.7), (2.9, 1.7), (0.6, 12), (2.2, 12), (4, 12)):
        reach = np.sqrt(DISTANCE**2 - height**2)
        game.camera.set_pos(reach * np.cos(turn), reach * np.sin(turn), height)
        game.camera.look_at(0, 0, 0)
        game.graphicsEngine.render_frame()
        pixels = np.frombuffer(game.win.get_screenshot().get_ram_image_as("RGB"), np.uint8).reshape(-1, 3)
        shown.append(pixels[(pixels != (255, 0, 255)).any(axis=1)])
    return np.concatenate(shown).mean(axis=0), sum(map(len, shown))


def measure(game, path):
    model = game.loader.load_model(core.Filename.from_os_specific(str(path)), noCache=True)
    model.reparent_to(game.render)
    seen, images = {"bam": look(game)}, glb_images(path.with_suffix(".glb"))
    textures = {name: texture for name in images if (texture := model.find_texture(name))}
    assert textures
    for kind, minfilter in (
        ("glb", core.SamplerState.FT_linear_mipmap_linear),
        ("true", core.SamplerState.FT_linear),
    ):
        for name in textures:
            model.replace_texture(textures[name], new := plain_texture(images[name], minfilter))
            textures[name] = new
        seen[kind] = look(game)
    model.remove_node()
    colour, cover = seen.pop("true")
    return {
        kind: (round(np.abs(own - colour).max(), 1), round(count / cover, 2))
        for kind, (own, count) in seen.items()
    }


if __name__ == "__main__":
    display = "p3headlessgl" if sys.platform == "linux" else "pandagl"
    core.load_prc_file_data("", f"load-display {display}\nwin-size {SIDE} {SIDE}\naudio-library-name null")
    game = ShowBase(windowType="offscreen")
    game.set_background_color(1, 0, 1)
    game.camLens.set_fov(np.degrees(2 * np.arctan(SIDE / 2 / PIXELS_A_RADIAN)))
    print(json.dumps({Path(name).stem: measure(game, Path(name)) for name in sys.argv[1:]}))
