import json
import shutil

import numpy as np
import pytest

import plants
from plants.base import folders, limits
from plants.graph import edits
from plants.graph.cache import Cache
from plants.graph.evaluator import Evaluator
from plants.graph.randomise import randomised

MUSHROOM = plants.load("mushroom")
AGARIC = plants.load("fly-agaric")


def test_a_roll_depends_only_on_its_seed():
    assert MUSHROOM.randomised(3).randomised(7) == MUSHROOM.randomised(7) != MUSHROOM.randomised(8)
    assert MUSHROOM.randomised(7).seed == 7


def test_randomise_redraws_shapes_colours_and_numbers_but_spares_the_locked():
    locked = MUSHROOM.set("Stem.colour", "#123456").lock("Stem.colour")
    rolls = [locked.randomised(seed) for seed in range(20)]
    for path in ("Cap.shapes", "Cap.colour", "Cap.width", "Seed.count"):
        assert len({str(roll.get(path)) for roll in rolls}) > 6, path
    assert {roll.get("Stem.colour") for roll in rolls} == {"#123456"}


def test_a_roll_stays_within_its_range():
    document = edits.set_range(AGARIC._document, "Seed", "count", "3..5")
    assert {randomised(document, seed).node("Seed").value("count") for seed in range(40)} == {3, 4, 5}


def test_randomising_one_node_leaves_the_others_and_the_seed():
    before = MUSHROOM._document
    after = randomised(before, 5, only=["Cap"])
    assert [new.name for old, new in zip(before.nodes, after.nodes, strict=True) if old != new] == ["Cap"]
    assert after.seed == before.seed


def test_a_small_variation_stays_near():
    start = AGARIC.set("Distort.amount", 0.5)._document
    assert 0.45 < randomised(start, 1, amount=0.1).node("Distort").value("amount") < 0.5


def reruns(before, after):
    cache = Cache()
    Evaluator(before._document, cache).evaluate()
    evaluator = Evaluator(after._document, cache)
    evaluator.evaluate()
    return set(evaluator.ran)


def test_only_the_edited_branch_runs_again():
    assert reruns(AGARIC, AGARIC) == set()
    assert reruns(AGARIC, AGARIC.set("Ring.width", 1.3)) == {"Ring", "Stem", "Distort", "Seed"}
    assert reruns(AGARIC, AGARIC.set("Distort.amount", 0.1)) == {"Distort", "Seed"}
    assert "Gills" in reruns(AGARIC, AGARIC.set("Controls.age", 0.3))


def test_the_cache_keeps_warnings_and_stays_within_its_budget():
    cache, crowded = Cache(8 * 2**20), AGARIC.set("Seed.radius", 0.05)._document
    first, second = (Evaluator(crowded, cache).evaluate().notes for _ in range(2))
    assert first and first == second
    for seed in range(12):
        Evaluator(AGARIC.with_seed(seed)._document, cache).evaluate()
    held = {
        id(array): array.nbytes for result in cache._results.values() for array in result.geometry.arrays()
    }
    assert 0 < sum(held.values()) <= cache.nbytes <= 8 * 2**20


def test_wires_that_make_a_cycle_or_carry_the_wrong_data_are_refused():
    with pytest.raises(plants.SporelingError, match="cycle"):
        AGARIC.connect("Stem", "Cap")
    with pytest.raises(plants.SporelingError, match="takes mesh, and Line gives lines"):
        AGARIC.add("Line").connect("Line", "Cap", "shape")


def test_a_duplicate_has_its_own_names_and_chances():
    document = edits.duplicate(AGARIC._document, "Cap")
    assert document.node("Stem").children[:2] == ("Cap", "Cap 2")
    assert document.node("Cap 2").children == ("Gills 2", "Warts 2")
    assert len({node.salt for node in document.nodes}) == len(document.nodes)


def test_nesting_is_refused_past_the_limit_and_works_up_to_it():
    project = plants.Project().add("Box", "0")
    for depth in range(1, limits.NESTING):
        project = project.add("Part", str(depth)).connect(str(depth - 1), str(depth))
    assert plants.generate(project).triangles > 100 * limits.NESTING
    with pytest.raises(plants.SporelingError, match="nested over the limit"):
        project.add("Merge").connect(str(limits.NESTING - 1), "Merge")


def test_a_saved_project_is_the_same_when_loaded(tmp_path):
    project = MUSHROOM.randomised(4).lock("Cap.colour").delete_plant("Seed", 2).with_triangle_limit(10**6)
    project = plants.Project(edits.rename(project._document, "Cap", 'Шляпка "1"\n{x}'))
    project.save(tmp_path / "a.plant")
    assert plants.load(tmp_path / "a.plant") == project
    assert plants.load(tmp_path / "a.plant").randomised(9) == project.randomised(9)


