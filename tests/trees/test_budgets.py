"""Trees within their triangles, at each level of detail and under an export's budget."""

import numpy as np
import pytest

import plants
from plants.geometry.pools import triangles_each
from plants.render.overlap import silhouette_overlaps
from tests.trees.growing import LEAFY, TREES, built, meshed, template

TWIG = {"Foliage", "Fronds", "Old fronds", "Top", "Curtains"}


def rolled(name, roll):
    """With small pictures of its twigs, which count no triangles."""
    project = template(name).randomised(roll)
    for node in TWIG & set(project.nodes):
        project = project.set(f"{node}.pixels", 64).set(f"{node}.variants", 1)
    return project


@pytest.mark.parametrize("name", TREES)
def test_budgets_hold_over_many_seeds(name):
    counts = np.concatenate(
        [
            triangles_each(meshed(rolled(name, roll).set("Controls.age", "0.6..1"), 6), 6)
            for roll in range(14 if name == "tree" else 5)
        ]
    )
    assert counts.max() <= 15_000
    assert np.median(counts) > (3000 if name == "palm" else 5000)


@pytest.mark.parametrize("name", TREES)
def test_levels_are_remeshed_with_the_same_two_materials(name):
    build = built(template(name))
    full = build.scene.triangle_count
    assert len(build.scene.materials) == (2 if name in LEAFY else 1)
    for level, share in ((1, 0.4), (2, 0.15)):
        own = build.evaluator.evaluate(detail=level).geometry.pools[0].prototypes
        assert build.level(level).triangle_count == own.triangle_count
        assert 0.85 * share * full < own.triangle_count <= share * full
        assert build.level(level).materials is build.scene.materials


@pytest.mark.parametrize(("name", "least"), [("oak", (0.87, 0.82)), ("spruce", (0.83, 0.76))])
def test_levels_keep_the_outline(name, least):
    build = built(template(name))
    assert (np.array(silhouette_overlaps(build.scene, [build.level(1), build.level(2)])) > least).all()


@pytest.mark.parametrize("limit", [300, 2000, 6000])
def test_a_tree_is_remeshed_to_its_limit(limit):
    counts = triangles_each(meshed(template("oak").set("Trunk.triangles", limit), 3), 3)
    assert ((0.9 * limit < counts) & (counts <= limit)).all()


@pytest.mark.parametrize(("count", "budget"), [(1, 7000), (1, 500), (3, 20_000)])
def test_an_export_remeshes_trees_to_fit_its_budget(tmp_path, count, budget):
    patch = plants.generate(rolled("oak", 1).set("Seed.count", count))
    report = patch.export(tmp_path / "oak.obj", budget=budget, fit_budget=True, maps="colour")
    written = sum(line.startswith("f ") for line in (tmp_path / "oak.obj").read_text().splitlines())
    assert 0.93 * budget < written <= budget
    assert any("remeshed the trees" in warning for warning in report.warnings)
