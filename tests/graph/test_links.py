"""Settings that follow others, and controls of every type."""

import json
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import plants
from plants.cli import program
from plants.graph import edits
from plants.graph.cache import Cache
from plants.graph.evaluator import Evaluator
from tests.properties.networks import fingerprint

PATH = [(0, 0, 0), (1, 0, 1), (0, 1, 2)]


def agaric():
    project = plants.load("fly-agaric").set("Seed.count", 2)
    return project.with_control("Controls.accent", "teal", "colour").set("Cap.colour", "Controls.accent")


def made(project, cache=None):
    return fingerprint(Evaluator(project._document, cache).evaluate().geometry)


def test_a_colour_follows_its_control_through_edits_and_the_cache():
    project, cache = agaric(), Cache()
    assert project.get("Cap.colour") == "Controls.accent"
    for colour in ("#008080", "#ff00ff"):
        assert made(project.set("Controls.accent", colour), cache) == made(project.set("Cap.colour", colour))
    assert made(project) != made(project.set("Controls.accent", "red"))


@pytest.mark.parametrize(
    ("kind", "setting", "source", "values"),
    [
        ("Part", "arrangement", {"type": "choice", "choices": ["spiral", "whorls"]}, ["spiral", "whorls"]),
        ("Part", "part", {"type": "choice", "choices": ["stem", "cap"]}, ["stem", "cap"]),
        ("Part", "two_sided", {"type": "toggle"}, [False, True]),
        ("Curve", "points", {"type": "points"}, [PATH, PATH[::-1]]),
        ("Box", "size", {"type": "vector"}, [(1, 2, 3), (3, 1, 1)]),
    ],
)
def test_each_type_of_control_drives_a_setting(kind, setting, source, values, tmp_path):
    project = plants.Project().add(kind, **({"count": 7, "angle": 40} if kind == "Part" else {}))
    linked = project.with_control("Controls.it", values[0], **source).set(f"{kind}.{setting}", "Controls.it")
    linked.save(tmp_path / "a.plant")
    assert plants.load(tmp_path / "a.plant") == linked
    found = [made(linked.set("Controls.it", value)) for value in values]
    assert (
        found == [made(project.set(f"{kind}.{setting}", value)) for value in values] and len(set(found)) == 2
    )


def test_shapes_and_files_follow_another_nodes(tmp_path):
    project = plants.Project().add("Part", "A", part="cap").add("Part", "B", part="cap", shapes="A.shapes")
    assert project.set("A.shapes", ["bell"])._document.node("B").value("shapes") == ("bell",)
    project = plants.Project().add("Material", "A").add("Material", "B", image="A.image")
    assert project.set("A.image", tmp_path / "a.png")._document.node("B").value("image") == str(
        tmp_path / "a.png"
    )


def test_text_that_only_looks_like_a_link_is_text():
    project = plants.Project().add("Material", "leaf", image="leaf.png")
    assert Path(project.get("leaf.image")).name == "leaf.png"


def test_a_choice_counts_from_0_in_a_formula():
    project = (
        plants.Project()
        .add("Box")
        .with_control("Controls.size", "large", "choice", choices=["small", "large"])
    )
    project = project.set("Box.size", "1 + Controls.size")
    for choice, size in (("large", 2), ("small", 1)):
        box = Evaluator(project.set("Controls.size", choice)._document).evaluate().geometry
        assert np.ptp(box.positions) == size


def test_a_link_survives_randomise_renaming_and_duplicating_and_ends_with_a_typed_value():
    document = edits.rename(agaric().randomised(3)._document, "Controls", "Art direction")
    project = plants.Project(edits.duplicate(document, "Cap")).set("Art direction.accent", "#123456")
    assert project.get("Cap 2.colour") == "Art_direction.accent"
    assert {project._document.node(name).value("colour") for name in ("Cap", "Cap 2")} == {"#123456"}
    assert project.set("Cap.colour", "red").set("Art direction.accent", "blue").get("Cap.colour") == "#ff0000"


def test_randomise_leaves_a_setting_whose_source_has_gone():
    project = agaric().remove("Controls")
    assert "colour" in project._document.node("Cap").ranges
    assert project.randomised(3)._document.node("Cap").value("colour") == "#008080"


def test_links_chain():
    project = agaric().set("Stem.tip_colour", "=Cap.color").set("Controls.accent", "#123456")
    assert project._document.node("Stem").value("tip_colour") == "#123456"


def test_a_setting_whose_source_has_gone_keeps_its_value_and_says_so(tmp_path):
    plants.Project(edits.set_control(agaric()._document, "Controls", "accent", None)).save(
        tmp_path / "a.plant"
    )
    project = plants.load(tmp_path / "a.plant")
    (warning,) = plants.generate(project).warnings
    assert warning.startswith("Cap: colour keeps its last value") and "accent" in warning
    assert made(project) == made(agaric())
    assert not plants.generate(project.with_control("Controls.accent", "red", "colour")).warnings


@pytest.mark.parametrize(
    ("path", "raw", "cause"),
    [
        ("Stem.colour", "Controls.acent", "acent.*accent"),
        ("Stem.colour", "Contrls.accent", "Contrls.*Controls"),
        ("Stem.colour", "Cap.width", "holds a number, and this holds a colour"),
        ("Stem.pattern", "Cap.arrangement", "can be 'spiral', which this cannot"),
        ("Controls.accent", "Cap.colour", "cycle"),
        ("Stem.colour", "Stem.colour", "cycle"),
    ],
)
def test_a_link_that_cannot_work_is_refused(path, raw, cause):
    with pytest.raises(plants.SporelingError, match=cause):
        agaric().set(path, raw)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("accent", "red", "colour"), "NODE.NAME"),
        (("Controls.a", "x", "file"), "type of control"),
        (("Controls.a", "x", "choice"), "list of choices"),
        (("Controls.a", "reddish", "colour"), "not a colour"),
        (("Cap.a", 1), "only a Controls node"),
    ],
)
def test_a_control_that_cannot_work_is_refused(arguments, cause):
    with pytest.raises(plants.SporelingError, match=cause):
        agaric().with_control(*arguments)


def test_a_link_can_be_typed_on_the_command_line_and_written_by_hand(tmp_path):
    file = tmp_path / "a.plant"
    words = [
        "generate",
        "fly-agaric",
        "--set",
        "Stem.colour=Cap.colour",
        "--set",
        "Cap.colour=navy",
        "-o",
        file,
    ]
    assert CliRunner().invoke(program, list(map(str, words))).exit_code == 0
    data = json.loads(file.read_text())
    stem = next(node for node in data["nodes"] if node["name"] == "Stem")
    assert stem.pop("links") == {"colour": "Cap.colour"} and stem["settings"]["colour"] == "#000080"
    saved = plants.load(file)
    stem["settings"]["colour"] = "Cap.colour"
    file.write_text(json.dumps(data))
    assert plants.load(file) == saved
