"""Photographs the graph view for its page of the docs: `python -m scripts.graph_picture [FILE]`."""

import os
import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication, QVBoxLayout, QWidget

import plants
from editor.network import AttributeTable, GraphView
from editor.project.open_project import OpenProject
from editor.widgets import theme
from plants.graph import edits
from scripts.screenshots import photograph, wait_while

PICTURE = Path(__file__).parent.parent / "docs" / "pictures" / "graph-view.png"


def network() -> plants.Project:
    project = plants.Project().add("Curve", "Path").add("Circle", "Section", radius=0.05).add("Sweep", "Twig")
    project = project.connect("Path", "Twig", "path").connect("Section", "Twig", "section")
    project = (
        project.add("Scatter Points", "Buds").add("Cube Sphere", "Berry").add("Copy to Points", "Berries")
    )
    project = project.connect("Twig", "Buds").connect("Berry", "Berries").connect("Buds", "Berries", "points")
    project = project.add("Greeble", "Bark").add("Merge", "Sprig")
    for source, target in (("Twig", "Bark"), ("Berries", "Sprig"), ("Bark", "Sprig")):
        project = project.connect(source, target)
    return project


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    theme.apply_theme(QApplication([]))
    project = OpenProject(edits.update(network()._document, "Bark", bypassed=True))
    project.preview("Buds")
    project.select("Twig")
    page = QWidget()
    layout = QVBoxLayout(page)
    layout.setContentsMargins(0, 0, 0, 0)
    graph = GraphView(project)
    layout.addWidget(graph, 2)
    layout.addWidget(AttributeTable(project), 1)
    page.setFixedSize(1160, 520)
    page.show()
    graph.setFocus()
    wait_while(lambda: project.busy)
    photograph(page, Path(sys.argv[1]) if len(sys.argv) > 1 else PICTURE)
    project.close()


if __name__ == "__main__":
    main()
