"""A layer that no ground suits is a warning, and the rest of the patch is still made."""

import re

import pytest
from click.testing import CliRunner
from PIL import Image

import plants
from editor.project.generation import generated
from plants.cli import program
from plants.graph import edits
from tests.export.read_back import table


@pytest.fixture
def layers(pegs, ramp):
    """Seed, which the tests starve, and five plants of Others, which keep clear of it."""

    def project(**settings):
        both = pegs(count=30, **settings).add("Seed", "Others", count=5).connect("Peg", "Others").add("Merge")
        both = both.connect("Seed", "Merge").connect("Others", "Merge").connect("Seed", "Others", "avoid")
        return both.with_ground(ramp(40))

    return project


def check_only_the_others_grow(project, reason):
    patch = plants.generate(project)
    assert len(patch.placements) == 5
    (warning,) = patch.warnings
    assert warning.startswith("Seed: placed 0 of 30 plants: ") and re.search(reason, warning)


@pytest.mark.parametrize("way", [{}, {"clumping": 0.5, "variants": 2}])
@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"max_slope": 20}, "no usable slope: it slopes 40° to 40°"),
        ({"min_height": 50}, "between min_height and max_height"),
        ({"centre": (99, 0, 0)}, r"misses the ground, which runs from \(-10, -10\) to \(10, 10\)"),
    ],
)
def test_limits_that_leave_no_ground(layers, settings, reason, way):
    check_only_the_others_grow(layers(**settings, **way), reason)


def test_a_black_mask(layers, tmp_path):
    Image.new("L", (4, 4)).save(tmp_path / "black.png")
    check_only_the_others_grow(layers(mask=tmp_path / "black.png"), r"black\.png is empty")


def test_a_ground_with_no_faces_holds_not_even_what_was_placed_by_hand(layers):
    project = layers().move_plant("Seed", 0, (0, 0, 0)).paint("Seed", [(3, 0, 0)], 1)
    project = project.add("Seed", "None", count=0).connect("Peg", "None")
    document = edits.disconnect(project._document, "Ground", "Seed", "ground")
    check_only_the_others_grow(
        plants.Project(document).connect("None", "Seed", "ground"), "None, has no faces"
    )


def test_the_whole_of_no_ground(layers):
    check_only_the_others_grow(layers(region="ground").remove("Ground"), "Wire a mesh into ground")


def test_the_command_line_and_the_editor_make_the_rest(layers, tmp_path):
    project = layers(max_slope=20)
    project.save(tmp_path / "a.plant")
    ran = CliRunner().invoke(program, ["generate", str(tmp_path / "a.plant"), "-o", str(tmp_path / "a.csv")])
    assert ran.exit_code == 0 and "no usable slope" in ran.stderr and len(table(tmp_path / "a.csv")) == 5
    outcome = generated(project._document)
    assert outcome.scene.plant_count == 5 and [note.node for note in outcome.notes] == ["Seed"]
