"""Plants keep their colour and their cover from afar."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from panda3d import core

import plants
from plants.encoding import panda_mesh
from plants.geometry.material import Material, RenderState, Texture

TEMPLATES = ("daisy", "fly-agaric", "fern", "shrub", "leaf-litter", "reeds")


@pytest.fixture(scope="module")
def from_afar(tmp_path_factory):
    folder = tmp_path_factory.mktemp("afar")
    for name in TEMPLATES:
        plants.generate_files(name, folder / f"{name}.bam", folder / f"{name}.glb")
    command = [sys.executable, Path(__file__).with_name("from_afar.py"), *folder.glob("*.bam")]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("kind", ["bam", "glb"])
@pytest.mark.parametrize("name", TEMPLATES)
def test_at_30_metres_mipmaps_keep_a_patchs_colour_and_cover(from_afar, name, kind):
    drift, cover = from_afar[name][kind]
    assert drift <= 12 and 0.85 < cover < 1.15


def test_needles_keep_their_cover_in_the_mips_of_a_bam():
    pixels = np.full((256, 256, 4), (40, 120, 30, 0), np.uint8)
    y, x = np.indices((256, 256))
    pixels[(x + y * y // 300) % 23 < 4, 3] = 255
    needles = Material(texture=Texture("needles", pixels), state=RenderState(True, "mask"))
    node = core.NodePath("card")
    node.set_texture(panda_mesh.texture(needles))
    texture = core.NodePath.decode_from_bam_stream(node.encode_to_bam_stream()).get_texture()
    for level in (3, 4, 5):
        texels = np.frombuffer(texture.get_ram_mipmap_image(level), np.uint8).reshape(-1, 4)
        assert (texels[:, 3] > 127).mean() == pytest.approx(4 / 23, rel=0.15)
        assert (texels[:, :3] == (30, 120, 40)).all()
