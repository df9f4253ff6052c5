"""Levels: layers of plants placed by density, so that any area can be made alone."""
