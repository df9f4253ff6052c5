"""The levels of detail, as numbers: 0 is the usual one, and higher ones are coarser."""

HERO = -1  # one level finer than usual, for close-ups
COLLISION = 3  # models bring their collision meshes; to other nodes, it is the lowest level
