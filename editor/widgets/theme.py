"""The editor's look: its colours, icons and style sheet."""

import html
from functools import cache
from pathlib import Path

import qtawesome
from PySide6.QtCore import QDir, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QLabel, QToolButton, QWidget

WINDOW = "#1f2226"
PANEL = "#272b30"
FIELD = "#191c1f"
RAISED = "#353a41"
LINE = "#3b4149"
TEXT = "#dfe3e6"
MUTED = "#98a1aa"
FAINT = "#656d76"
ACCENT = "#7fbf7a"
SELECTED = "#36503c"
WARNING = "#e3b65c"
ERROR = "#ee8379"
FORMULA = "#8fb8ea"
ON_ACCENT = "#12200f"
TEXT_BESIDE_ICON = Qt.ToolButtonStyle.ToolButtonTextBesideIcon

_MODE = QIcon.Mode
_STYLE = f"""
QToolTip {{ background: {FIELD}; color: {TEXT}; border: 1px solid {LINE}; padding: 5px; }}
QMainWindow::separator {{ background: {WINDOW}; width: 4px; height: 4px; }}
QMainWindow::separator:hover, QSplitter::handle:hover {{ background: {LINE}; }}
QMenuBar, QStatusBar, QToolBar {{ background: {WINDOW}; border: none; }}
QMenuBar::item {{ padding: 3px 9px; background: none; }}
QMenuBar::item:selected {{ background: {RAISED}; }}
QMenu {{ background: {PANEL}; border: 1px solid {LINE}; padding: 4px; }}
QMenu::item {{ padding: 5px 22px 5px 10px; border-radius: 3px; }}
QMenu::item:selected {{ background: {SELECTED}; }}
QMenu::item:disabled {{ color: {FAINT}; }}
QMenu::separator {{ height: 1px; background: {LINE}; margin: 4px 6px; }}
QStatusBar {{ color: {MUTED}; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QMenu::icon {{ padding-left: 8px; }}
QStatusBar::item {{ border: none; }}
QToolBar {{ spacing: 3px; padding: 3px; }}
QToolBar::separator {{ background: {LINE}; width: 1px; margin: 6px; }}
QDockWidget {{ color: {MUTED}; }}
QDockWidget::title {{ background: {WINDOW}; padding: 5px 8px; }}
QToolButton {{ border: none; border-radius: 4px; padding: 3px; background: transparent; }}
QToolButton:hover, QToolButton:focus {{ background: {RAISED}; }}
QToolButton:checked, QToolButton:pressed {{ background: {SELECTED}; }}
QToolButton[quiet="true"] {{ padding: 1px; }}
QToolButton[quiet="true"]:checked:!hover {{ background: transparent; }}
QToolButton::menu-indicator {{ image: none; }}
QPushButton {{ background: {RAISED}; border: 1px solid {RAISED}; border-radius: 4px; padding: 5px 12px; }}
QPushButton:hover {{ background: #414850; }}
QPushButton:focus {{ border-color: {FAINT}; }}
QPushButton:pressed, QPushButton:checked {{ background: {SELECTED}; }}
QPushButton:default, QPushButton[primary="true"] {{ background: {ACCENT}; color: {ON_ACCENT}; }}
QPushButton[primary="true"] {{ font-weight: 600; }}
QPushButton:default:hover, QPushButton[primary="true"]:hover {{ background: #95d090; }}
QPushButton:disabled {{ background: {PANEL}; color: {FAINT}; }}
QLineEdit {{ background: {FIELD}; border: 1px solid {FIELD}; border-radius: 4px; padding: 2px 4px; }}
QLineEdit:hover {{ border-color: {LINE}; }}
QLineEdit:focus {{ border-color: {ACCENT}; }}
QLineEdit[formula="true"] {{ color: {FORMULA}; }}
QLineEdit[refused="true"] {{ border-color: {ERROR}; }}
QComboBox {{ background: {RAISED}; border: 1px solid {RAISED}; border-radius: 4px; padding: 2px 5px; }}
QComboBox:focus {{ border-color: {FAINT}; }}
QComboBox:disabled {{ background: {PANEL}; color: {FAINT}; }}
QComboBox::drop-down {{ border: none; width: 20px; }}
QComboBox::down-arrow {{ image: url(sporeling:arrow.svg); width: 16px; height: 16px; }}
QHeaderView, QHeaderView::section, QTableCornerButton::section {{ background: {PANEL}; color: {MUTED}; border: none; }}
QHeaderView::section {{ padding: 2px 5px; }}
QTableView {{ border: none; gridline-color: {PANEL}; }}
QTreeView, QListView {{ background: {PANEL}; border: none; outline: none; }}
QTreeView::item {{ padding: 3px 0; }}
QTabBar {{ qproperty-drawBase: 0; }}
QTabBar::tab {{ background: none; color: {MUTED}; padding: 6px 10px; border-bottom: 2px solid transparent; }}
QTabBar::tab:hover {{ color: {TEXT}; }}
QTabBar::tab:selected {{ color: {TEXT}; border-bottom-color: {ACCENT}; }}
QTabWidget::pane, QScrollArea {{ border: none; }}
QScrollBar {{ background: transparent; }}
QScrollBar:vertical {{ width: 10px; }}
QScrollBar:horizontal {{ height: 10px; }}
QScrollBar::handle {{ background: {LINE}; border-radius: 3px; margin: 2px; }}
QScrollBar::handle:vertical {{ min-height: 28px; }}
QScrollBar::handle:horizontal {{ min-width: 28px; }}
QScrollBar::handle:hover {{ background: {FAINT}; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QProgressBar {{ background: {FIELD}; border: none; border-radius: 3px; text-align: center; }}
QProgressBar::chunk {{ background: {SELECTED}; border-radius: 3px; }}
QCheckBox::indicator, QAbstractItemView::indicator {{
    width: 13px; height: 13px; border: 1px solid {FAINT}; border-radius: 3px; background: {FIELD};
}}
QCheckBox::indicator:checked, QAbstractItemView::indicator:checked {{
    border-color: {ACCENT}; background: {ACCENT}; image: url(sporeling:tick.svg);
}}
QCheckBox::indicator:focus, QCheckBox::indicator:hover {{ border-color: {TEXT}; }}
QCheckBox::indicator:disabled {{ border-color: {LINE}; background: {LINE}; }}
QLineEdit:disabled {{ color: {FAINT}; }}
QWidget[panel="true"] {{ background: {PANEL}; }}
QFrame[popup="true"], QDialog[popup="true"] {{ background: {PANEL}; border: 1px solid {FAINT}; }}
QFrame[inset="true"] {{ background: {WINDOW}; border-radius: 5px; }}
QFrame[inset="true"] QPushButton, QPushButton[dropdown="true"] {{ padding: 3px 8px; }}
QPushButton[dropdown="true"] {{ text-align: left; }}
QPushButton[heading="true"] {{
    background: none; border: none; border-top: 1px solid {LINE}; border-radius: 0; color: {MUTED};
    font-weight: 600; text-align: left; padding: 7px 0 3px 0; margin-top: 5px;
}}
QPushButton[heading="true"]:hover, QPushButton[heading="true"]:focus {{ color: {TEXT}; }}
QScrollArea, QScrollArea > QWidget > QWidget {{ background: transparent; }}
QFrame[notice="true"] {{ background: {PANEL}; border: 1px solid {LINE}; border-radius: 6px; }}
QToolButton[floating="true"] {{ background: rgba(20, 22, 25, 150); }}
QLabel[tone="title"] {{ font-size: 17pt; }}
QLabel[tone="muted"] {{ color: {MUTED}; }}
QLabel[tone="small"] {{ color: {MUTED}; font-size: 8pt; }}
QFrame[chosen="true"] {{ background: {SELECTED}; border-radius: 4px; }}
QLabel[tone="warning"] {{ color: {WARNING}; }}
QLabel[tone="error"] {{ color: {ERROR}; }}
QLabel[tone="heading"] {{ font-weight: 600; }}
"""


