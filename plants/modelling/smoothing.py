"""Deciding which edges are shaded as hard."""

import numpy as np

from plants.geometry import normals, vectors
from plants.geometry.connectivity import component_labels
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.modelling.attributes import drop_columns
from plants.modelling.chains import edges


def by_angle(geometry: Geometry, degrees: float) -> Geometry:
    """With an edge smooth where the normals of its faces differ by at most `degrees`."""
    faces = geometry.faces
    if not len(faces):
        return geometry
    edge = edges(faces)[1]
    order = np.argsort(edge, kind="stable")
    here, there = order[:-1], order[1:]
    normal = normals.face_normals(geometry)[faces.owners]
    gentle = vectors.dot(normal[here], normal[there]) >= np.cos(np.radians(degrees)) - 1e-6
    here, there = (corners[gentle & (edge[order[:-1]] == edge[order[1:]])] for corners in (here, there))
    # A smooth edge joins two pairs of corners: one at each of its ends.
    after, opposed = faces.following, faces.indices[here] != faces.indices[there]
    partners = [np.where(opposed, after[there], there), np.where(opposed, there, after[there])]
    groups = component_labels(np.concatenate([here, after[here]]), np.concatenate(partners), len(edge))
    return drop_columns(geometry, "normal").with_corners(smooth=groups + 1)


def by_group(geometry: Geometry, groups: Array) -> Geometry:
    """With an edge smooth where its faces have the same whole number. A negative one makes a face flat."""
    smooth = np.maximum(groups, -1).astype(np.int32)[geometry.faces.owners]
    return drop_columns(geometry, "normal").with_corners(smooth=smooth)
