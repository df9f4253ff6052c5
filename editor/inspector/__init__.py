"""The property grid, built from the declarations of nodes."""
