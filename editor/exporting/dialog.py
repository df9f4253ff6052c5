"""The Export dialog."""

import os
from contextlib import suppress
from pathlib import Path

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from plants.base.detail import HERO
from plants.base.errors import SporelingError
from plants.base.writing import safe_name
from plants.batch import parse_seeds
from plants.editing import level_edits
from plants.export.formats import SUFFIXES, format_named
from plants.export.model_files import ModelFiles
from plants.export.options import POOL, Options
from plants.export.targets import target_path

from ..project.open_project import OpenProject
from ..system import preferences
from ..widgets import popups, theme
from .option_form import OptionForm
from .plan import Plan, chosen_places

_ALSO = {".png": "Picture", ".csv": "Table of placements", ".plant": "Project"}
_LAST = (*_ALSO, ".npy")
_ORDER = sorted(SUFFIXES, key=lambda suffix: (suffix in _LAST, suffix != ".glb"))


def _box(title: str, ticked: bool) -> QCheckBox:
    box = QCheckBox(title)
    box.setChecked(ticked)
    return box


def _is_empty_folder(path: Path) -> bool:
    with suppress(OSError):
        return not any(path.iterdir())
    return False


class ExportDialog(QDialog):
    """For `count` patches. Once accepted, `plan()` is what to do."""

    def __init__(self, project: OpenProject, parent: QWidget, count: int = 0) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Export {count} Starred" if count else "Export")
        self._project, self._count = project, count
        self._refusal = ""
        last = Plan.remembered(project.document)
        places = chosen_places()
        usual = Path(places[0]).parent if places else preferences.usual_folder()
        self._folder = project.path.parent if project.path else usual
        is_first_of_a_hero = project.detail == HERO and last.path is None
        options = {"detail": "hero", **last.options} if is_first_of_a_hero else last.options
        self.form = OptionForm(options, bool(level_edits.levels(project.document)))
        suffix = self._options().engine.suffix or ".glb"
        self.file = QLineEdit(str(last.path or self._folder / (safe_name(project.name.lower()) + suffix)))
        self._file_label = QLabel()
        self.browse = QPushButton("Browse…", autoDefault=False)
        self.format = QComboBox()
        self.format.addItems([f"{format_named(each).title} ({each})" for each in _ORDER])
        self.format.addItem("A package for the engine (a folder)")
        self._suffix = suffix  # of the format that was last chosen
        self.also = {each: _box(title, each in last.also) for each, title in _ALSO.items()}
        self.batch = _box("Many rolls, numbered", last.batch and not count)
        self.seeds = QLineEdit(last.seeds, placeholderText="1-200, or 3,7,20-30")
        self.randomise = _box("Each a new species", last.randomise)
        self.summary = theme.label(tone="muted", wrap=True)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.export = self.buttons.addButton("Export", QDialogButtonBox.ButtonRole.AcceptRole)
        self._arrange()
        self._connect()
        self._follow_file()

    def plan(self) -> Plan:
        return Plan(
            self._path(),
            self.form.options(),
            tuple(suffix for suffix, box in self.also.items() if box.isChecked()),
            self._is_batch,
            self.seeds.text(),
            self.randomise.isChecked(),
        )

    @property
    def _is_batch(self) -> bool:
        return self.batch.isChecked() and not self.form.is_package

    def accept(self) -> None:
        self.export.setFocus()  # takes what is still being typed
        refusal, self._refusal = self._refusal, ""
        if refusal or self._problem():
            return
        plan = self.plan()
        known = plan.batch or (str(plan.path) in chosen_places() and not self._count)
        targets = [] if known else [path for each in plan.targets(self._count or 1) for path in each]
        taken = [path.name for path in targets if os.path.lexists(path) and not _is_empty_folder(path)]
        text = f"{', '.join(taken[:3])}{' and others' * (len(taken) > 3)} already exist{'s' * (len(taken) == 1)}."
        if not taken or popups.ask(self, text, ["Replace"]):
            super().accept()

    def _arrange(self) -> None:
        def row(*widgets: QWidget) -> QHBoxLayout:
            across = QHBoxLayout()
            across.setSpacing(12)
            for widget in widgets:
                across.addWidget(widget, isinstance(widget, QLineEdit))
            across.addStretch()
            return across

        top = QFormLayout()
        top.addRow("Engine", self.form.widgets["preset"])
        top.addRow("Format", self.format)
        top.addRow(self._file_label, row(self.file, self.browse))
        top.addRow("Also", row(*self.also.values()))
        top.addRow("Batch", batch := row(self.batch, self.seeds, self.randomise))
        top.setRowVisible(batch, not self._count)
        self.summary.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        down = QVBoxLayout(self)
        down.setContentsMargins(16, 16, 16, 12)
        down.addLayout(top)
        for widget in (self.form, self.summary, self.buttons):
            down.addWidget(widget)
        self.export.setDefault(True)
        self.setMinimumWidth(660)
        self.setTabOrder(self.form.widgets["preset"], self.format)
        self.file.setFocus()

    def _connect(self) -> None:
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.browse.clicked.connect(self._browse)
        self.file.textChanged.connect(self._follow_file)
        self.format.activated.connect(self._choose_format)
        self.form.changed.connect(self._follow_option)
        self.form.refused.connect(self._refuse)
        self.batch.toggled.connect(self._describe)
        self.seeds.textChanged.connect(self._describe)

    def _options(self) -> Options:
        return Options.of(self.form.options())

    def _path(self) -> Path | None:
        """The typed file, with the chosen format's extension if it has no known one."""
        # Windows copies a path with quotes round it.
        text = os.path.expanduser(self.file.text().strip().strip('"'))  # noqa: PTH111  (never raises)
        text = text.rstrip("/" + os.sep) if self.form.is_package else text
        if not text or text.endswith(("/", os.sep)) or Path(text).name in ("", ".."):
            return None
        path = self._folder / text
        known = path.suffix.lower() in SUFFIXES
        if self.form.is_package:
            return path.with_suffix("") if known else path
        return path if known else path.with_name(path.name + self._suffix)

    def _choose_format(self, row: int) -> None:
        self.form.choose_package(row == len(_ORDER))
        if row < len(_ORDER):
            self._use_suffix(_ORDER[row])
        self.format.setCurrentIndex(len(_ORDER) if self.form.is_package else _ORDER.index(self._suffix))

    def _use_suffix(self, suffix: str) -> None:
        self._suffix = suffix
        if path := self._path():
            self.file.setText(str(path if self.form.is_package else path.with_suffix(suffix)))
        self._follow_file()

    def _browse(self) -> None:
        if self.form.is_package:
            path = self._path() or self._folder / "level"
            if folder := QFileDialog.getExistingDirectory(self, "Put the Package In", str(path.parent)):
                self.file.setText(folder if Path(folder).name == path.name else str(Path(folder, path.name)))
            return
        suffix = self._suffix
        kinds = f"{format_named(suffix).title} (*{suffix})"
        unasked = QFileDialog.Option.DontConfirmOverwrite  # `accept` asks
        name = QFileDialog.getSaveFileName(
            self, "Export", str(self._path() or self._folder), kinds, "", unasked
        )[0]
        if name:
            self.file.setText(name)

    def _follow_file(self) -> None:
        is_package = self.form.is_package
        if (path := self._path()) and not is_package:
            self._suffix = path.suffix.lower()
        self.format.setCurrentIndex(len(_ORDER) if is_package else _ORDER.index(self._suffix))
        self._file_label.setText("Folder" if is_package else "File")
        self.form.follow_format(self._suffix)
        self._describe()

    def _follow_option(self, name: str) -> None:
        if name in ("preset", "layout"):
            self._use_suffix((name == "preset" and self._options().engine.suffix) or self._suffix)
        self._describe()

    def _refuse(self, reason: str) -> None:
        self._say(reason, "error")
        self._refusal = reason

    def _problem(self) -> str:
        if (path := self._path()) is None:
            return f"Give the {self._file_label.text().lower()} a name."
        try:
            target_path(path, self._options())
            if self._is_batch:
                parse_seeds(self.seeds.text())
        except SporelingError as error:
            return str(error)
        return ""

    def _describe(self) -> None:
        self._refusal, problem = "", self._problem()
        self.batch.setEnabled(not self.form.is_package)
        self.seeds.setEnabled(self._is_batch)
        self.randomise.setEnabled(self._is_batch)
        self.export.setEnabled(not problem)
        options, scene = self._options(), self._project.scene
        whole = not (self._count or self._is_batch or self._project.previewed)
        whole = whole and self._project.detail == options.finest and scene.viewpoint is None
        over = whole and 0 < options.budget < scene.triangle_count and not options.fit_budget
        size = f"{scene.triangle_count:,} triangles{', over the budget' * over}. " * whole
        coarser = self._project.detail == HERO != options.finest
        size += "The viewport shows hero detail, but this is full detail: see First level. " * coarser
        tone = "error" if problem else "warning" if over or coarser else "muted"
        self._say(problem or size + self._files(options), tone)

    def _files(self, options: Options) -> str:
        """What will be written, in a sentence or three."""
        path = self._path()
        assert path is not None
        if self.form.is_package:
            return (
                f"Writes a folder that {options.engine.title} takes as it is. Its README.txt says how. "
                "Exporting again rewrites only the files that have changed."
            )
        files, stem = format_named(path.suffix).write, path.stem
        lines = []
        if self.batch.isChecked():
            seeds = parse_seeds(self.seeds.text())
            stem = f"{safe_name(stem)}_{seeds[0]:04}"
            lines.append(
                f"{len(seeds):,} rolls from {stem}{path.suffix} on, with a manifest and a contact sheet."
            )
        elif self._count > 1:
            lines.append(f"Writes {stem}_1{path.suffix} to {stem}_{self._count}{path.suffix}.")
            stem += "_1"
        if isinstance(files, ModelFiles):
            if options.layout == "variants":
                lines.append(f"Each variant is a file of its own, and {stem}.csv says where they stand.")
            elif options.layout == "library":
                lines.append(f"Each variant is in the file once, and {stem}.npy says where they stand.")
            elif not files.has_levels and len(options.level_names) > 1:
                lines.append(f"Each further level is a file: {stem}_{options.level_names[1]}{path.suffix}.")
            if options.needs_pool and not all(pool.shared for pool in self._project.scene.pools):
                lines.append(
                    f"This layout repeats a pool of {POOL} plants, in place of the unique ones shown."
                )
        if options.ground_maps:
            lines.append(f"A Level's splat map and densities go in the folder {stem}_ground.")
        return " ".join(lines)

    def _say(self, text: str, tone: str) -> None:
        self.summary.setText(text)
        theme.set_style_property(self.summary, "tone", tone)
