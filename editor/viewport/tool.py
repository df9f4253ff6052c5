"""What the view asks of a tool."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QMouseEvent

from .overlay import Overlay


class Tool:
    """Does nothing: a tool overrides what it needs. Positions are in the view's pixels."""

    def press(self, event: QMouseEvent) -> bool:
        """Whether it takes this press of the left button, and so the `drag` and `release` that follow."""
        return False

    def drag(self, pixel: QPointF) -> None:
        pass

    def release(self) -> None:
        pass

    def abandon(self) -> None:
        """In place of `release`, when the drag is cut short."""
        self.release()

    def click(self, pixel: QPointF) -> None:
        """A press and release in one place that no tool took."""

    def right_click(self, pixel: QPointF) -> None:
        """Just before the menu opens."""
        self.click(pixel)

    def double_click(self, pixel: QPointF) -> bool:
        """Whether it takes it. If no tool does, it counts as a press."""
        return False

    def hover(self, pixel: QPointF | None) -> None:
        """The pointer has moved, or with None has left."""

    def paint(self, overlay: Overlay) -> None:
        pass

    def hint(self) -> str:
        """A line that says what can be done now."""
        return ""
