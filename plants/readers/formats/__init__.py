"""One package for each model format. Its `reader` has `SUFFIXES` and `read(builder)`."""
