"""Benchmarks. Run them from the root, as in `python -m benchmarks.blender`."""
