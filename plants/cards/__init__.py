"""Baking meshes to cut-out cards, with no GL."""
