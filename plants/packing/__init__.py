"""Gathering a project and all that it reads into a folder that opens on another machine."""
