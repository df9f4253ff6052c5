import numpy as np
import pytest

from plants.geometry import pools
from plants.graph.evaluator import Evaluator
from plants.project import Project


class Sown:
    """A project's plants, by id."""

    def __init__(self, project, detail=0, seed="Seed"):
        document = getattr(project, "_document", project)
        result = Evaluator(document).evaluate(detail=detail)
        self.geometry, self.warnings = result.geometry, [str(note) for note in result.notes]
        self.pools = [pool for pool in result.geometry.pools if pool.source == seed]
        order = np.argsort(np.concatenate([pool.placements["id"] for pool in self.pools]))
        self.ids, self.positions, self.rotations, self.scales = (
            np.concatenate([pool.placements[name] for pool in self.pools])[order]
            for name in ("id", "position", "rotation", "scale")
        )

    @property
    def meshes(self):
        """The distinct points of each plant where it stands, by id."""
        found = {}
        for pool in self.pools:
            mesh = pools.placed(pool)
            for row, plant in enumerate(pool.placements["id"]):
                points = mesh.positions[mesh.plants == row]
                found[int(plant)] = points[np.sort(np.unique(points, axis=0, return_index=True)[1])]
        return found


@pytest.fixture
def sow():
    return Sown


@pytest.fixture
def model(tmp_path):
    """Writes an OBJ whose coordinates are Z up."""

    def write(name, points, faces):
        lines = [f"v {x!r} {z!r} {-y!r}" for x, y, z in np.asarray(points, float).tolist()]
        lines += ["f " + " ".join(str(corner + 1) for corner in face) for face in faces]
        (tmp_path / f"{name}.obj").write_text("\n".join(lines))
        return tmp_path / f"{name}.obj"

    return write


@pytest.fixture
def boxes():
    """A Seed of boxes that differ in size."""

    def project(size=("0.04..0.12", "0.04..0.12", 0.2), **settings):
        return Project().add("Box", size=size).add("Seed", **settings).connect("Box", "Seed")

    return project


@pytest.fixture
def pegs(model):
    """A Seed of pyramids that stand on z = 0, with a base 0.2 m square."""
    base = [[-0.1, -0.1, 0], [0.1, -0.1, 0], [0.1, 0.1, 0], [-0.1, 0.1, 0]]
    path = model("peg", [*base, [0, 0, 0.5]], [[3, 2, 1, 0], [0, 1, 4], [1, 2, 4], [2, 3, 4], [3, 0, 4]])

    def project(**settings):
        return Project().add("Import Model", "Peg", file=path).add("Seed", **settings).connect("Peg", "Seed")

    return project


@pytest.fixture
def ramp(model):
    """A ground 20 m square seen from above, that rises along X."""

    def write(degrees):
        corners = [(-10, -10), (10, -10), (10, 10), (-10, 10)]
        return model("ramp", [[x, y, x * np.tan(np.radians(degrees))] for x, y in corners], [[0, 1, 2, 3]])

    return write
