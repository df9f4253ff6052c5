"""Choosing model files."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from plants.readers.model import model_suffixes

from ..system import preferences


def ask_for_models(parent: QWidget, several: bool) -> list[Path]:
    kinds = f"Models ({' '.join(f'*{suffix}' for suffix in model_suffixes())});;All files (*)"
    start = str(preferences.usual_folder())
    if several:
        return [Path(name) for name in QFileDialog.getOpenFileNames(parent, "Add Models", start, kinds)[0]]
    name = QFileDialog.getOpenFileName(parent, "Replace the Model", start, kinds)[0]
    return [Path(name)] if name else []
