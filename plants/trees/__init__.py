"""Trees: growing a skeleton, then meshing its wood and hanging its foliage."""
