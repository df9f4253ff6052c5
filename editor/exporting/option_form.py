"""The export options as a form, built from their declarations."""

from collections.abc import Mapping
from dataclasses import asdict
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QHBoxLayout, QVBoxLayout, QWidget

from plants.base.errors import SporelingError
from plants.export.formats import format_named
from plants.export.model_files import ModelFiles
from plants.export.options import PRESETS, SETTINGS, Options, checked

from ..inspector.entry import Entry
from ..widgets import theme

_COLUMNS = (
    {
        "Layout": ("layout", "area", "chunk_size", "gpu_instancing"),
        "Extras": ("wind", "contact_shading", "colliders", "collider_size", "strict"),
        "Picture": ("view", "eye", "figure"),
    },
    {
        "Levels of detail": ("detail", "lods", "cards", "impostors", "lod_distance"),
        "Materials": ("maps", "texture_size", "simplepbr"),
        "Terrain": ("terrain", "ground_maps"),
        "Triangle budget": ("budget", "fit_budget"),
    },
)
_TITLES = {
    "preset": "Engine",
    "layout": "Plants",
    "area": "Area of a level",
    "chunk_size": "Chunk size",
    "gpu_instancing": "GPU instancing extension",
    "detail": "First level",
    "lods": "Levels",
    "cards": "Crossed cards as the last level",
    "impostors": "Impostors as the last level",
    "lod_distance": "First level to",
    "budget": "Triangles",
    "fit_budget": "Lower the detail to fit",
    "maps": "Maps",
    "texture_size": "Texture size",
    "simplepbr": "For simplepbr in Panda3D",
    "wind": "Wind in further UV sets",
    "contact_shading": "Baked contact shading",
    "colliders": "Colliders for large things",
    "collider_size": "Large is over",
    "strict": "Stop at any warning",
    "view": "View",
    "eye": "Stand at",
    "figure": "A figure for scale",
    "terrain": "The ground, in a package",
    "ground_maps": "Splat map size",
}
_MENUS: dict[str, dict[Any, str]] = {
    "preset": {name: preset.title for name, preset in PRESETS.items()},
    "layout": {
        "auto": "Whatever suits the project",
        "merged": "Merged into chunks",
        "instanced": "Instanced",
        "variants": "A file for each variant",
        "library": "Each variant once, and a table",
        "package": "A package for the engine",
    },
    "detail": {"usual": "Full detail", "hero": "Hero, for close-ups"},
    "view": {"overview": "From above", "eye": "From eye height"},
    "maps": {"all": "All that the format has", "colour": "Colour alone"},
    "lods": {1: "1: the first alone", 2: "2: and the next", 3: "3: and the next two"},
}
_ZERO = {
    "area": "All of it",
    "texture_size": "Automatic",
    "chunk_size": "Automatic",
    "lod_distance": "Automatic",
    "budget": "No budget",
    "eye": "An open spot, or x, y, bearing",
    "ground_maps": "No ground maps",
}


def _usual(preset: str, is_package: bool) -> dict[str, Any]:
    return asdict(Options.of({"preset": preset}, is_package))


