"""Built-in kits grow by revisions, and a saved project stays with its own."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

import plants
from plants.base import folders
from plants.build import Build
from plants.cli import program
from plants.editing import rolling
from plants.geometry.pools import realise
from plants.geometry.transform import transform
from plants.graph import edits
from plants.graph.cache import Cache
from plants.kitbash.kit import read_kit
from plants.kitbash.preview import shape_preview
from scripts import build_kits
from scripts.fingerprints import differences, fingerprint
from scripts.release_fixtures import ROLL

RELEASE_1 = Path(__file__).parents[1] / "fixtures" / "versions" / "1"


def every_cap():
    project = plants.Project().add("Seed", count=40, radius=2).add("Part", "Stem").connect("Stem", "Seed")
    return project.add("Part", "Cap", part="cap").connect("Cap", "Stem")


def recorded(path):
    return json.loads(path.read_text("utf-8")).get("kit_revisions")


def saved_at(revisions, path, project=None):
    (project or every_cap()).save(path)
    path.write_text(json.dumps({**json.loads(path.read_text("utf-8")), "kit_revisions": revisions}))
    return path


def offered(project, setting="shapes"):
    node = project._document.node("Cap")
    return node.declaration.options(setting, node, project._document)


@pytest.fixture
def old(tmp_path, upgrade):
    """A file from before the second revision."""
    saved_at({"mushroom": 1}, tmp_path / "old.plant")
    upgrade()
    return tmp_path / "old.plant"


@pytest.mark.parametrize("name", ["projects/every-shape", "templates/mushroom"])
def test_a_new_revision_leaves_what_release_1_saved_alone_until_it_is_updated(name, upgrade):
    upgrade()
    project, prints = (
        plants.load(RELEASE_1 / f"{name}.plant"),
        json.loads((RELEASE_1 / "fingerprints.json").read_text())[name],
    )
    assert differences(fingerprint(project), prints["saved"]) == []
    if "rolled" in prints:
        assert differences(fingerprint(project.randomised(ROLL)), prints["rolled"]) == []
    assert project.outdated_kits == ("mushroom",)
    assert differences(fingerprint(project.with_kits_updated()), prints["saved"])


def test_a_star_means_the_shapes_of_the_saved_revision(old):
    project, fresh = plants.load(old), fingerprint(every_cap())
    assert differences(fingerprint(project), fresh)
    assert differences(fingerprint(project.with_kits_updated()), fresh) == []
    assert "new-0" not in offered(project) and "new-0" in offered(every_cap())


def test_saving_again_keeps_the_revision_and_a_new_project_takes_the_newest(old, tmp_path):
    plants.load(old).randomised(3).set("Seed.count", 5).save(tmp_path / "b" / "again.plant")
    every_cap().save(tmp_path / "new.plant")
    assert recorded(tmp_path / "b" / "again.plant") == {"mushroom": 1}
    assert recorded(tmp_path / "new.plant") == {"mushroom": 2}
    assert plants.load(tmp_path / "new.plant") == every_cap()


def test_a_kit_that_an_old_project_starts_to_use_is_the_newest(upgrade, tmp_path):
    upgrade()
    project = plants.load(RELEASE_1 / "templates" / "grass.plant").add(
        "Part", "Cap", part="cap", shapes="new-1"
    )
    project.save(tmp_path / "a.plant")
    assert recorded(tmp_path / "a.plant") == {"grass": 1, "mushroom": 2}


@pytest.mark.parametrize(
    ("setting", "options"), [("kit", ["fern", "mushroom"]), ("shapes", [["mushroom/straight"]])]
)
def test_a_kit_that_only_randomise_can_choose_is_recorded_too(setting, options, tmp_path):
    document = plants.Project().add("Part", kit="fern")._document
    plants.Project(edits.set_range(document, "Part", setting, {"from": options})).save(tmp_path / "a.plant")
    assert set(recorded(tmp_path / "a.plant")) == {"fern", "mushroom"}


def test_the_cache_and_the_pictures_of_shapes_tell_revisions_apart(old):
    before = plants.load(old).set("Cap.shapes", "dome")
    documents, cache = (before._document, before.with_kits_updated()._document), Cache()
    shared = [realise(Build(document, cache).geometry).positions.tobytes() for document in documents]
    assert shared == [realise(Build(document).geometry).positions.tobytes() for document in documents]
    assert shared[0] != shared[1]
    first, second = (shape_preview(d, d.node("Cap"), "dome").positions.tobytes() for d in documents)
    assert first != second


def test_a_roll_from_before_an_update_comes_back_as_it_looked(old):
    before = plants.load(old)._document
    after = plants.load(old).with_kits_updated()._document
    assert rolling.look_of(before) != rolling.look_of(after)
    assert rolling.brought_back(after, before) == before


def test_a_shape_of_a_later_revision_says_how_to_get_it(old, tmp_path):
    with pytest.raises(plants.SporelingError, match=r"Cap: 'new-0' needs a newer revision.*Update"):
        plants.load(old).set("Cap.shapes", "new-0")
    with pytest.raises(plants.SporelingError, match="Unknown shape"):
        plants.load(old).set("Cap.shapes", "teapot")
    by_hand = saved_at({"mushroom": 1}, tmp_path / "a.plant", every_cap().set("Cap.shapes", "dome,new-0"))
    assert "newer revision of the kit mushroom" in plants.generate(plants.load(by_hand)).warnings[0]


def test_a_users_kit_with_a_built_in_name_stays_live(old, tmp_path):
    own = shutil.copytree(folders.shipped("kits") / "mushroom", tmp_path / "mushroom")
    project = plants.load(saved_at({"mushroom": 9}, old))
    assert project.outdated_kits == () and "new-0" not in offered(project)
    shutil.copy(own / "kit.2.json", own / "kit.json")
    assert "new-0" in offered(project)
    project.with_kits_updated().save(old)
    assert recorded(old) == {"mushroom": 9}  # for a machine where nothing hides the built-in kit


@pytest.mark.parametrize(
    ("revision", "cause"),
    [
        (3, "revision 3 of the built-in kit 'mushroom'.*up to revision 2. Update Sporeling"),
        *((bad, "kit 'mushroom'.*not a whole number") for bad in (0, 1.5, "2", True, None)),
    ],
)
def test_a_revision_that_is_not_here_is_refused(old, revision, cause):
    with pytest.raises(plants.SporelingError, match=f"old.plant.*{cause}"):
        plants.load(saved_at({"mushroom": revision}, old))


def test_a_built_in_kit_of_a_later_release_is_refused(tmp_path):
    project = plants.Project(edits.update(every_cap()._document, "Cap", values={"kit": "baobab"}))
    with pytest.raises(plants.SporelingError, match=r"'baobab'.*does not have that kit. Update Sporeling"):
        plants.load(saved_at({"baobab": 1}, tmp_path / "a.plant", project))


def test_the_command_line_tries_an_update_and_then_makes_it(old, tmp_path):
    def run(*words):
        return CliRunner().invoke(program, list(map(str, words)))

    for flags, revision in (([], 1), (["--update-kits"], 2)):
        assert run("generate", old, "-o", tmp_path / "b.plant", *flags).exit_code == 0
        assert recorded(tmp_path / "b.plant") == {"mushroom": revision}
    assert "gone.plant" in run("update-kits", old, tmp_path / "gone.plant").stderr
    assert recorded(old) == {"mushroom": 1}
    assert "Updated mushroom" in run("update-kits", old).output
    assert recorded(old) == {"mushroom": 2}
    assert "already" in run("update-kits", old).output
    assert "mushroom, revision 2" in run("kits").output


def test_the_built_in_templates_use_the_newest_kits():
    """After a new revision, look at them, and run `sporeling update-kits templates/*.plant`."""
    assert [name for name in plants.templates() if plants.load(name).outdated_kits] == []


def with_leaflet_scaled(source, scale):
    part = source.parts["leaflet"]
    name, make = next(iter(part.makers.items()))

    def scaled(level):
        return replace(made := make(level), mesh=transform(made.mesh, [[scale, 0, 0], [0, 1, 0], [0, 0, 1]]))

    return replace(
        source, parts={**source.parts, "leaflet": replace(part, makers={**part.makers, name: scaled})}
    )


def test_the_script_adds_only_what_differs_and_never_writes_a_released_revision(tmp_path, monkeypatch):
    source, kit = build_kits.source_of("fern"), tmp_path / "kits" / "fern"
    monkeypatch.setattr(folders, "shipped", lambda name: tmp_path / name)
    monkeypatch.setattr(build_kits, "RELEASED", tmp_path / "released.txt")
    build_kits.RELEASED.touch()

    def files_after(scale, *flags):
        monkeypatch.setattr(build_kits, "source_of", lambda _: with_leaflet_scaled(source, scale))
        build_kits.main(["fern", *flags])
        return {path.relative_to(kit).as_posix(): path.read_bytes() for path in kit.rglob("*.*")}

    first = files_after(1, "--release")
    assert files_after(1 + 2e-7) == first  # rounding
    draft = files_after(1.5)
    assert draft.keys() - first.keys() == {
        "kit.2.json",
        f"leaflet/{next(iter(source.parts['leaflet'].makers))}.2.glb",
    }
    assert files_after(1) == first
    second = files_after(2, "--release")
    assert second.keys() == draft.keys() and second != draft and first.items() < second.items()
    third = files_after(1, "--release")
    assert third.keys() - second.keys() == {"kit.3.json"} and second.items() < third.items()
    assert read_kit(kit, 3).parts == read_kit(kit).parts
    assert build_kits.RELEASED.read_text().splitlines() == [
        build_kits.record_of(read_kit(kit, n)) for n in (1, 2, 3)
    ]
