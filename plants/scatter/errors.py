"""What stops one layer, and no other."""

from plants.base.errors import SporelingError


class NoRoomError(SporelingError):
    """A layer has no place for any plant. It warns and stays empty, and the rest of the patch is made."""
