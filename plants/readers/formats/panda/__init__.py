"""Panda3D's egg and bam."""
