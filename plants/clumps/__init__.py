"""Ground cover: a few cards that stand for many small plants."""
