"""Exporting from the editor: the dialog, and the work that it starts."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from plants.base.identity import same_file
from plants.graph.document import Document

from ..project.open_project import OpenProject
from ..widgets import popups
from .dialog import ExportDialog
from .plan import Plan, chosen_places, note_place
from .running import ExportRun


def export(project: OpenProject, parent: QWidget) -> None:
    """Ask how, and export the project."""
    _ask(project, parent, ())


def export_again(project: OpenProject, parent: QWidget) -> None:
    """Export as last time. It asks first if this user has never chosen that file."""
    project.check_file()
    plan = Plan.remembered(project.document)
    if plan.path is not None and str(plan.path) in chosen_places():
        _run(project, plan, [project.document], parent, quiet=True)
    else:
        export(project, parent)


def export_several(project: OpenProject, documents: Sequence[Document], parent: QWidget) -> None:
    """Ask how, and export each document to numbered files: all of them, or none."""
    if documents:
        _ask(project, parent, tuple(documents))


def _ask(project: OpenProject, parent: QWidget, starred: Sequence[Document]) -> None:
    dialog = ExportDialog(project, parent.window(), len(starred))

    def start() -> None:
        plan = dialog.plan()
        assert plan.path is not None
        # Export Again stays the way to export the project itself, where it went before.
        kept = replace(Plan.remembered(project.document), options=plan.options) if starred else plan
        project.apply(replace(project.document, export=kept.stored()), "Export Settings")
        if not starred:
            note_place(plan.path)
        _run(project, plan, starred or [project.document], parent, quiet=False)

    dialog.accepted.connect(start)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def _run(
    project: OpenProject, plan: Plan, documents: Sequence[Document], parent: QWidget, quiet: bool
) -> None:
    project.check_file()
    targets = (path for each in plan.targets(len(documents)) for path in each)
    if project.conflict and not plan.batch and any(same_file(path, project.path) for path in targets):
        popups.tell(parent, f"{project.conflict.news} Settle that first, as this export would write over it.")
    else:
        ExportRun(project, plan, documents, parent, quiet)
