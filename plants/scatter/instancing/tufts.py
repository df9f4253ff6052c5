"""Tufts: several plants from one base, which then count as one."""

from collections.abc import Callable

import numpy as np

from plants.geometry import hashing, tables
from plants.geometry.combine import relabel
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.geometry.transform import transform_plants
from plants.scatter.orientation import pose_rotations


def build_tufts(build: Callable[[Array], Geometry], keys: Array, sizes: Array, spread: float) -> Geometry:
    """A tuft of `sizes[i]` plants for each key, leaning apart by up to `spread` degrees.

    The first plant of each is the one that its key would give alone. The others are smaller.
    """
    if (sizes == 1).all():
        return build(keys)
    tuft = np.repeat(np.arange(len(keys)), sizes)
    member, size = tables.runs(np.zeros_like(sizes), sizes), sizes[tuft]
    members = np.where(member == 0, keys[tuft], hashing.hashed(keys[tuft], "member", member))
    share = member / np.maximum(size - 1, 1)
    # The golden angle keeps each plant away from those nearest to it in size.
    bearings = member * np.where(size > 2, 2.39996, np.pi) + 0.25 * hashing.signed(members, "bearing")
    tilts = np.radians(spread) * np.where(member == 0, 0.35 * (size > 1), 0.6 + 0.4 * share)
    scales = 1 - 0.45 * share * (0.6 + 0.4 * hashing.uniform(members, "size"))
    matrices = pose_rotations(hashing.uniform(members, "turn") * 2 * np.pi * (member > 0), tilts, bearings)
    plants = transform_plants(build(members), matrices * scales[:, None, None], np.zeros((len(tuft), 3)))
    return relabel(plants, tuft)
