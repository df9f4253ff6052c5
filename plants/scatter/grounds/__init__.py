"""What plants stand on: meshes and heightmaps behind one interface, and making sense of faulty meshes."""
