"""Moving scattered plants while they stay in their pools."""

from dataclasses import replace

import numpy as np

from plants.geometry.model import Geometry
from plants.geometry.tables import Array


def move_placements(geometry: Geometry, rotation: Array, scale: Array, offset: Array) -> Geometry:
    """With every placement scaled, turned and moved. A placement holds only the mean of the three scales."""
    pools = []
    for pool in geometry.pools:
        old = pool.placements
        moved = {
            **{
                name: (old[name] * scale) @ rotation.T + offset
                for name in ("position", "site")
                if name in old
            },
            "rotation": rotation @ old["rotation"],
            "scale": old["scale"] * np.abs(scale).mean(),
        }
        moved = {name: column.astype(old[name].dtype) for name, column in moved.items()}
        pools.append(replace(pool, placements={**old, **moved}))
    return replace(geometry, pools=tuple(pools))
