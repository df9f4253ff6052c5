"""Dressing a level with the real window's layer list and tools."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QToolButton

import plants
from editor.panels.source_picker import SourcePicker
from editor.window.ground_dialog import HeightmapSize
from plants.editing import level_edits

LEFT, CTRL, SHIFT = (
    Qt.MouseButton.LeftButton,
    Qt.KeyboardModifier.ControlModifier,
    Qt.KeyboardModifier.ShiftModifier,
)
PLAIN = Qt.KeyboardModifier.NoModifier


class Dresser:
    """Each of its public methods but `plants` and `pixel` is one action."""

    def __init__(self, artist):
        self.artist, self.qtbot, self.actions = artist, artist.qtbot, 0

    @property
    def viewport(self):
        return self.artist.window.tab.viewport

    @property
    def list(self):
        return self.artist.window.workspace.layers.panel(self.artist.window.tab)

    def plants(self, layer):
        """The (n, 3) places of a layer's plants, as the document has them."""
        landscape = level_edits.landscape(self.artist.project.document, "Level")
        (own,) = (plan for plan in landscape.layers if plan.node.name == layer)
        return landscape.positions(own, landscape.bounds)

    def pixel(self, x, y, z=None):
        view = self.viewport.view
        if z is None:
            z = self.artist.project.outcome.landscape.ground.drop(np.array([[x, y]], float))[0][0]
        return QPointF(*view.camera.project(np.array([[x, y, z]]) - view.origin, view.extent)[0][0]).toPoint()

    def _acted(self):
        self.actions += 1
        if self.artist.window.tab is not None:
            self.artist.settle()

    def click(self, widget, position=None, modifier=PLAIN):
        QApplication.processEvents()
        position = position or widget.rect().center()
        assert widget.isEnabled() and widget.visibleRegion().contains(position), "it would need scrolling to"
        self.qtbot.mouseClick(widget, LEFT, modifier, position)
        self._acted()

    def press_button(self, text, parent=None):
        QApplication.processEvents()
        buttons = (parent or self.artist.window).findChildren(QAbstractButton)
        named = (b for b in buttons if b.isVisible() and b.text() == text and not b.property("heading"))
        (button,) = (b for b in named if b not in self._listed())
        self.click(button)

    def _listed(self):
        return self.list.findChildren(QToolButton) if self.artist.window.tab else ()

    def choose_file(self, path):
        self.artist.will_choose(path)
        self.actions += 1

    def type(self, entry, text):
        self.artist.type(entry, text, enter=False)
        self._acted()

    def drag(self, pixels, modifier=PLAIN, widget=None):
        widget = widget or self.viewport.view
        self.qtbot.mousePress(widget, LEFT, modifier, pixels[0])
        for pixel in pixels[1:]:
            self.qtbot.mouseMove(widget, pixel)
        self.qtbot.mouseRelease(widget, LEFT, modifier, pixels[-1])
        self._acted()

    def drag_over(self, places, modifier=PLAIN):
        self.drag([self.pixel(x, y) for x, y in places], modifier)

    def double_click(self, widget, position):
        self.qtbot.mouseDClick(widget, LEFT, pos=position)
        self._acted()

    def key(self, keys):
        self.viewport.view.setFocus()
        self.artist.press(keys)
        self._acted()


def dress(hand, folder, size, species):
    """From the start page to a clearing with a path. Gives the path as it was drawn, and the clearing's radius."""
    x, y = np.meshgrid(*[np.linspace(-3, 3, 65)] * 2)
    heights = 0.5 + 0.25 * np.sin(x) * np.cos(0.8 * y) + 0.07 * x
    Image.fromarray((heights * 65535).astype(np.uint16)).save(folder / "hills.png")
    hand.press_button("Blank Level")
    hand.choose_file(folder / "hills.png")
    hand.press_button("Ground")
    dialog = hand.artist.dialog(HeightmapSize)
    assert (dialog.width_entry.text(), dialog.height_entry.text()) == ("60", "5")
    if size != 60:
        hand.type(dialog.width_entry, str(size))
    hand.press_button("Import", dialog)
    hand.click(hand.list.add)
    gallery = hand.artist.dialog(SourcePicker).gallery
    for name in species:
        hand.click(gallery.tile(name), modifier=PLAIN if name == species[-1] else CTRL)
    turn, along = np.linspace(0, 6.2, 40), np.linspace(-0.48, 0.48, 50)
    path, radius = size * np.column_stack([0.08 * np.sin(8 * along), along]), size / 4.5
    hand.press_button("Clearing")
    hand.drag_over(radius * np.column_stack([np.cos(turn), np.sin(turn)]))
    hand.press_button("Path")
    hand.drag_over(path)
    return path, radius


@pytest.fixture
def hand(artist, monkeypatch):
    # The picture is tested with the viewport. The tools ask the scene, and not its pixels.
    monkeypatch.setattr("editor.viewport.frames.FrameScheduler.request", lambda *_: None)
    return Dresser(artist)