def apply_theme(application: QApplication) -> None:
    QDir.addSearchPath("sporeling", str(Path(__file__).parent.parent / "pictures"))
    application.setStyle("Fusion")
    role = QPalette.ColorRole
    palette = QPalette(QColor(RAISED), QColor(WINDOW))
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText), TEXT),
        ((role.Base, role.ToolTipBase), FIELD),
        ((role.AlternateBase,), PANEL),
        ((role.Highlight,), SELECTED),
        ((role.Accent, role.Link), ACCENT),
        ((role.PlaceholderText,), FAINT),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(FAINT))
    application.setPalette(palette)
    application.setStyleSheet(_STYLE)


@cache
def icon(name: str, colour: str = TEXT) -> QIcon:
    """A Material Design icon, such as `dice-5-outline`."""
    # Drawn once, as the font's own icons run Python each time that they are painted.
    dimmed = LINE if colour == LINE else FAINT  # never brighter than when it is enabled
    glyph, drawn = qtawesome.icon(f"mdi6.{name}", color=colour, color_disabled=dimmed), QIcon()
    scales = {screen.devicePixelRatio() for screen in QApplication.screens()}
    for side in {round(size * scale) for size in (16, 18, 32) for scale in scales}:
        normal, disabled = (glyph.pixmap(QSize(side, side), 1.0, m) for m in (_MODE.Normal, _MODE.Disabled))
        for mode, pixmap in ((_MODE.Normal, normal), (_MODE.Selected, normal), (_MODE.Disabled, disabled)):
            drawn.addPixmap(pixmap, mode)
    return drawn


def label(text: str = "", tone: str = "", wrap: bool = False) -> QLabel:
    """A label that never takes its text for markup. Tones: muted, small, warning, error, heading."""
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setProperty("tone", tone)
    made.setWordWrap(wrap)
    return made


def tip(text: str) -> str:
    """Plain text as a tool tip, which Qt would otherwise read as markup if it looked like it."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>" if text else ""


def escape_mnemonics(text: str) -> str:
    """Plain text for a menu, tab or button, where `&` would mark a key."""
    return " ".join(text.split()).replace("&", "&&")


def tool_button(picture: str, help: str, colour: str = MUTED) -> QToolButton:
    """A small button that shows only an icon."""
    button = QToolButton()
    button.setIcon(icon(picture, colour))
    button.setIconSize(QSize(16, 16))
    button.setToolTip(help)
    button.setAccessibleName(help)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return button


def set_style_property(widget: QWidget, name: str, value: object) -> None:
    """Set a property that the style sheet reads, on a widget that may already be showing."""
    if (widget.property(name) or None) != (value or None):
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
