"""Poisson-disk placement over regions and grounds."""
