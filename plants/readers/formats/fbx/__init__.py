"""FBX, through ufbx."""
