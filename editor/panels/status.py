"""The status line: what the picture holds, and how far long work has got."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QWidget

from plants.render.shot import Drawn

from ..project.open_project import OpenProject
from ..widgets import theme

_PROGRESS_DELAY = 400  # milliseconds of work before progress shows


def _count_text(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


class Status(QWidget):
    def __init__(self, project: OpenProject) -> None:
        super().__init__()
        self._project = project
        self.figures, self.doing = theme.label(tone="muted"), theme.label(tone="muted")
        self.doing.setFixedWidth(260)
        self.doing.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.bar = QProgressBar(textVisible=False, maximum=100)
        self.bar.setFixedSize(120, 8)
        self.cancel = theme.tool_button("close-circle-outline", "Stop generating", theme.TEXT)
        self.cancel.setText("Cancel")
        self.cancel.setToolButtonStyle(theme.TEXT_BESIDE_ICON)
        self.cancel.setProperty("quiet", True)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 8, 0)
        layout.addStretch(1)
        for widget in (self.doing, self.bar, self.cancel, self.figures):
            layout.addWidget(widget)
        self.figures.setMinimumHeight(self.cancel.sizeHint().height())
        self._delay_timer = QTimer(self, singleShot=True, interval=_PROGRESS_DELAY)
        self._delay_timer.timeout.connect(lambda: self._show_progress(True))
        self.cancel.clicked.connect(project.cancel)
        project.busy_changed.connect(self._sync)
        project.generated.connect(self._sync)
        project.progressed.connect(self._advance)
        self._sync()

    def show_figures(self, draw_calls: int, drawn: Drawn | None = None, height: str = "") -> None:
        outcome = self._project.outcome
        parts = [
            *([f"{height} tall"] if height else []),
            *([_count_text(outcome.scene.plant_count, "plant")] if outcome.scene.pools else []),
            _count_text(outcome.scene.triangle_count, "triangle"),
            _count_text(draw_calls, "draw call"),
            f"{outcome.seconds * 1000:.0f} ms" if outcome.seconds < 1 else f"{outcome.seconds:.1f} s",
        ]
        if drawn is not None and outcome.landscape is not None:
            parts[:-1] = [
                _count_text(outcome.scene.plant_count, "plant")
                + " nearby" * (outcome.scene.viewpoint is not None),
                f"in view {drawn.meshes:,} in full, {drawn.billboards:,} as billboards",
                _count_text(drawn.triangles, "triangle"),
            ]
        self.figures.setText("  ·  ".join(parts))

    def _sync(self) -> None:
        self._show_progress(False)
        self._advance("", 0)
        if self._project.busy:
            self._delay_timer.start()
        else:
            self._delay_timer.stop()

    def _show_progress(self, shown: bool) -> None:
        for widget in (self.doing, self.bar, self.cancel):
            widget.setVisible(shown)

    def _advance(self, node: str, share: float) -> None:
        self.doing.setText(f"Generating {' '.join(node.split())}".strip() + "…")
        self.bar.setMaximum(100 if 0 < share < 1 else 0)  # 0 shows only that it is busy
        self.bar.setValue(round(share * 100))
