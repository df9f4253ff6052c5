"""One upright square metre in each format, and its look read back from an export by other code than ours."""

import io
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from panda3d import core
from PIL import Image

import plants
from tests.export import read_back
from tests.readers.samples import Gltf, png, written

INPUTS = Path(__file__).parents[1] / "fixtures" / "inputs"
FORMATS = (".glb", ".bam", ".egg", ".obj")
GREEN = (60, 180, 40)
_CORNERS = [(0, 0), (1, 0), (1, 1), (0, 1)]


def stripes(*alphas, width=16):
    """A green image with an upright stripe of each alpha."""
    return png(*[[(*GREEN, alpha) for alpha in alphas for _ in range(width)]] * 16)


def gltf_card(image=None, factor=None, sampler=None, **material):
    file = Gltf([(x, y, 0) for x, y in _CORNERS]).textured(image or stripes(255), **material)
    file.attribute("TEXCOORD_0", [(x, 1 - y) for x, y in _CORNERS])
    file.primitive["indices"] = file.accessor([0, 1, 2, 0, 2, 3], "uint16")
    file.surface = file.root["materials"][0]["pbrMetallicRoughness"]
    if image is None:
        del file.surface["baseColorTexture"]
    if factor:
        file.surface["baseColorFactor"] = factor
    if sampler:
        file.root["samplers"], file.root["textures"][0]["sampler"] = [sampler], 0
    return file


def obj_card(folder, lines, colour=""):
    written(folder / "card.mtl", f"newmtl leaf\n{lines}\n")
    points = "".join(f"v {x} {y} 0 {colour}\nvt {x} {y}\n" for x, y in _CORNERS)
    return written(folder / "card.obj", f"mtllib card.mtl\n{points}usemtl leaf\nf 1/1 2/2 3/3 4/4\n")


def egg_card(folder, texture="", polygon="", vertex="", head=""):
    points = "".join(
        f"<Vertex> {n} {{ {x} 0 {y} <UV> {{ {x} {y} }} <UV> far {{ {x + 5} {y} }} {vertex} }}\n"
        for n, (x, y) in enumerate(_CORNERS)
    )
    return written(
        folder / "card.egg",
        f'<CoordinateSystem> {{ Z-up }}\n{head}\n<Texture> t {{ "leaf.png" {texture} }}\n'
        f"<Group> card {{ <VertexPool> p {{ {points} }}\n"
        f"<Polygon> {{ <TRef> {{ t }} {polygon} <VertexRef> {{ 0 1 2 3 <Ref> {{ p }} }} }} }}\n",
    )


