"""Which things are joined to which."""

import numpy as np

from plants.geometry.tables import Array


def component_labels(first: Array, second: Array, count: int) -> Array:
    """The int32 connected component of each of `count` things, given the two ends of each link between them."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(len(first), bool), (first, second)), shape=(count, count))
    return np.asarray(connected_components(links, directed=False)[1], np.int32)
