"""Following a source, and saving, moving and packing a project that has one."""

import json
import shutil

import pytest
from click.testing import CliRunner

import plants
from plants.base import folders, limits
from plants.cli import program
from plants.dependencies import files_read
from plants.graph import storage
from tests.properties.networks import fingerprint, write_files
from tests.species.conftest import built, post, scattered, sizes, using


def notes(project):
    return " ".join(map(str, built(project).notes))


def test_a_file_is_followed_while_it_can_be_read_and_then_the_copy_is_used(file, tmp_path):
    project = using(file)
    post().set("Controls.tall", 4).save(file)
    assert sizes(project)[0, 2] == 4 == project.get("Post.tall")
    project.save(tmp_path / "level.plant")
    assert json.loads((tmp_path / "level.plant").read_text())["nodes"][0]["settings"] == {
        "source": "art/post.plant"
    }
    for spoil, cause in ((lambda: file.write_text("{"), "not valid JSON"), (file.unlink, "no such file")):
        spoil()
        again = plants.load(tmp_path / "level.plant")
        assert sizes(again)[0, 2] == 4 and "uses its own copy" in notes(again) and cause in notes(again)
    post().save(file)
    assert sizes(again)[0, 2] == 2 and not notes(again)


def test_overrides_links_ranges_and_one_shared_copy_are_saved(tmp_path):
    project = using("clover", age="Controls.age", roll=2).with_control("Controls.age", 0.4)
    project = project.with_control("Controls.tint", "red", "colour").set("Post.Plant.color", "Controls.tint")
    project = (
        project.lock("Post.Distort.amount").add("Species", source="clover").add("Species", source=post())
    )
    project.save(tmp_path / "a.plant")
    assert plants.load(tmp_path / "a.plant") == project
    copies = json.loads((tmp_path / "a.plant").read_text())["copies"]
    assert [copy["for"] for copy in copies] == [["Post", "Species"], ["Species 2"]]


def test_a_source_that_is_retyped_in_the_file_does_not_keep_the_old_copy(tmp_path):
    using("clover").save(path := tmp_path / "a.plant")
    path.write_text(path.read_text().replace('"source": "clover"', '"source": "stone"', 1))
    assert plants.load(path) == using("stone")


def test_an_override_waits_while_the_source_has_no_place_for_it(file, tmp_path):
    using(file, tall=7).save(level := tmp_path / "level.plant")
    plants.Project().add("Box").save(file)
    plants.load(level).save(level)
    assert "tall is not set" in notes(plants.load(level))
    assert not notes(plants.load(level).set("Post.tall", None))
    post().with_control("Controls.tall", 2, low=0, high=3).save(file)
    assert "outside the limits" in notes(plants.load(level))
    assert not notes(plants.load(level).set("Post.tall", 3))
    post().save(file)
    assert sizes(plants.load(level))[0, 2] == 7


def test_a_built_in_template_is_kept_until_it_is_updated(tmp_path, monkeypatch):
    (shipped := tmp_path / "templates").mkdir()
    real = folders.shipped
    monkeypatch.setattr(folders, "shipped", lambda name: shipped if name == "templates" else real(name))
    post().save(shipped / "post.plant")
    for path in (level := tmp_path / "level.plant", shipped / "level.plant"):
        scattered(using("post", season=0.25), count=1).save(path)
    assert "copies" not in (shipped / "level.plant").read_text() and not plants.load(level).outdated_species
    post().set("Controls.tall", 4).save(shipped / "post.plant")
    old = plants.load(level)
    assert old.outdated_species == ("Post",) and old.get("Post.tall") == 2
    assert old.add("Species", source="post").get("Species.tall") == 2
    new = old.with_species_updated()
    assert (new.outdated_species, new.get("Post.tall"), new.get("Post.season")) == ((), 4, 0.25)
    assert plants.load("level").get("Post.tall") == 4
    words = [
        "generate",
        str(level),
        "--update-species",
        "--set",
        "Post.season=",
        "--set",
        "Post.Seed.scale=2",
    ]
    assert CliRunner().invoke(program, [*words, "-o", str(tmp_path / "b.plant")]).exit_code == 0
    assert [*map(plants.load(tmp_path / "b.plant").get, ("Post.tall", "Post.season", "Post.Seed.scale"))] == [
        4,
        0.5,
        2,
    ]


