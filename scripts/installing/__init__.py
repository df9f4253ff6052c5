"""The steps of `scripts/package.py`: what goes into the program, and how it reaches an artist."""
