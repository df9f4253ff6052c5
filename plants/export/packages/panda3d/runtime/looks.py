"""Materials, and shaders that are made to fit the game's lights, fog and pipeline."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from panda3d import core

# simplepbr gives shadow cameras a shader at priority 1, which would displace any lower inputs and instance counts.
PRIORITY = 2
_MOST_LIGHTS = 8
_OLD_GLSL = "#version 120\n#extension GL_ARB_shader_texture_lod : require\n#define result gl_FragColor\n"
_NEW_GLSL = """#version 150
#define attribute in
#define texture2D texture
#define textureCube texture
#define texture2DGradARB textureGrad
#define shadow2D(map, at) vec4(texture(map, at))
"""


class Looks:
    def __init__(
        self, description: dict[str, Any], read: Callable[[str], Any], parent: core.PandaNode
    ) -> None:
        self._materials, self._read = description["materials"], read
        self._sources = read("shaders/foliage.vert").decode(), read("shaders/foliage.frag").decode()
        self._states: dict[str, core.RenderState] = {}
        self._fitted: tuple[str, dict[str, Any]] | None = None
        self._parents = {kind: core.PandaNode(kind.lower()) for kind in ("MESH", "IMPOSTOR", "GROUND")}
        for node in self._parents.values():
            parent.add_child(node)
        for name in self._materials:  # now, so that no texture is read in the middle of a walk
            self._states[name] = self._state(self._materials[name])

    def state(self, mesh: core.GeomNode, number: int) -> core.RenderState:
        return self._states[_material_name(mesh, number)]

    def parent(self, mesh: core.GeomNode) -> core.PandaNode:
        """The node that has the right shader for it."""
        return self._parents[self._materials[_material_name(mesh, 0)]["kind"]]

    def follow(self, scene: core.RenderState, is_linear: bool) -> None:
        """`scene` is all that the plants inherit."""
        switches, inputs = _needs(scene, is_linear)
        if self._fitted != (switches, inputs):
            self._fitted = switches, inputs
            for kind, node in self._parents.items():
                attrib = core.ShaderAttrib.make(
                    _shader(*self._sources, f"#define {kind}\n{switches}"), PRIORITY
                )
                for name, value in inputs.items():
                    is_made = isinstance(value, core.ShaderInput)
                    attrib = attrib.set_shader_input(value if is_made else core.ShaderInput(name, value))
                node.set_attrib(attrib, PRIORITY)

    def _state(self, material: dict[str, Any]) -> core.RenderState:
        inputs = core.ShaderAttrib.make()
        for name, file in material["textures"].items():
            inputs = inputs.set_shader_input(name, self._read(file))
        for name, numbers in material["values"].items():
            inputs = inputs.set_shader_input(name, core.Vec4(*numbers))
        state = core.RenderState.make(core.ColorAttrib.make_vertex()).add_attrib(inputs, PRIORITY)
        if material["two_sided"]:
            state = state.add_attrib(core.CullFaceAttrib.make(core.CullFaceAttrib.M_cull_none), PRIORITY)
        return state


def _material_name(mesh: core.GeomNode, number: int) -> str:
    return str(mesh.get_geom_state(number).get_attrib(core.MaterialAttrib).get_material().name)


def _needs(scene: core.RenderState, is_linear: bool) -> tuple[str, dict[str, Any]]:
    """The shader's switches, and the inputs that they call for."""
    lighting, fog, shader = map(scene.get_attrib, (core.LightAttrib, core.FogAttrib, core.ShaderAttrib))
    lights = [path for path in lighting.on_lights if not path.node().is_ambient_light()] if lighting else []
    calls, inputs = [], {}
    for number, path in enumerate(lights[:_MOST_LIGHTS]):
        light = path.node()
        if not light.is_shadow_caster():
            calls.append(f"PLAIN({number})")
            continue
        # Each map is an input of its own, since an array could not hold both flat maps and cubes.
        inputs[f"caster{number}"] = path
        own, lens = f"{number}, caster{number}, {light.get_shadow_buffer_size().x}.0", light.get_lens()
        is_point = isinstance(light, core.PointLight)
        calls.append(f"ALL_ROUND({own}, {lens.near:e}, {lens.far:e})" if is_point else f"SHADOWED({own})")
    lines = [f"LIGHTS {max(len(calls), 1)}", f"EACH_LIGHT {' '.join(calls)}"]
    lines.append(f"FOG {int(fog.get_fog().mode) if fog and fog.get_fog() else -1}")
    if shader and shader.has_shader_input("sh_coeffs"):
        inputs["sh_coeffs"] = shader.get_shader_input(
            "sh_coeffs"
        )  # or simplepbr's shadow cameras would drop it
        lines += ["SIMPLEPBR", "LINEAR"]
    elif is_linear:
        lines.append("LINEAR")
    return "".join(f"#define {line}\n" for line in lines), inputs


@lru_cache(64)
def _shader(vertex: str, fragment: str, switches: str) -> core.Shader:
    # macOS has either GLSL 120 or, in a core profile, 150 and later.
    version = core.ConfigVariable("gl-version")
    asked = version.get_string_value().split() if version.has_value() else []
    heads = [_OLD_GLSL, _OLD_GLSL]
    if tuple(map(int, asked)) >= (3, 2):
        heads = [f"{_NEW_GLSL}#define varying out\n", f"{_NEW_GLSL}#define varying in\nout vec4 result;\n"]
    return core.Shader.make(core.Shader.SL_GLSL, heads[0] + switches + vertex, heads[1] + switches + fragment)
