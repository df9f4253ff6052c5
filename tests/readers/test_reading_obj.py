import numpy as np
import pytest
from numpy.testing import assert_allclose

from plants import SporelingError
from plants.geometry.triangulate import triangulate
from plants.readers.model import read_model
from tests.readers.samples import PYRAMID, corners, facing, png, written

POINTS = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"


@pytest.fixture
def read(tmp_path):
    return lambda content, **options: read_model(written(tmp_path / "leaf.obj", content), **options)


def test_it_comes_in_upright_and_facing_out(read):
    mesh = triangulate(read(PYRAMID).geometry())
    assert_allclose([mesh.positions.min(axis=0), mesh.positions.max(axis=0)], [[-1, -1, 0], [1, 1, 3]])
    assert np.linalg.det(corners(mesh)).sum() / 6 == pytest.approx(4)
    assert mesh.materials == ()


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: ("# café\n" + text).encode("cp1252"),
        lambda text: text.rstrip(),
        lambda text: text.replace(" ", " \t ").replace("\n", "  \n\n\t"),
        lambda text: text.replace("\n", " # a note 1 2 3\n"),
        lambda text: text.replace("f 1 2 ", "f 1 2 \\\n"),
        lambda text: text.replace("v 0 3 0", "v 0,0 3,0 0,0"),
        lambda text: text.replace("v 0 3 0", "v +0. 30e-1 -.0 1.0"),
        lambda text: "# from C:\\models\\\n" + text,
        lambda text: text.replace("f 2 1 5", "f -4 -5 -1") + "v 9 9 9\n",
        lambda text: text.replace("f 2 1 5", "f 2/ 1// 5/7/7"),
    ],
)
def test_however_it_was_saved_it_is_the_same(read, saved):
    plain, mesh = read(PYRAMID).geometry(), read(saved(PYRAMID)).geometry()
    assert_allclose(mesh.positions[mesh.faces.indices], plain.positions[plain.faces.indices])
    assert "colour" not in mesh.points


def test_a_concave_polygon_keeps_its_area(read):
    outline = [(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)]
    text = "".join(f"v {x} {y} 0\n" for x, y in outline) + "f 1 2 3 4 5 6 7 8\n"
    assert np.abs(facing(triangulate(read(text).geometry()))).sum() == pytest.approx(7)


def test_faces_may_mix_their_forms(read):
    mesh = read(
        POINTS + "vt .25 .5 0\nvn 0 1 0\nf 1/1/1 2/1/1 3/1/1\nf 1//1 2//1 3//1\nf 1/1 2/1 3/1\n"
    ).geometry()
    assert_allclose(mesh.at_corners("uv")[::3], [[0.25, 0.5], [0, 0], [0.25, 0.5]])
    assert_allclose(mesh.at_corners("normal")[::3], [[0, 0, 1], [0, 0, 1], [0, -1, 0]], atol=1e-6)


def test_smoothing_groups_decide_the_normals(read):
    def normals_at_the_tip(text):
        mesh = read(text).geometry()
        return np.unique(mesh.at_corners("normal")[mesh.faces.indices == 4].round(4), axis=0)

    assert len(normals_at_the_tip(PYRAMID)) == 4
    assert normals_at_the_tip("s 1\n" + PYRAMID).tolist() == [[0, 0, 1]]


def test_vertex_colours_are_srgb(read):
    mesh = read("v 0 0 0 1 0.5 0\nv 1 0 0 1 0.5 0\nv 0 1 0\nf 1 2 3\n").geometry()
    assert_allclose(mesh.points["colour"], [[1, 0.214, 0], [1, 0.214, 0], [1, 1, 1]], atol=1e-3)


def test_objects_become_meshes_and_lower_levels(read):
    model = read(POINTS + "o Empty\no Big leaf\nf 1 2 3\no Big leaf_LOD1\nf 1 2 3\no Big leaf\nf 3 2 1\n")
    assert model.levels() == [["Big leaf"], ["Big leaf_LOD1"]]
    assert model.geometry().triangle_count == 2


def test_materials_textures_and_cut_outs(read, tmp_path):
    written(tmp_path / "green leaf.png", png([(0, 255, 0, 255)] * 2))
    written(tmp_path / "holes.png", png([(0, 0, 0, 255), (255, 255, 255, 255)]))
    library = "newmtl Material #1\nKd 0.214 0 1\nnewmtl card\nKd 0 0 0\n"
    library += "map_Kd -bm 1 -s 2 2 1 -o 0.5 0 0 green leaf.png\nmap_d holes.png"
    written(tmp_path / "two words.mtl", library.replace("\n", "\r\n").encode("utf-16"))
    faces = "vt 1 1\nusemtl Material #1\nf 1/1 2/1 3/1\nusemtl card\nf 1/1 2/1 3/1\n"
    model = read("mtllib two words.mtl\n" + POINTS + faces)
    mesh = model.geometry()
    plain, card = (mesh.materials[number] for number in mesh.face_materials)
    assert model.warnings == ()
    assert_allclose(plain.colour, (0.5, 0, 1), atol=1e-3)
    assert card.cutout and card.colour == (1, 1, 1)
    assert card.texture.pixels.tolist() == [[[0, 255, 0, 0], [0, 255, 0, 255]]]
    assert_allclose(mesh.at_corners("uv")[::3], [[1, 1], [2.5, 2]])


def test_a_missing_material_file_is_one_warning(read):
    (warning,) = read("mtllib gone.mtl\nusemtl red\n" + PYRAMID).warnings
    assert "gone.mtl" in warning and "leaf.obj" in warning


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (POINTS + "f 1 2 4\n", "line 4 has a bad index, 4"),
        (POINTS + "f 0 1 2\n", "line 4 has a bad index, 0"),
        (POINTS + "f -4 1 2\n", "line 4 has a bad index, -4"),
        (POINTS + "f 1 2 99999999999999999999999\n", "line 4 has a bad index"),
        (POINTS + "vt 0 0\nf 1/1 2/1 3/2\n", "line 5 has a bad index, 2"),
        (POINTS + "f 1 2 3\nf 1 2", "line 5 has too few corners.*truncated"),
        (POINTS + "v 1 2", "line 4 has too few numbers.*truncated"),
        (POINTS + "v 1 two 3\nv 1 2 3\nf 1 2 3\n", "line 4 has something that is not a number"),
        (POINTS + "f 1 2 3\nf 1 2 3.5\n", "line 5 has something that is not a number"),
        (POINTS + "v nan 0 0\nf 1 2 4\n", "NaN"),
        (POINTS + "v 0 0 -1.#IND00\nf 1 2 4\n", "NaN"),
        (POINTS, "no faces"),
        ("", "no faces"),
        (bytes(range(256)) * 4, "no faces"),
    ],
)
def test_a_fault_is_named_with_its_file(read, content, cause):
    with pytest.raises(SporelingError, match=rf"leaf\.obj: .*{cause}"):
        read(content)


def test_the_triangle_limit_holds(read):
    assert read(PYRAMID, most_triangles=6).geometry().triangle_count == 6
    with pytest.raises(SporelingError, match="6 triangles, over the limit of 5"):
        read(PYRAMID, most_triangles=5)