def boxes(tmp_path):
    """A small level of cheap plants: posts, and pebbles."""
    post = plants.Project().add("Box", size=(0.6, 0.6, 3))
    post.save(tmp_path / "post.plant")
    level = plants.Project().add("Level", size=20).add("Grid", "Ground", width=20, depth=20)
    level = level.connect("Ground", "Level", "ground").lock("Ground.width").lock("Ground.depth")
    even = {"patchiness": 0, "likes_edges": 0, "scale": 1, "edge_scale": 1}
    level = level.add_layer(tmp_path / "post.plant", "Posts", density=0.03, min_separation=3, **even)
    return level.add_layer(
        plants.Project().add("Box", size=0.1), "Pebbles", density=2, min_separation=0.3, **even
    )


def within(places, centre, radius):
    return int((np.linalg.norm(places[:, :2] - centre, axis=1) < radius).sum())


def test_a_blank_level_on_your_own_terrain_becomes_a_clearing_in_fifteen_actions(hand, tmp_path):
    path, radius = dress(hand, tmp_path, 36, ["grass-clump", "bracken", "birch"])
    assert hand.actions <= 15
    project, names = hand.artist.project, ["Birch layer", "Bracken layer", "Grass clump layer"]
    assert list(hand.list.rows) == names and not project.notes and project.error is None
    trees, ferns, grass = map(hand.plants, names)
    assert len(trees) >= 8 and len(ferns) > 50 and np.ptp(grass[:, 2]) > 2
    assert not within(trees, (0, 0), 0.95 * radius) and within(grass, (0, 0), radius) > 2 * np.pi * radius**2
    on_path = [sum(within(places, point, 0.6) for point in path) for places in (trees, ferns, grass)]
    assert on_path[:2] == [0, 0] and on_path[2] < 0.1 * sum(within(grass, point + 3, 0.6) for point in path)
    assert 3 < len(hand.artist.value("Path.points")) < 12 and len(hand.artist.value("Clearing.points")) < 14
    assert {pool.source for pool in project.scene.pools} == set(names)


def test_the_list_sets_density_hides_solos_reorders_and_counts(hand, tmp_path):
    artist, project = hand.artist, hand.artist.open(boxes(tmp_path))
    posts, pebbles = hand.list.rows.values()
    before, places = project.document, hand.plants("Pebbles")

    def shown():
        return {pool.source: len(pool.placements["id"]) for pool in project.scene.pools}

    hand.qtbot.waitUntil(lambda: hand.list.costs.is_current)
    assert hand.list.costs.costs["Pebbles"] == (len(places), 12 * len(places), True)
    assert pebbles.cost.text().startswith(f"{len(places)} plants")
    camera, counts = hand.viewport.view.camera, shown()
    hand.viewport.view.camera = camera = camera.zoomed(1.1, None)
    hand.click(pebbles.solo)
    assert list(shown()) == ["Pebbles"] and project.document is before and hand.viewport.view.camera == camera
    hand.click(pebbles.solo)
    hand.click(posts.eye)
    assert list(shown()) == ["Pebbles"] and np.array_equal(hand.plants("Pebbles"), places)
    project.undo()
    artist.settle()
    assert list(shown()) == list(counts)

    artist.drag(pebbles.slider.handles, 0.75, 0.5, 0.25)
    assert 0.004 < artist.value("Pebbles.density") < 0.03 and pebbles.crowded.isHidden()
    project.undo()
    assert project.document == before
    artist.type(pebbles.entry, "9")
    hand.click(pebbles.crowded)
    assert pebbles.crowded.isHidden() and not project.notes and len(hand.plants("Pebbles")) > 8 * 400

    start = pebbles.picture.geometry().center()
    hand.drag([start, start - QPoint(0, 30), start - QPoint(0, posts.height() + 20)], widget=pebbles)
    assert level_edits.layers(project.document, "Level") == list(hand.list.rows) == ["Pebbles", "Posts"]
    hand.list.commands["down"].trigger()
    hand.list.commands["remove"].trigger()
    assert [node.name for node in project.document.nodes] == ["Level", "Ground", "Post", "Posts"]
    artist.window.new_blank()
    assert artist.window.workspace.layers.isHidden()


def test_the_brush_adds_thins_and_erases_only_under_it(hand, tmp_path):
    project = hand.artist.open(boxes(tmp_path).add_clearing([(-9, -9), (0, -9), (0, 0), (-9, 0)]))
    project.edit(lambda d: plants.Project(d).set("Pebbles.in_clearings", 0)._document, "Clear")
    strip, bare, full = hand.viewport.tool_strip, (-4.5, -4.5), (5, 5)
    before = hand.plants("Pebbles")
    hand.press_button("Paint", strip)
    hand.click(hand.list.rows["Pebbles"], QPoint(20, 20))
    hand.click(strip.widgetForAction(strip.modes["thin"]))
    hand.drag_over([bare])
    hand.drag_over([full])
    thinned = hand.plants("Pebbles")
    assert (
        not within(thinned, bare, 2.5) and 0.3 < within(thinned, full, 2.6) / within(before, full, 2.6) < 0.7
    )
    hand.click(strip.widgetForAction(strip.modes["add"]))
    hand.drag_over([bare])
    added = hand.plants("Pebbles")
    assert within(added, bare, 2.5) == pytest.approx(2 * np.pi * 2.5**2, rel=0.3)
    assert within(added, (5, -5), 4) == within(before, (5, -5), 4)
    hand.drag_over([bare], SHIFT)
    assert not within(hand.plants("Pebbles"), bare, 2.5) and not hand.artist.value("Posts.strokes")
    post = hand.plants("Posts")[0, :2]
    hand.click(strip.widgetForAction(strip.modes["erase"]))
    hand.click(strip.widgetForAction(strip.all_layers))
    hand.drag_over([post])
    assert not within(hand.plants("Posts"), post, 2.5) and not within(hand.plants("Pebbles"), post, 2.5)


