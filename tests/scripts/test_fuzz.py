"""Only that the fuzzer still works: real runs take too long for here."""

import pytest

import plants
from scripts import fuzz


def outcomes(target, folder, seeds):
    for seed in seeds:
        (folder / str(seed)).mkdir()
        yield fuzz.attempt(target, seed, folder / str(seed))


@pytest.mark.parametrize("target", ["kit", "obj", "gltf", "raster", "expression"])
def test_its_cases_are_read_or_refused(target, tmp_path):
    assert set(outcomes(target, tmp_path, range(25))) - {"too slow"} == {"read", "refused"}


def test_it_reports_a_crash(tmp_path, monkeypatch):
    monkeypatch.setattr(plants, "load", lambda path: [][0])
    assert next(outcomes("project", tmp_path, [0])).startswith("IndexError")
