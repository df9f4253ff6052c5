"""Building binary FBX 7.4 files."""
