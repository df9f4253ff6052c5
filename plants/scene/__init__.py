"""Geometry made ready to draw or export: triangles, normals and atlases."""
