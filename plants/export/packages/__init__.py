"""Folders that an engine takes as they are. Each room here is named after a preset, and has a `write(package)`."""
