"""Every pair of mushroom shapes fits, at every age, with odd sizes, after distortion."""

import numpy as np
import pytest

import plants
from plants.base import folders
from plants.graph.evaluator import Evaluator
from plants.graph.scope import Scope
from plants.kitbash.kit import read_kit
from tests.solids import distances, winding

SHAPES = {
    name: list(part.shapes) for name, part in read_kit(folders.shipped("kits") / "mushroom").parts.items()
}
AGES = np.array([0.0, 0.5, 1.0])
STEM = {"width": "0.6..1.8", "height": "0.8..2", "young_height": 0.6}
CAP = {"width": "0.8..1.6", "height": "0.7..1.4", "button": 1, "upturn": 1, "waves": 0.3, "young_width": 0.6}


def chain(*parts):
    """Distorted Parts, each on the one before, and each in its own colour."""
    project = plants.Project().add("Distort", amount=0.05, lean="5..25", bend="0..15", twist="-20..20")
    parent = "Distort"
    for number, (part, settings) in enumerate(parts):
        project = project.add("Part", part, part=part, colour=(number / 4, 0, 0), **settings).connect(
            part, parent
        )
        parent = part
    return project


def grown(project, detail=0):
    """For a young, a grown and an old plant: each part's points, and its (m, 3, 3) triangles."""
    document = project._document
    ids = np.arange(3) + 1000 * sum(len(str(node.values)) for node in document.nodes)
    geometry = Evaluator(document).result("Distort", Scope.of(ids, detail, age=AGES)).geometry
    for plant in range(3):
        own = geometry.plants[geometry.triangles[:, 0]] == plant
        faces = (
            geometry.triangles[own & (geometry.face_materials == n)] for n in range(len(geometry.materials))
        )
        yield [(geometry.positions[np.unique(corners)], geometry.positions[corners]) for corners in faces]


def skin(cap_triangles, detail=0):
    """The upper side: a cap's rings run from its peg out to its rim, and back over the top."""
    return cap_triangles[-(260, 98, 35)[detail] :]


@pytest.mark.parametrize("stem", SHAPES["stem"])
def test_every_cap_sits_shut_on_the_stem(stem):
    project = chain(("stem", {**STEM, "shapes": [stem]}), ("cap", CAP))
    for cap in SHAPES["cap"]:
        for (stem_points, stem_faces), (cap_points, cap_faces) in grown(project.set("cap.shapes", [cap])):
            top, peg = stem_points[-11:-1], cap_points[:1]
            girth = np.linalg.norm(top[0] - top[5])
            assert winding(peg, stem_faces)[0] > 0.99, f"{cap} floats"
            assert distances(top, cap_faces[:60]).max() < 0.02 * girth, f"a gap under {cap}"
            assert winding(top, skin(cap_faces)).min() > 0, f"the stem comes through {cap}"


@pytest.mark.parametrize("cap", SHAPES["cap"])
def test_all_gills_line_the_cap_and_never_come_through(cap):
    project = chain(("stem", STEM), ("cap", {**CAP, "shapes": [cap]}), ("gills", {}))
    for number, gills in enumerate(SHAPES["gills"]):
        detail = (0, 0, 1, 0, 2)[number % 5]
        for _, (cap_points, cap_faces), (points, faces) in grown(
            project.set("gills.shapes", [gills]), detail
        ):
            width = np.ptp(cap_points[:, :2], axis=0).max()
            samples = np.vstack([points[::3], faces.mean(axis=1)[::7]])
            top = skin(cap_faces, detail)
            # From just under a thin rim a point sees some of the skin, but it is nearer to the underside.
            if len(seen := samples[winding(samples, top) <= 0]):
                assert (distances(seen, cap_faces[: -len(top)]) < distances(seen, top)).all(), (
                    f"{gills} come through"
                )
            assert distances(points[-7::3], cap_faces).max() < 0.025 * width, f"{gills} hang loose"
            assert np.mean(winding(faces.mean(axis=1)[::5], cap_faces) < 0.5) > 0.6, f"{gills} are buried"


@pytest.mark.parametrize("part", ["ring", "volva"])
@pytest.mark.parametrize("stem", SHAPES["stem"])
def test_every_sleeve_grips_the_stem(stem, part):
    sides = {"ring": 14, "volva": 12}[part]
    project = chain(("stem", {**STEM, "shapes": [stem]}), (part, {}))
    for shape in SHAPES[part]:
        for (_, stem_faces), (points, _) in grown(project.set(f"{part}.shapes", [shape])):
            inside = winding(points, stem_faces) > 0.5
            assert inside[-sides:].all(), f"the {shape} {part} floats"
            assert (inside[:sides] | (points[:sides, 2] < 0)).all(), f"the {shape} {part} is open below"
            assert inside[sides:-sides].mean() < 0.3, f"the {shape} {part} is buried"


@pytest.mark.parametrize("part", ["wart", "scale"])
@pytest.mark.parametrize("cap", SHAPES["cap"])
def test_warts_and_scales_are_half_sunk_in_the_cap(cap, part):
    project = chain(("stem", STEM), ("cap", {**CAP, "shapes": [cap]}), (part, {"count": 6, "end": 0.85}))
    for shape in SHAPES[part][SHAPES["cap"].index(cap) % 2 :: 2]:
        for _, (_, cap_faces), (points, _) in grown(project.set(f"{part}.shapes", [shape])):
            inside = (winding(points, cap_faces) > 0.5).reshape(6, -1)
            assert (
                inside.any(axis=1) | (winding(points, skin(cap_faces)) > 0.4).reshape(6, -1).any(axis=1)
            ).all()
            assert not inside.all(axis=1).any(), f"a {shape} is buried"


@pytest.mark.parametrize("width", [0.5, 1, 3])
def test_a_wider_cap_keeps_the_radius_of_its_joint(width):
    project = chain(
        ("stem", {"shapes": ["straight"], "width": 1.2}), ("cap", {"shapes": ["dome"], "width": width})
    )
    for setting in ("amount", "lean", "bend", "twist"):
        project = project.set(f"Distort.{setting}", 0)
    _, (points, _) = next(grown(project))
    radii = np.hypot(points[:, 0], points[:, 1])
    assert radii[1:21] == pytest.approx(0.012, rel=0.01)
    assert radii.max() == pytest.approx(0.05 * width, rel=0.01)
