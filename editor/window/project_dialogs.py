"""Dialogs about a project as a whole: its settings, and saving it as a template."""

from dataclasses import replace

from PySide6.QtWidgets import QLineEdit, QWidget

from plants.base import folders
from plants.base.errors import SporelingError
from plants.base.folders import template_files
from plants.base.writing import safe_name
from plants.graph import storage
from plants.project import Project

from ..project.open_project import OpenProject
from ..widgets import popups, theme
from ..widgets.form_dialog import FormDialog, number_in


class ProjectSettings(FormDialog):
    def __init__(self, project: OpenProject, parent: QWidget) -> None:
        super().__init__("Project Settings", parent)
        self._project, document = project, project.document
        self.title = self.add("Title", QLineEdit(document.title))
        self.description = self.add("Description", QLineEdit(document.description))
        self.description.setCursorPosition(0)
        self.limit = self.add("Triangle limit", QLineEdit(f"{document.triangle_limit:,}"))
        about = "Anything that would store more is refused before it takes the memory. Instanced plants count once."
        self.add("", theme.label(about, "muted", wrap=True))

    def submit(self) -> None:
        limit = number_in(self.limit, "The triangle limit", storage.TRIANGLE_LIMIT)
        title, description = self.title.text().strip(), self.description.text().strip()
        changed = replace(
            self._project.document, title=title, description=description, triangle_limit=int(limit)
        )
        self._project.apply(changed, "Change project settings")


class SaveTemplate(FormDialog):
    def __init__(self, project: OpenProject, parent: QWidget) -> None:
        about = "It will appear on the start page, with its Randomise ranges and locks."
        super().__init__("Save as Template", parent, about, "Save")
        self._project = project
        self.name = self.add(
            "Name", QLineEdit(project.name if project.path else f"My {project.name.lower()}")
        )
        self.name.selectAll()
        self.description = self.add("Description", QLineEdit(project.document.description))
        self.description.setCursorPosition(0)

    def submit(self) -> None:
        title = self.name.text().strip()
        if not title:
            raise SporelingError("Give it a name.")
        name = safe_name("-".join(title.lower().split()))
        path = folders.personal("templates") / f"{name}{storage.SUFFIX}"
        if template_files().get(name, path) != path:
            raise SporelingError(f"A built-in template is called {name}. Choose another name.")
        if path.exists() and not popups.ask(self, f"You already have a template called {name}.", ["Replace"]):
            raise SporelingError("Choose another name.")
        document = self._project.document
        export = {key: value for key, value in document.export.items() if key != "path"}
        Project(
            replace(document, title=title, description=self.description.text().strip(), export=export)
        ).save(path)
        self._project.message.emit(f"Saved the template {name}. It is on the start page.")
