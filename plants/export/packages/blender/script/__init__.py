"""What the package hands to Blender, which runs it."""
