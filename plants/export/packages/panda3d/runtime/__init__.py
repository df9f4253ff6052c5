"""What runs in a game. A package has these files joined into one, `foliage.py`, so they import only Panda3D."""
