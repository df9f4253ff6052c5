"""The Panda3D renderer behind the viewport, thumbnails and .png files."""
