"""Kits, shapes and sockets, and the stitching of parts."""
