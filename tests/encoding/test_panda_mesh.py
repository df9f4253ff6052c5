import numpy as np
import pytest
from panda3d import core

from plants.encoding.panda_mesh import geom_node, render_state
from plants.geometry.model import Geometry
from plants.scene.bake import bake
from tests.render.scenes import leaf


def node_of(geometry, **columns):
    scene = bake(geometry)
    return geom_node("mesh", scene.fixed.with_points(**columns), [render_state(m) for m in scene.materials])


def column(node, name):
    reader = core.GeomVertexReader(node.get_geom(0).get_vertex_data(), name)
    return np.array([tuple(reader.get_data4()) for _ in range(reader.get_vertex_data().get_num_rows())])


def test_panda_reads_back_each_column():
    weights, phases = np.array([0, 0, 1, 0.5], np.float32), np.full(4, 0.25, np.float32)
    node = node_of(leaf(), wind=weights, phase=phases, colour=np.full((4, 3), 0.214, np.float32))
    assert column(node, "vertex")[:, :3] == pytest.approx(leaf().positions)
    assert column(node, "normal")[:, :3] == pytest.approx(np.tile((0, -1, 0), (4, 1)))
    assert column(node, "color")[:, :3] == pytest.approx(0.5, abs=0.005)  # 0.214 is mid grey in sRGB
    wind = column(node, core.InternalName.get_texcoord_name("wind"))
    assert wind[:, :2] == pytest.approx(np.column_stack([weights, phases]))


def test_the_texture_is_the_right_way_round_with_its_holes():
    node = node_of(leaf())
    state, uv = node.get_geom_state(0), column(node, "texcoord")
    peeker, colour = state.get_attrib(core.TextureAttrib).get_texture().peek(), core.LColor()
    for corner, alpha in ((0, 0), (2, 1)):
        peeker.lookup(colour, *(0.9 * uv[corner, :2] + 0.1 * uv[:, :2].mean(axis=0)))
        assert tuple(colour) == pytest.approx((0.8, 0.1, 0.1, alpha), abs=0.01)
    assert state.get_attrib(core.TransparencyAttrib).mode == core.TransparencyAttrib.M_binary
    assert state.get_attrib(core.CullFaceAttrib).get_actual_mode() == core.CullFaceAttrib.M_cull_none
    assert state.get_attrib(core.MaterialAttrib).material.twoside


@pytest.mark.parametrize("triangles", [21_845, 21_846])
def test_indices_survive_on_both_sides_of_16_bits(triangles):
    positions = np.random.default_rng(1).random((3 * triangles, 3))
    node = node_of(Geometry.of(positions, np.arange(3 * triangles).reshape(-1, 3)))
    assert node.check_valid()
    assert node.get_geom(0).get_primitive(0).get_max_vertex() == 3 * triangles - 1
