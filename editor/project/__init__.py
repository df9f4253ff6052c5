"""An open project: its history, its generation, and its files on disk."""
