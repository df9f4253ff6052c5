"""Scripts for developers. Run them from the root, as in `python -m scripts.build_kits`."""
