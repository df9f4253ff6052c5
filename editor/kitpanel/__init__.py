"""The artist's own kits: importing models, and mending their size, axis and sockets."""

from .panel import KitPanel

__all__ = ["KitPanel"]
