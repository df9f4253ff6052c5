from PySide6.QtWidgets import QFileDialog

import plants
from tests.readers.samples import PYRAMID, written


def test_the_menu_packs_the_project_as_it_is_now_and_asks_before_replacing(artist, tmp_path):
    def pack_into(folder):
        artist.monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
        artist.window.menus.actions["pack"].trigger()

    model, packed = written(tmp_path / "spike.obj", PYRAMID), tmp_path / "out" / "glade.plant"
    project = artist.open(plants.load(model).set("Seed.count", 2))
    project.save(tmp_path / "work" / "glade.plant")
    pack_into(packed.parent)
    assert "with 1 file." in artist.window.tab.passing.text.text()
    assert plants.load(packed).get("Model.file") == str(packed.parent / "models" / "spike.obj")

    artist.window.tab.roll(5)
    for answer, seed in (("Cancel", 0), ("Replace", 5)):
        artist.will_answer(answer)
        pack_into(packed.parent)
        assert plants.load(packed).seed == seed
    pack_into(tmp_path / "work")
    assert "the project's own file" in artist.read_message()
    assert project.unsaved and plants.load(project.path).seed == 0
