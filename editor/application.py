"""Starting the Qt application."""

from collections.abc import Sequence

from PySide6.QtWidgets import QApplication, QMainWindow

from . import theme


def run(sources: Sequence[str]) -> int:
    application = QApplication(["sporeling"])
    theme.dress(application)
    window = QMainWindow()
    window.setWindowTitle("Sporeling")
    window.show()
    return application.exec()
