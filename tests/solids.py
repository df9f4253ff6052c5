"""Brute-force questions about triangles, which share no code with the product."""

import numpy as np


def winding(points, triangles):
    """About 1 for each (n, 3) point inside a closed mesh of (m, 3, 3) triangles, and 0 outside it.

    The solid angle is that of Van Oosterom and Strackee (1983).
    """
    a, b, c = triangles.astype(float).transpose(1, 2, 0)[:, :, None] - points.T[:, :, None]

    def dot(u, v):
        return u[0] * v[0] + u[1] * v[1] + u[2] * v[2]

    la, lb, lc = (np.sqrt(dot(v, v)) for v in (a, b, c))
    above = dot(a, [b[i] * c[j] - b[j] * c[i] for i, j in ((1, 2), (2, 0), (0, 1))])
    below = la * lb * lc + dot(a, b) * lc + dot(b, c) * la + dot(c, a) * lb
    return np.arctan2(above, below).sum(axis=1) / (2 * np.pi)


def distances(points, triangles):
    """From each point to the nearest of the triangles."""
    import trimesh

    low, high = triangles.min(axis=1), triangles.max(axis=1)
    to_boxes = np.linalg.norm(points[:, None] - np.clip(points[:, None], low, high), axis=-1)
    near = triangles[np.argsort(to_boxes, axis=1)[:, :16]].astype(float)
    pairs = np.repeat(points, near.shape[1], axis=0).astype(float)
    nearest = trimesh.triangles.closest_point(near.reshape(-1, 3, 3), pairs)
    return np.nanmin(np.linalg.norm(nearest - pairs, axis=1).reshape(len(points), -1), axis=1)
