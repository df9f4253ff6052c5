"""Meshes and textures as glTF, PNG and Panda3D objects, for kits, the renderer and exports alike."""