def test_a_template_of_the_users_is_followed(sporeling_home):
    (sporeling_home / "templates").mkdir()
    post().save(own := sporeling_home / "templates" / "mine.plant")
    project = using("mine")
    post().set("Controls.tall", 4).save(own)
    assert sizes(project)[0, 2] == 4 and own in files_read(project._document)


def test_a_source_is_never_written_over(file):
    project, before = scattered(using(using(file))), file.read_bytes()
    for write in (project.save, plants.generate(project).export):
        with pytest.raises(plants.SporelingError, match=r"post\.plant"):
            write(file)
    assert file.read_bytes() == before


def test_a_cycle_is_reported_and_the_project_still_opens_and_saves(file, tmp_path):
    using(file).save(other := tmp_path / "other.plant")
    node = {"name": "Back", "kind": "Species", "settings": {"source": "../other.plant"}}
    file.write_text(json.dumps({"format": storage.FORMAT, "version": 2, "output": "Back", "nodes": [node]}))
    project = plants.load(other)
    with pytest.raises(plants.SporelingError, match=r"own source: post\.plant > other\.plant > post\.plant"):
        plants.generate(project)
    project.save(tmp_path / "third.plant")
    assert sizes(project.set("Post.source", post()))[0, 2] == 2


def test_nesting_has_a_limit():
    project = post()
    for _ in range(limits.SOURCE_DEPTH):
        project = using(project)
    assert sizes(project.set("Post." * limits.SOURCE_DEPTH + "tall", 3))[0, 2] == 3
    with pytest.raises(plants.SporelingError, match="nested over the limit of 8"):
        built(using(project))


@pytest.fixture
def level(tmp_path):
    """A project whose sources have a kit, an image and a model of their own, in other folders."""
    art = write_files(tmp_path / "art")
    shutil.copytree(folders.shipped("kits") / "mushroom", art / "own")
    source = plants.Project().add("Part").with_kit(art / "own").set("Part.kit", "own")
    source = source.add("Import Model", file=art / "model.obj").add("Material", image=art / "image.png")
    source = source.connect("Import Model", "Material").add("Merge")
    source.connect("Part", "Merge").connect("Material", "Merge").save(art / "thing.plant")
    other = write_files(tmp_path / "other", 2)
    project = using(art / "thing.plant").add("Species", source=art / "thing.plant").add("Merge")
    project = project.set("Species.Material.image", other / "image.png").add(
        "Species", source=other / "model.obj"
    )
    for name in ("Post", "Species", "Species 2"):
        project = project.connect(name, "Merge")
    project.save(tmp_path / "level.plant")
    return tmp_path / "level.plant"


def test_a_copy_finds_the_sources_own_files(level, tmp_path):
    before = fingerprint(built(plants.load(level), 1).geometry)
    names = {"art/thing.plant", "art/own/kit.json", "art/image.png", "other/image.png", "other/model.obj"}
    assert {tmp_path / name for name in names} <= files_read(plants.load(level)._document)
    (tmp_path / "art" / "thing.plant").unlink()
    assert fingerprint(built(plants.load(level), 1).geometry) == before


def test_a_pack_holds_the_sources_and_their_files(level, tmp_path):
    before = built(plants.load(level), 1).geometry
    report = plants.pack(level, tmp_path / "pack")
    assert plants.pack(level, tmp_path / "pack").files == report.files and not report.warnings
    for folder in ("art", "other"):
        shutil.rmtree(tmp_path / folder)
    moved = (tmp_path / "pack").rename(tmp_path / "moved")
    project = plants.load(moved / "level.plant")
    after = built(project, 1)
    assert not after.notes and fingerprint(after.geometry) == fingerprint(before)
    assert [path.name for path in (moved / "species").iterdir()] == ["thing.plant"]
    assert all(moved in path.parents for path in files_read(project._document))


def test_a_live_follows_the_file_when_it_is_updated(file):
    live = plants.Live(using(file))
    post().set("Controls.tall", 4).save(file)
    live.update()
    low, high = live.get_tight_bounds()
    assert high.z - low.z == pytest.approx(4)
