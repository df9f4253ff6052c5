"""Reads back where a Panda3D vertex shader puts each vertex, in a stock ShowBase in a process of its own."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np

_WIDTH = 512
# The shader runs as it is. Then its vertex goes to a pixel of its own, with how far it moved as its colour.
_AFTER = """
#undef main
attribute vec2 pixel;
varying vec3 moved;
void main() {
    probed();
    moved = place - (p3d_ViewMatrix * p3d_ModelMatrix * p3d_Vertex).xyz;
    gl_Position = vec4(pixel, 0.0, 1.0);
}
"""
_FRAGMENT = (
    "#version 120\nvarying vec3 moved;\nvoid main() { gl_FragColor = vec4(moved.x, -moved.z, moved.y, 1.0); }"
)


def shaded_offsets(runs, times, folder):
    """(times, n, 3) metres for each (model file, shader file, wind), in the order of `manual.vertices`."""
    asked = json.dumps([[(str(model), str(shader), wind) for model, shader, wind in runs], times])
    command = [sys.executable, "-m", "tests.wind.probe", asked, str(folder / "offsets.npz")]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    with np.load(folder / "offsets.npz") as found:
        return [found[f"arr_{number}"] for number in range(len(runs))]


def _as_points(model, root):
    """Puts the model's vertices under `root`, with their own states and transforms, and counts them."""
    count = 0
    for geom, state, path in geoms(model):
        used = np.unique([n for each in geom.get_primitives() for n in each.get_vertex_list()])
        data = core.GeomVertexData(geom.get_vertex_data())
        layout = core.GeomVertexFormat(data.format)
        added = layout.add_array(
            core.GeomVertexArrayFormat("pixel", 2, core.Geom.NT_float32, core.Geom.C_other)
        )
        data.format = core.GeomVertexFormat.register_format(layout)
        pixels = np.full((data.get_num_rows(), 2), -9, np.float32)
        pixels[used] = (
            np.column_stack(np.divmod(count + np.arange(len(used)), _WIDTH)[::-1]) + 0.5
        ) / _WIDTH * 2 - 1
        data.modify_array_handle(added).copy_data_from(pixels.reshape(-1))
        points, primitive = core.Geom(data), core.GeomPoints(core.Geom.UH_static)
        primitive.add_next_vertices(len(pixels))
        points.add_primitive(primitive)
        node = root.attach_new_node(core.GeomNode("points"))
        node.node().add_geom(points, state.remove_attrib(core.TransparencyAttrib))
        node.set_transform(path.get_net_transform())
        count += len(used)
    return count


def _offsets(game, buffer, model, shader, wind, times):
    root = game.render.attach_new_node("probed")
    root.node().set_bounds(core.OmniBoundingVolume())
    root.node().set_final(True)
    count = _as_points(load_panda(Path(model)), root)
    add_wind(root, tuple(wind))
    version, source = Path(shader).read_text().split("\n", 1)
    root.set_shader(
        core.Shader.make(core.Shader.SL_GLSL, f"{version}\n#define main probed\n{source}{_AFTER}", _FRAGMENT)
    )
    frames = []
    for time in times:
        game.clock.frame_time = time
        game.clock.frame_count += 1
        game.graphicsEngine.render_frame()
        pixels = np.frombuffer(buffer.get_texture().get_ram_image(), np.float32).reshape(-1, 4)[:count]
        assert len(pixels) == count and (pixels[:, 3] == 1).all(), "some vertices were not drawn"
        frames.append(pixels[:, 2::-1].copy())
    root.remove_node()
    return np.array(frames)


if __name__ == "__main__":
    from direct.showbase.ShowBase import ShowBase
    from panda3d import core

    from examples.walkthrough import add_wind
    from tests.export.read_back import geoms, load_panda

    core.load_prc_file_data("", "win-size 16 16\naudio-library-name null")
    game = ShowBase(windowType="offscreen")
    game.clock.mode, game.cam.node().active = core.ClockObject.M_slave, False
    floats = core.FrameBufferProperties()
    floats.set_rgba_bits(32, 32, 32, 32)
    floats.float_color = True
    target = game.win.make_texture_buffer("offsets", _WIDTH, _WIDTH, core.Texture(), True, floats)
    target.clear_color = (0, 0, 0, 0)
    game.make_camera(target)
    runs, times = json.loads(sys.argv[1])
    np.savez(sys.argv[2], *(_offsets(game, target, *run, times) for run in runs))
