"""Hand edits are tried on the same small patches as scattering is."""

from tests.scatter.conftest import boxes, model, pegs, ramp, sow

__all__ = ["boxes", "model", "pegs", "ramp", "sow"]