def test_one_plant_is_placed_turned_scaled_moved_and_leads_to_its_species(hand, tmp_path):
    artist, project = hand.artist, hand.artist.open(boxes(tmp_path).set("Posts.density", 0))
    view, poses = hand.viewport.view, hand.viewport.poses
    hand.click(hand.list.rows["Posts"], QPoint(20, 20))
    hand.press_button("Place")
    hand.click(view, hand.pixel(2, -3))
    assert hand.plants("Posts") == pytest.approx(np.array([[2, -3, 0]]), abs=0.1)
    hand.drag([hand.pixel(*poses.handles()[0] + view.origin), hand.pixel(4, -3), hand.pixel(2, 3)])
    top, foot = hand.pixel(*poses.handles()[1] + view.origin), hand.pixel(2, -3)
    hand.drag([top, top - QPoint(0, 10), top - (foot - top)])
    (edit,) = artist.value("Posts.edits")
    assert edit["turn"] == pytest.approx(90, abs=3) and edit["scale"] == pytest.approx(2, abs=0.1)
    hand.key(",")
    assert artist.value("Posts.edits")[0]["turn"] == edit["turn"] + 15
    hand.key("Escape")
    hand.key("Escape")
    project.select("Level")
    hand.click(view, hand.pixel(2, -3, 1.5))
    assert project.selected == "Posts" and not hand.viewport.commands["pin"].isEnabled()
    hand.drag([hand.pixel(2, -3, 0.4), hand.pixel(0, 0, 0.4), hand.pixel(-4, 1, 0.4)])  # under its handles
    assert hand.plants("Posts") == pytest.approx(np.array([[-4, 1, 0]]), abs=0.7)
    hand.double_click(view, hand.pixel(*hand.plants("Posts")[0, :2], 1.5))
    assert project.selected == "Post" and artist.project.path == tmp_path / "post.plant"


def test_a_path_is_clicked_out_and_reshaped(hand, tmp_path):
    artist, project = hand.artist, hand.artist.open(boxes(tmp_path))
    view, before = hand.viewport.view, project.document

    def points():
        return np.array(artist.value("Path.points"))[:, :2]

    hand.key("L")
    hand.click(view, hand.pixel(3, 3))
    hand.key("Escape")
    assert project.document is before
    for x in (-8, 0, 8):
        hand.click(view, hand.pixel(x, 0))
    hand.key("Return")
    assert points() == pytest.approx(np.array([(-8, 0), (0, 0), (8, 0)]), abs=0.1)
    assert not within(hand.plants("Pebbles"), (4, 0), 0.7)
    hand.double_click(view, hand.pixel(4, 0))
    hand.drag_over([(4, 0), (4, 2), (4, 6)])
    hand.double_click(view, hand.pixel(0, 0))
    assert points() == pytest.approx(np.array([(-8, 0), (4, 6), (8, 0)]), abs=0.15)
    assert within(hand.plants("Pebbles"), (4, 0), 1.2) and not within(hand.plants("Pebbles"), (4, 6), 0.6)
    project.select("Level")
    hand.click(view, hand.pixel(4, 6))
    assert project.selected == "Path"


def test_a_dropped_project_becomes_a_layer_and_the_level_survives_rolls(hand, tmp_path):
    artist = hand.artist
    project, window = artist.open(boxes(tmp_path).add_path([(0, -9), (0, 9)])), artist.window
    artist.will_answer("Add as a Layer")
    window.take_files([tmp_path / "post.plant"])
    assert list(hand.list.rows) == ["Posts", "Post 2 layer", "Pebbles"] and project.selected == "Post 2 layer"
    before, path = hand.plants("Pebbles"), artist.value("Path.points")
    for action in ("roll", "roll_layout"):
        window.menus.actions[action].trigger()
        artist.settle()
        assert project.error is None and not np.array_equal(
            before[:5], (before := hand.plants("Pebbles"))[:5]
        )
    assert artist.value("Path.points") == path and window.autosave.flush()


def test_a_level_from_the_start_page_opens_on_its_layers_after_another_project(artist):
    artist.open(plants.Project().add("Box", size=[1, 1, 2.5]))
    figures = artist.window.tab.status.figures
    artist.qtbot.waitUntil(lambda: figures.text().startswith("2.5 m tall"), timeout=60_000)
    artist.window.show_start()
    artist.window.new_level()
    artist.qtbot.waitUntil(lambda: not artist.window.workspace.layers.visibleRegion().isEmpty())