def fbx_card(folder, material="", texture=None):
    """As Maya writes one, with a second UV set named `far` and red vertex colours."""

    def layer(kind, number, name, values):
        count, word = len(values.split(",")), {"UV": "UV", "Color": "Colors"}[kind]
        return (
            f'LayerElement{kind}: {number} {{\nName: "{name}"\nMappingInformationType: "ByPolygonVertex"\n'
            f'ReferenceInformationType: "Direct"\n{word}: *{count} {{\na: {values}\n}}\n}}\n'
        )

    layers = layer("UV", 0, "map1", "0,0,1,0,1,1,0,1") + layer("UV", 1, "far", "5,0,6,0,6,1,5,1")
    layers += layer("Color", 0, "paint", ",".join(["1,0,0,1"] * 4))
    image = f'Texture: 4, "Texture::t", "" {{\nRelativeFilename: "leaf.png"\nProperties70: {{\n{texture}\n}}\n}}\n'
    link = 'C: "OP",4,3, "DiffuseColor"\n'
    return written(
        folder / "card.fbx",
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\nObjects: {\n"
        'Geometry: 1, "Geometry::", "Mesh" {\nVertices: *12 {\na: 0,0,0,100,0,0,100,100,0,0,100,0\n}\n'
        f"PolygonVertexIndex: *4 {{\na: 0,1,2,-4\n}}\n{layers}}}\n"
        'Model: 2, "Model::card", "Mesh" {\n}\n'
        f'Material: 3, "Material::leaf", "" {{\nShadingModel: "lambert"\nProperties70: {{\n{material}\n}}\n}}\n'
        f'{image * (texture is not None)}}}\nConnections: {{\nC: "OO",2,0\nC: "OO",1,2\nC: "OO",3,2\n'
        f"{link * (texture is not None)}}}\n",
    )


def imported(path, **settings):
    return plants.Project().add("Import Model", "Model", file=path, **settings)


@dataclass
class Look:
    pixels: np.ndarray  # (height, width, 4), top row first
    mode: str
    wraps: tuple
    nearest: bool
    uvs: np.ndarray  # (corners, 2)
    positions: np.ndarray  # (corners, 3)
    warnings: list
    cutoff: float = 0.5

    @property
    def cover(self):
        """The share of the texture that shows, with what is seen through counted by its alpha."""
        alpha = self.pixels[..., 3] / 255
        return {"opaque": 1.0, "mask": (alpha >= self.cutoff).mean(), "blend": alpha.mean()}[self.mode]

    def uv_at(self, x, z):
        return self.uvs[np.linalg.norm(self.positions - (x, 0, z), axis=1).argmin()]


def exported(project, path):
    warnings = plants.generate_files(project, path).warnings
    drawn = read_back.drawn(path)
    read = {".glb": _glb_look, ".obj": _obj_look}.get(path.suffix, _panda_look)
    return Look(
        **read(path),
        uvs=drawn.uvs.reshape(-1, 2),
        positions=drawn.positions.reshape(-1, 3),
        warnings=warnings,
    )


def _pixels(file):
    return np.asarray(Image.open(file).convert("RGBA"))


def _glb_look(path):
    file = read_back.Gltf(path)
    material, sampler = file.json["materials"][-1], file.json["samplers"][-1]
    texture = file.json["textures"][material["pbrMetallicRoughness"]["baseColorTexture"]["index"]]
    view = file.json["bufferViews"][file.json["images"][texture["source"]]["bufferView"]]
    names = {10497: "repeat", 33071: "clamp", 33648: "mirror"}
    return {
        "pixels": _pixels(io.BytesIO(file._binary[view["byteOffset"] :][: view["byteLength"]])),
        "mode": material.get("alphaMode", "OPAQUE").lower(),
        "cutoff": material.get("alphaCutoff", 0.5),
        "wraps": tuple(names[sampler.get(axis, 10497)] for axis in ("wrapS", "wrapT")),
        "nearest": sampler["magFilter"] == 9728,
    }


def _obj_look(path):
    text = path.with_suffix(".mtl").read_text()
    clamp, name = re.search(r"map_Kd (-clamp on )?(.+)", text).groups()
    wraps = ("clamp" if clamp else "repeat",) * 2
    mode = "opaque" if "map_d" not in text else "mask"
    return {"pixels": _pixels(path.with_name(name)), "mode": mode, "wraps": wraps, "nearest": False}


def _panda_look(path):
    _, state, _ = next(read_back.geoms(read_back.load_panda(path)))
    texture, clear = (
        state.get_attrib(core.TextureAttrib).get_texture(),
        state.get_attrib(core.TransparencyAttrib),
    )
    pixels = np.frombuffer(texture.get_ram_image_as("RGBA"), np.uint8).reshape(
        texture.y_size, texture.x_size, 4
    )
    modes = {core.TransparencyAttrib.M_none: "opaque", core.TransparencyAttrib.M_binary: "mask"}
    return {
        "pixels": pixels[::-1].copy(),
        "mode": modes.get(clear.mode, "blend") if clear else "opaque",
        "wraps": tuple(map(core.SamplerState.format_wrap_mode, (texture.wrap_u, texture.wrap_v))),
        "nearest": texture.magfilter == core.SamplerState.FT_nearest,
    }
