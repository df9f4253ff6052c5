"""Undo and redo: a list of whole documents, which share all that an edit leaves alone."""

from collections.abc import Callable
from dataclasses import dataclass

from plants.graph.document import Document

MOST_STEPS = 500


@dataclass(frozen=True)
class _Step:
    document: Document
    label: str  # what was done to reach it


class History:
    def __init__(self, document: Document) -> None:
        self._steps = [_Step(document, "")]
        self._index = 0
        self._gesture: object = None

    @property
    def document(self) -> Document:
        return self._steps[self._index].document

    @property
    def undo_label(self) -> str | None:
        """What undo would take back, or None if there is nothing."""
        return self._steps[self._index].label if self._index else None

    @property
    def redo_label(self) -> str | None:
        return self._steps[self._index + 1].label if self._index + 1 < len(self._steps) else None

    def record(self, document: Document, label: str, gesture: object = None) -> None:
        """Add a step. One with the same `gesture` as the last takes its place, so a drag is one step."""
        if gesture is not None and gesture == self._gesture:
            self._index -= 1
        del self._steps[self._index + 1 :]
        self._gesture = None
        if document != self.document:  # a drag may come back to where it began
            self._steps.append(_Step(document, label))
            self._gesture = gesture
        del self._steps[: -MOST_STEPS - 1]
        self._index = len(self._steps) - 1

    def rewrite(self, change: Callable[[Document], Document]) -> None:
        """Change every step alike, which is not itself a step."""
        self._steps = [_Step(change(step.document), step.label) for step in self._steps]

    def end_gesture(self) -> None:
        self._gesture = None

    def move(self, steps: int) -> None:
        """Go back (negative) or forward, as far as there are steps."""
        self._gesture = None
        self._index = min(max(self._index + steps, 0), len(self._steps) - 1)
