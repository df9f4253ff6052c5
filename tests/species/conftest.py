import numpy as np
import pytest

import plants
from plants.geometry.transform import plant_bounds
from plants.graph.evaluator import Evaluator
from plants.graph.scope import Scope


def post(**seed):
    """A box on the ground, as tall as its control, under a Seed."""
    project = plants.Project().with_control("Controls.tall", 2, low=0, high=10)
    project = project.with_control("Controls.season", 0.5, low=0, high=1)
    project = project.add("Box", size=("Controls.season", 1, "Controls.tall"))
    project = project.add("Seed", **{"count": 3, "radius": 9, **seed})
    return project.connect("Box", "Seed")


def using(source, **settings):
    return plants.Project().add("Species", "Post", source=source, **settings)


def scattered(project, count=4, **settings):
    return project.add("Seed", count=count, radius=20, **settings).connect("Post", "Seed")


def built(project, count=6, detail=0, cache=None, progress=None, **columns):
    """The result of its output for so many plants."""
    document = project._document
    scope = Scope.of(np.arange(count) + 11, detail, **columns)
    return Evaluator(document, cache, progress).result(document.output, scope)


def sizes(project, count=6, **columns):
    low, high = plant_bounds(built(project, count, **columns).geometry, count)
    return high - low


@pytest.fixture
def file(tmp_path):
    (tmp_path / "art").mkdir()
    post().save(tmp_path / "art" / "post.plant")
    return tmp_path / "art" / "post.plant"