def test_a_project_moves_with_its_files_and_its_kit(tmp_path):
    here = tmp_path / "here"
    shutil.copytree(folders.shipped("kits") / "mushroom", here / "art" / "mine")
    plants.generate(plants.Project().add("Grid")).export(here / "art" / "ground.glb")
    project = AGARIC.set("Cap.kit", here / "art" / "mine").with_ground(here / "art" / "ground.glb", size=4)
    project.save(here / "a.plant")
    expected = plants.generate(project)
    assert str(tmp_path) not in (here / "a.plant").read_text()
    here.rename(tmp_path / "there")
    moved = plants.generate(plants.load(tmp_path / "there" / "a.plant"))
    assert (moved.triangles, moved.warnings) == (expected.triangles, [])


def test_a_kit_beside_a_project_is_still_found_after_saving_elsewhere(tmp_path):
    shutil.copytree(folders.shipped("kits") / "mushroom", tmp_path / "a" / "kits" / "mine")
    AGARIC.save(tmp_path / "a" / "a.plant")
    plants.load(tmp_path / "a" / "a.plant").set("Cap.kit", "mine").save(tmp_path / "b" / "b.plant")
    assert plants.generate(plants.load(tmp_path / "b" / "b.plant")).warnings == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_project_saved_by_a_windows_editor_opens(tmp_path, encoding):
    project = plants.Project(edits.rename(AGARIC._document, "Cap", "Pilé"))
    project.save(path := tmp_path / "é a.PLANT")
    path.write_bytes(path.read_text("utf-8").rstrip().replace("\n", "\r\n").encode(encoding))
    assert plants.load(path) == project


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: data.update(version=data["version"] + 1), "newer Sporeling"),
        (lambda data: data.pop("format"), "not a Sporeling project"),
        (lambda data: data.update(nodes=5), "'nodes'"),
        (lambda data: data.update(output="Gone"), "Unknown node 'Gone'"),
        (lambda data: data.update(seed=-1), "seed"),
        (lambda data: data.update(kits=["//server/kit"]), "network address"),
        (lambda data: data["nodes"][1].update(kind="Sead"), "Did you mean 'Seed'"),
        (lambda data: data["nodes"][1]["settings"].update(radius=float("nan")), "radius: nan"),
        (lambda data: data["nodes"][1]["randomise"].update(count={"from": []}), "at least one"),
        (lambda data: data["nodes"][4]["inputs"].update(children=["Stem"]), "cycle"),
        (lambda data: data["nodes"].append(data["nodes"][0]), "Two nodes"),
        (lambda data: data["nodes"].extend([{}] * limits.NODES), "limit"),
    ],
)
def test_a_broken_project_names_the_file_and_the_cause(tmp_path, change, cause):
    AGARIC.save(path := tmp_path / "broken.plant")
    change(data := json.loads(path.read_text()))
    path.write_text(json.dumps(data))
    with pytest.raises(plants.SporelingError, match=f"broken.plant.*{cause}"):
        plants.load(path)


def test_a_truncated_project_names_the_line(tmp_path):
    AGARIC.save(path := tmp_path / "cut.plant")
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(plants.SporelingError, match=r"cut\.plant is not valid JSON.*line \d+"):
        plants.load(path)


def test_a_range_in_a_plain_setting_is_drawn_for_each_plant():
    project = plants.Project().add("Box", size="1..2").add("Seed", count=6, radius=30).connect("Box", "Seed")
    boxes = Evaluator(project._document).evaluate().geometry.pools[0].prototypes
    widths = [np.ptp(boxes.positions[boxes.plants == plant, 0]) for plant in range(6)]
    assert len(set(widths)) == 6
    assert 1 <= min(widths) < max(widths) <= 2


def test_comments_and_trailing_commas_typed_by_hand_are_forgiven(tmp_path):
    text = '{"format": "sporeling-project", "version": 1, "title": "a // b,]", "nodes": [], // none yet\n}'
    (tmp_path / "a.plant").write_text(text)
    assert plants.load(tmp_path / "a.plant")._document.title == "a // b,]"


def test_a_file_of_another_kind_is_refused_by_its_extension(tmp_path):
    (tmp_path / "rock.stl").write_text("solid")
    with pytest.raises(plants.SporelingError, match=r"'\.stl' is not a known extension.*\.plant.*\.glb"):
        plants.load(tmp_path / "rock.stl")
    with pytest.raises(plants.SporelingError, match=r"must end in \.plant"):
        AGARIC.save(tmp_path / "rock.stl")
    assert (tmp_path / "rock.stl").read_text() == "solid"
