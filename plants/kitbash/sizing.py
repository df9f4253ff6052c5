"""From a shape's own space to its size on a plant: stretched, fitted to its joint, and opened by age.

Every step moves a point by where it is, and none folds space. So what lies under a cap's skin before
still does after, and profiles and sockets go through the same function as the mesh.
"""

import numpy as np

from plants.geometry import hashing
from plants.geometry.tables import Array, Table
from plants.geometry.vectors import smoothstep

_LEAST_RIM = 1.45  # a cap stays at least this many times as wide as its joint


def size_table(measures: Array, wanted: Table) -> dict[str, Array]:
    """The float32 columns that `sized` needs, a row for each element.

    `measures` has each one's `Shape.measures`. `wanted` has its `id`; its `width` and `height` factors; the
    `joint` radius to fit (or 0); the `room` under that joint; `closed`, `opened` and `waves`, from 0 to 1;
    and its number of `lobes`.
    """
    own_joint, radius, top, bottom, rim = measures.T
    width, height = wanted["width"], wanted["height"]
    fitted = (own_joint > 0) & (wanted["joint"] > 0)
    joint = np.where(fitted, wanted["joint"], own_joint * width)
    outer = np.maximum(radius * width, joint * np.minimum(radius / np.maximum(own_joint, 1e-9), _LEAST_RIM))
    closed, opened = wanted["closed"], wanted["opened"]
    # A deep bell opens by spreading and a funnel hardly closes: shearing either as far would thin it to a blade.
    bell, funnel = (smoothstep(0.3, 0.9, side * rim / radius) for side in (-1, 1))
    outer = outer * (1 + 0.3 * opened * bell)
    height = height * (1 - opened * (0.35 + 0.1 * bell))
    drop = closed * np.clip(0.85 * outer + rim * height, 0, outer) * (1 - 0.6 * funnel)
    lift = opened * np.clip(0.36 * outer - rim * height, 0.1 * outer, 0.65 * outer) * (1 - 0.7 * bell)
    # A narrow joint draws in only the collar, and leaves the rest of the underside where it is.
    inner = np.maximum(joint, own_joint * outer / radius)
    lowest = np.maximum(drop - np.minimum(rim, bottom) * height, 1e-12)
    table = {
        "own_joint": np.maximum(own_joint, 1e-12),
        "own_span": np.maximum(radius - own_joint, 1e-12),
        "own_top": np.maximum(top, 1e-9),
        "inner": inner,
        "outer": outer,
        "collar": 1 - joint / np.maximum(inner, 1e-12) * (inner > 0) - (inner <= 0),
        "joint": joint,
        "width": outer / radius,
        "height": height,
        "length": np.maximum(top * height, 1e-9),
        "drop": drop,
        "tuck": 0.3 * closed * (1 - 0.7 * bell),
        "lift": lift,
        # A rim that hangs further than its stem is long would go into the ground.
        "squash": np.where(wanted["room"] > 0, np.minimum(0.8 * wanted["room"] / lowest, 1), 1),
        "waves": wanted["waves"] * outer * 0.3,
        "lobes": wanted["lobes"],
        "phase": hashing.uniform("phase", wanted["id"]) * 2 * np.pi,
    }
    return {name: column.astype(np.float32) for name, column in table.items()}


def sized(table: Table, rows: Array, points: Array) -> Array:
    """(3, n, v) sized points, for n rows of the table and (v, 3) or (n, v, 3) points in shape space."""
    of = {name: column[rows, None] for name, column in table.items()}
    x, y, z = np.moveaxis(points.astype(np.float32, copy=False), -1, 0)
    result = np.empty((3, len(rows), points.shape[-2]), np.float32)
    height = z * of["height"]
    refitted = np.abs(of["joint"] - of["own_joint"] * of["width"]).max(initial=0) > 1e-7
    if not (refitted or any(of[name].any() for name in ("drop", "tuck", "lift", "waves"))):
        result[0], result[1] = x * of["width"], y * of["width"]
        result[2] = np.where(height < 0, height * of["squash"], height)
        return result
    own = np.maximum(np.hypot(x, y), np.float32(1e-12))
    out = np.maximum(own - of["own_joint"], 0) / of["own_span"]
    # A wide joint pushes out the flesh round it, but less and less towards the crown, which stays round.
    plain = of["own_joint"] * of["width"]
    inner = plain + (of["inner"] - plain) * smoothstep(0.95, 0.15, z / of["own_top"]).astype(np.float32)
    radius = np.minimum(own / of["own_joint"], 1) * inner + out * (of["outer"] - inner)
    if of["collar"].any():
        near = smoothstep(1.8, 1.02, own / of["own_joint"]) * smoothstep(0.2, 0.02, z / of["own_top"])
        radius *= 1 - of["collar"] * near.astype(np.float32)
    out = np.minimum(out, 1)
    square = out * out
    height = height + of["lift"] * square - of["drop"] * (1 - np.sqrt(1 - 0.94 * square)) * 1.32
    if of["tuck"].any():
        low = smoothstep(np.float32(0.1), np.float32(1), -height / np.maximum(of["outer"], 1e-12))
        radius -= np.maximum(radius - of["joint"], 0) * of["tuck"] * low
    if of["waves"].any():
        angle = np.arctan2(y, x)
        wave = np.sin(of["lobes"] * angle + of["phase"]) + 0.5 * np.sin(
            (of["lobes"] + 2) * angle - 3 * of["phase"]
        )
        height += of["waves"] * square * wave * 0.7
        radius += (
            of["waves"]
            * out
            * np.sin((of["lobes"] + 1) * angle + 2 * of["phase"])
            * 0.3
            * (radius > of["joint"])
        )
    stretch = radius / own
    result[0], result[1], result[2] = (
        x * stretch,
        y * stretch,
        np.where(height < 0, height * of["squash"], height),
    )
    return result
