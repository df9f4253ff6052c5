"""Scattering, in two steps: `sites` chooses where plants stand, and `instancing` stands plants there."""
