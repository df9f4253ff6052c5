"""Evaluating another project as one kind of plant."""
