"""Painting textures: parts' tiles, tiling patterns and soil."""