class OptionForm(QWidget):
    """Its `widgets["preset"]` is left for the dialog to place."""

    changed = Signal(str)  # an option's name
    refused = Signal(str)  # why what was typed is not taken

    def __init__(self, options: Mapping[str, Any], is_level: bool = False) -> None:
        super().__init__()
        self._is_level = is_level
        self._values = {
            **_usual(options.get("preset", "none"), options.get("layout") == "package"),
            **options,
        }
        self._suffix = ".glb"
        self.widgets = {name: self._widget(name) for name in SETTINGS}
        self._forms: dict[str, QFormLayout] = {}
        across = QHBoxLayout(self)
        across.setContentsMargins(0, 0, 0, 0)
        across.setSpacing(28)
        for column in _COLUMNS:
            down, form = QVBoxLayout(), QFormLayout()
            form.setSpacing(6)
            for heading, names in column.items():
                title = theme.label(heading, "heading")
                title.setContentsMargins(0, 10, 0, 0)
                form.addRow(title)
                for name in names:
                    if SETTINGS[name].type == "toggle":
                        form.addRow(self.widgets[name])
                    else:
                        form.addRow(_TITLES[name], self.widgets[name])
                    self._forms[name] = form
            down.addLayout(form)
            down.addStretch()
            across.addLayout(down, 1)
        self._show()

    def options(self) -> dict[str, Any]:
        """Those that have an effect, and differ from what the preset gives."""
        usual = _usual(self._values["preset"], self.is_package) | {"preset": "none"}
        usual |= {"layout": "auto"} if self.is_package else {}
        return {n: value for n, value in self._values.items() if value != usual[n] and self._applies(n)}

    @property
    def is_package(self) -> bool:
        return bool(self._values["layout"] == "package")

    def choose_package(self, is_wanted: bool) -> None:
        if is_wanted != self.is_package:
            self._change(
                "layout", "package" if is_wanted else _usual(self._values["preset"], False)["layout"]
            )

    def follow_format(self, suffix: str) -> None:
        self._suffix = suffix
        self._show()

    def _widget(self, name: str) -> QWidget:
        setting, change = SETTINGS[name], partial(self._change, name)
        widget: QComboBox | QCheckBox | Entry
        if name in _MENUS:
            widget = QComboBox()
            widget.addItems(list(_MENUS[name].values()))
            widget.activated.connect(lambda row: change(list(_MENUS[name])[row]))
        elif setting.type == "toggle":
            widget = QCheckBox(_TITLES[name])
            widget.toggled.connect(change)
        else:
            widget = Entry(setting.unit)
            widget.setPlaceholderText(_ZERO.get(name, ""))
            widget.entered.connect(lambda text: change(text.strip() or setting.default))
        widget.setToolTip(theme.tip(setting.help))
        widget.setAccessibleName(_TITLES[name])
        return widget

    def _change(self, name: str, raw: Any) -> None:
        try:
            value = checked(name, raw)
        except SporelingError as error:
            self._show()
            self.refused.emit(f"{_TITLES[name]}: {error.__cause__}")
            return
        preset, was_package = self._values["preset"], self.is_package
        if name == "layout" and value == "package" and PRESETS[preset].package is None:
            self._show()
            self.refused.emit("A package is made for one engine. Choose that first.")
        elif value != self._values[name] or name == "preset":
            before = _usual(preset, was_package)
            if name == "preset":
                is_package = (was_package or self._is_level) and PRESETS[value].package is not None
                self._take_over(before, _usual(value, is_package))
            elif name == "layout" and was_package != (value == "package"):
                self._take_over(before, _usual(preset, not was_package))
            self._values[name] = value
            self._show()
            self.changed.emit(name)

    def _take_over(self, before: Mapping[str, Any], after: Mapping[str, Any]) -> None:
        """What either engine has a say in follows the new one. The rest stays as the artist set it."""
        self._values |= {
            n: after[n] for n, own in SETTINGS.items() if not before[n] == after[n] == own.default
        }

    def _applies(self, name: str) -> bool:
        values, when, files = self._values, SETTINGS[name].when, format_named(self._suffix).write
        if self.is_package:
            engine = values["preset"] == "panda3d" or name != "simplepbr"
            needed = name != "fit_budget" or values["budget"] > 0
            is_met = when is None or values[when[0]] in when[1]
            return engine and needed and is_met and name not in _COLUMNS[0]["Picture"]
        if name in _COLUMNS[0]["Picture"]:
            return self._suffix == ".png" and (not when or values[when[0]] in when[1])
        if not isinstance(files, ModelFiles):
            return name in ("preset", "layout", "area", "ground_maps", "strict") or (
                name == "contact_shading" and self._suffix == ".png"
            )
        needs = {
            "gpu_instancing": self._suffix == ".glb",
            "lod_distance": files.has_levels
            and (values["lods"] > 1 or values["cards"] or values["impostors"]),
            "impostors": files.has_impostors,
            "simplepbr": self._suffix in (".bam", ".egg"),
            "fit_budget": values["budget"] > 0,
            "wind": self._suffix != ".obj",
            "contact_shading": self._suffix != ".obj",
        }
        return bool(needs.get(name, True)) and (when is None or values[when[0]] in when[1])

    def _show(self) -> None:
        for name, widget in self.widgets.items():
            value = self._values[name]
            if isinstance(widget, QComboBox):
                widget.setCurrentIndex(list(_MENUS[name]).index(value))
            elif isinstance(widget, QCheckBox):
                widget.setChecked(value)
            elif isinstance(widget, Entry):
                widget.show_text(
                    ""
                    if not value and name in _ZERO
                    else value
                    if isinstance(value, str)
                    else f"{value:.10g}"
                )
            widget.setEnabled(self._applies(name))
            if name in self._forms and (label := self._forms[name].labelForField(widget)):
                label.setEnabled(widget.isEnabled())
