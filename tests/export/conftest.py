import pytest

import plants


@pytest.fixture(scope="session")
def troop():
    """Five tilted, scaled and turned mushrooms."""
    project = plants.load("porcini")
    for name, value in {
        "count": 5,
        "radius": 1.5,
        "tilt": "5..20",
        "scale": "0.7..1.4",
        "variants": 0,
    }.items():
        project = project.set(f"Seed.{name}", value)
    return project


@pytest.fixture(scope="session")
def boxes():
    """Thirty boxes of 10 cm, which are quick to write and whose measures are known."""
    project = plants.Project().add("Box", size=0.1).add("Seed", count=30, radius=3, min_separation=0.3)
    return project.connect("Box", "Seed")
