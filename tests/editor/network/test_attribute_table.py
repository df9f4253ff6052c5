import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

import plants
from editor.network import AttributeTable, sheet_model
from editor.project.generation import Outcome
from plants.geometry.model import Geometry
from plants.graph import edits

LEFT = Qt.MouseButton.LeftButton


class Reader:
    def __init__(self, qtbot, project):
        self.qtbot, self.project = qtbot, project
        self.panel = AttributeTable(project)
        self.table, self.model = self.panel.table, self.panel.table.model()
        qtbot.addWidget(self.panel)
        self.panel.resize(1000, 300)
        self.panel.show()
        self.settle()

    def settle(self):
        self.qtbot.waitUntil(lambda: not self.project.busy, timeout=60_000)

    def hand_in(self, geometry):
        self.project.outcome = Outcome(node="Big", geometry=geometry)
        self.project.generated.emit()

    @property
    def tabs(self):
        bar = self.panel.tabs
        return {bar.tabText(i).split()[0]: i for i in range(bar.count()) if bar.isTabVisible(i)}

    def open(self, title):
        self.qtbot.mouseClick(self.panel.tabs, LEFT, pos=self.panel.tabs.tabRect(self.tabs[title]).center())

    def number(self, title):
        titles = [
            self.model.headerData(c, Qt.Orientation.Horizontal) for c in range(self.model.columnCount())
        ]
        return [each.lstrip("↑↓ ") for each in titles].index(title)

    def column(self, title, read=float):
        return [read(self.model.index(r, self.number(title)).data()) for r in range(self.model.rowCount())]

    def click_heading(self, title):
        header = self.table.horizontalHeader()
        x = header.sectionViewportPosition(self.number(title)) + 15
        self.qtbot.mouseClick(header.viewport(), LEFT, pos=QPoint(x, 8))


@pytest.fixture
def read(qtbot, opened):
    return lambda source: Reader(qtbot, opened(source))


def test_a_box_has_the_points_faces_and_corners_worked_out_by_hand(read):
    reader = read(plants.Project().add("Box", size=(1, 2, 3)))
    assert list(reader.tabs) == ["Points", "Faces", "Corners"]
    assert sorted(reader.column("position.z")) == [-1.5] * 4 + [1.5] * 4
    reader.open("Faces")
    assert sorted(reader.column("area")) == [2, 2, 3, 3, 6, 6]
    assert reader.column("normal.y") == reader.column("position.y")
    faces = [list(map(int, points.split())) for points in reader.column("points", str)]
    reader.open("Corners")
    assert reader.column("face") == [face for face in range(6) for _ in range(4)]
    assert reader.column("point") == [point for face in faces for point in face]


def test_it_follows_edits_and_the_preview_and_says_when_it_is_out_of_date(read):
    project = plants.Project().add("Box").add("Add Attribute", name="weight", value="@z * 2").add("Circle")
    reader = read(project.connect("Box", "Add Attribute"))
    assert set(reader.column("weight")) == {-1, 1}
    reader.project.edit(lambda d: edits.set_value(d, "Box", "size", (1, 1, 4)), "Set")
    reader.settle()
    assert set(reader.column("weight")) == {-4, 4}
    reader.project.edit(lambda d: edits.set_value(d, "Add Attribute", "value", "@nothing"), "Set")
    reader.settle()
    assert "before the error" in reader.panel.warning.text()
    reader.open("Faces")
    reader.project.preview("Circle")
    reader.settle()
    assert (list(reader.tabs), reader.panel.caption.text()) == (["Points", "Lines"], "Circle")
    assert reader.column("position.x")


def test_placements_are_those_that_the_csv_export_lists(read, tmp_path):
    project = plants.Project().add("Box").add("Seed", count=12).connect("Box", "Seed")
    plants.generate(project).export(tmp_path / "a.csv")
    rows = [line.split(",") for line in (tmp_path / "a.csv").read_text().splitlines()[1:]]
    reader = read(project)
    reader.open("Placements")
    assert len(rows) == 12
    assert reader.column("id", str) == [row[0] for row in rows]
    assert reader.column("position.x") == pytest.approx([float(row[3]) for row in rows], abs=1e-4)


def test_each_species_has_tables_of_its_own(read):
    project = plants.Project().add("Box").add("Seed", count=30).connect("Box", "Seed")
    reader = read(project.add("Grid").connect("Grid", "Seed"))
    reader.open("Placements")
    first = reader.column("id")
    reader.qtbot.keyClick(reader.panel.source, Qt.Key.Key_Down)
    assert 0 < len(first) < 30
    assert len({*first, *reader.column("id")}) == 30


def test_a_blank_project_has_an_empty_table(read):
    reader = read(plants.Project())
    assert (reader.model.rowCount(), reader.panel.caption.text()) == (0, "Nothing to show")


def test_a_heading_sorts_up_then_down_then_not_at_all(read):
    reader = read(plants.Project())
    reader.hand_in(Geometry.of([[2, 0, 0], [10, 0, 0], [-1, 0, 0]]))
    for values, top in (([-1, 2, 10], "2"), ([10, 2, -1], "1"), ([2, 10, -1], "0")):
        reader.click_heading("position.x")
        assert reader.column("position.x") == values
        assert reader.model.headerData(0, Qt.Orientation.Vertical) == top


def test_copied_cells_keep_their_digits_and_names_stay_text(read):
    reader = read(plants.Project())
    reader.hand_in(Geometry.of([[-0.123456, 0, 1]], **{"=a\tb": np.array(["-1+cmd"])}))
    reader.qtbot.keySequence(reader.table, "Ctrl+A")
    reader.qtbot.keySequence(reader.table, "Ctrl+C")
    assert QApplication.clipboard().text().splitlines() == [
        "position.x\tposition.y\tposition.z\t'=a b",
        "-0.123456\t0.0\t1.0\t'-1+cmd",
    ]


def test_of_millions_of_rows_only_those_in_view_are_read(read, monkeypatch):
    counts, cell_texts = [], sheet_model.cell_texts
    monkeypatch.setattr(
        sheet_model, "cell_texts", lambda values, *a: counts.append(len(values)) or cell_texts(values, *a)
    )
    positions = np.zeros((3_000_000, 3), np.float32)
    positions[:, 0] = np.arange(len(positions))
    reader = read(plants.Project())
    reader.hand_in(Geometry({"position": positions}))
    reader.qtbot.mouseClick(reader.table.viewport(), LEFT, pos=QPoint(10, 10))
    reader.qtbot.keySequence(reader.table, "Ctrl+End")
    reader.qtbot.keySequence(reader.table, "Ctrl+A")
    reader.panel.grab()
    top = reader.table.rowAt(0)
    assert top > 2_999_900
    assert float(reader.model.index(top, 0).data()) == top
    assert sum(counts) < 2000
    reader.hand_in(Geometry({"position": positions}))
    assert reader.table.rowAt(0) == top
