import json

import numpy as np
import pytest
from click.testing import CliRunner

import plants
from plants.cli import program
from tests.export.read_back import Gltf, drawn
from tests.looks.cards import INPUTS, egg_card, fbx_card, gltf_card, imported, obj_card, stripes
from tests.readers.samples import written

WINDMASK = INPUTS / "windmask.fbx"


def shown(project, folder):
    """The mean colour as an engine multiplies it, and what was said about vertex colours."""
    warnings = plants.generate_files(project, folder / "out.glb").warnings
    texel = (drawn(folder / "out.glb").texels.mean(axis=(0, 1)) / 255) ** 2.2
    colour = texel * Gltf(folder / "out.glb").attribute("COLOR_0").mean(axis=0)
    return colour, [text for text in warnings if "vertex colours" in text]


def test_wind_data_does_not_tint_a_leaf_unless_asked_to(tmp_path):
    (red, green, _), said = shown(imported(WINDMASK), tmp_path)
    assert green > 5 * red and len(said) == 1 and "tint" in said[0]
    (red, green, _), said = shown(imported(WINDMASK, vertex_colours="tint"), tmp_path)
    assert red > green and not said
    (red, green, _), said = shown(imported(WINDMASK, vertex_colours="ignore"), tmp_path)
    assert green > 5 * red and not said


def red_gltf(folder):
    card = gltf_card(stripes(255))
    card.attribute("COLOR_0", [[1, 0, 0]] * 4)
    return written(folder / "card.glb", card.binary())


RED = "<RGBA> { 1 0 0 1 }"
LIT = "<Material> m { <Scalar> diffr { 1 } <Scalar> diffg { 1 } <Scalar> diffb { 1 } }"
CARDS = {
    "gltf": (red_gltf, True),
    "obj, textured": (lambda folder: obj_card(folder, "map_Kd leaf.png", "1 0 0"), False),
    "obj, green": (lambda folder: obj_card(folder, "Kd 0.1 0.6 0.1", "1 0 0"), False),
    "obj, grey": (lambda folder: obj_card(folder, "Kd 0.8 0.8 0.8", "1 0 0"), True),
    "fbx, textured": (lambda folder: fbx_card(folder, texture=""), False),
    "fbx, grey": (lambda folder: fbx_card(folder, 'P: "DiffuseColor", "Color", "", "A",0.5,0.5,0.5'), True),
    "egg": (lambda folder: uneven(egg_card(folder, vertex=RED)), True),
    "egg, lit": (lambda folder: uneven(egg_card(folder, "", "<MRef> { m }", RED, LIT)), False),
}


def uneven(egg):
    """Panda3D would make one flat colour of vertex colours that are all the same."""
    return written(egg, egg.read_text().replace(RED, "<RGBA> { 0.9 0 0 1 }", 1))


@pytest.mark.parametrize("name", CARDS)
def test_each_format_has_its_rule_and_the_switch_overrules_it(tmp_path, name):
    written(tmp_path / "leaf.png", stripes(255))
    make, tinted = CARDS[name]
    path = make(tmp_path)
    for choice, expected in (("auto", tinted), ("ignore" if tinted else "tint", not tinted)):
        (_, green, _), said = shown(imported(path, vertex_colours=choice), tmp_path)
        assert (green == 0, len(said)) == (expected, choice == "auto" and not tinted)


def test_only_the_faces_of_a_coloured_material_lose_their_tint(tmp_path):
    path = obj_card(tmp_path, "Kd 0.1 0.6 0.1\nnewmtl bare\nKd 1 1 1", "1 0 0")
    written(path, path.read_text() + "v 2 0 0 1 0 0\nusemtl bare\nf 2/1 5/1 3/1\n")
    shown(imported(path), tmp_path)
    file = Gltf(tmp_path / "out.glb")
    greens, xs = file.attribute("COLOR_0")[:, 1], file.attribute("POSITION")[:, 0]
    assert set(greens[xs == 0]) == {1} and set(greens[xs == 2]) == {0} and set(greens[xs == 1]) == {0, 1}


def test_kit_add_has_the_switch_and_remembers_it(tmp_path):
    def add(*flags):
        words = ["kit", "add", str(WINDMASK), "--kit", str(tmp_path / "kit"), "--part", "leaf", *flags]
        result = CliRunner().invoke(program, words)
        assert result.exit_code == 0
        project = plants.Project().with_kit(tmp_path / "kit").add("Part", "Leaf", kit="kit", part="leaf")
        (red, green, _), said = shown(project, tmp_path)
        assert not said
        return red > green, result.output.count("vertex colours were left out")

    assert [add(), add("--vertex-colors", "tint"), add(), add("--vertex-colours", "ignore")] == [
        (False, 1), (True, 0), (True, 0), (False, 0),
    ]  # fmt: skip
    with pytest.raises(plants.SporelingError, match="vertex colours 'yes'"):
        plants.add_to_kit(WINDMASK, tmp_path / "kit", "leaf", vertex_colours="yes")


def test_a_release_1_project_that_shapes_by_vertex_colours_keeps_them(tmp_path):
    obj_card(tmp_path, "Kd 0.1 0.6 0.1", "1 0 0")
    push = {"name": "position", "type": "vector", "vector": ["@x", "@y", "@z + 2 * @colour.x - @colour.y"]}
    nodes = [
        {"name": "Push", "kind": "Add Attribute", "inputs": {"geometry": ["Model"]}, "settings": push},
        {"name": "Model", "kind": "Import Model", "settings": {"file": "card.obj"}},
    ]
    saved = {"format": "sporeling-project", "version": 1, "output": "Push", "nodes": nodes}
    plants.generate_files(plants.load(written(tmp_path / "a.plant", json.dumps(saved))), tmp_path / "a.glb")
    assert np.allclose(drawn(tmp_path / "a.glb").bounds[:, 2], (2, 3))
