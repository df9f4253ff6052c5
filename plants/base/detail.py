"""The levels of detail, as numbers: 0 is the usual one, and higher ones are coarser."""

HERO = -1  # one level finer than usual, for close-ups
