"""Morels and brackets."""

import numpy as np

from plants.geometry import tables, vectors
from plants.geometry.model import Chains, Geometry
from plants.geometry.normals import point_normals
from plants.geometry.triangulate import triangulate
from plants.geometry.vectors import smoothstep
from plants.kitbash.hero_meshes import HeroMesh
from plants.modelling.subdivide import subdivide
from scripts.hero_sources import hero_of
from scripts.kit_making.curves import Curve, lumps, streaks
from scripts.kit_making.profiles import pairs
from scripts.kit_making.surfaces import sheet
from scripts.kit_sources import bracket, morel


@hero_of(morel.cap)
def honeycomb(text: str) -> HeroMesh:
    """The same pits as deep bowls, between rounded ridges."""
    usual = morel.cap(text, 0).mesh
    points, uv, (a, b, pit) = usual.positions.astype(float), usual.points["uv"], usual.triangles.T
    # A ring part of the way into each pit gives it steep walls.
    firsts, ring = tables.distinct_rows(np.r_[a, b], np.r_[pit, pit])
    crest, floor = np.r_[a, b][firsts], np.r_[pit, pit][firsts]
    out = vectors.unit(point_normals(usual)[floor] + point_normals(usual)[crest])
    fall = points[floor] - points[crest]
    walls = points[crest] + 0.36 * fall + 0.5 * out * vectors.dot(fall, out)[:, None]
    near, far = len(points) + ring.reshape(2, -1)
    corners = np.r_[np.c_[a, b, far, near].ravel(), np.c_[near, far, pit].ravel()]
    wall_uv = np.column_stack([uv[crest, 0], np.full(len(crest), 0.42)])
    # Rounding takes off the top of a ridge, so it starts higher.
    points += point_normals(usual) * uv[:, 1:] * 0.0007
    cage = Geometry.of(
        np.vstack([points, walls]),
        Chains.sized(corners, np.repeat([4, 3], len(a))),
        uv=np.vstack([uv * (1, 1.12), wall_uv]).astype(np.float32),
    )
    mesh = triangulate(subdivide(cage, 1))
    wrinkles = point_normals(mesh) * lumps(mesh.positions, 190, text)[:, None] * 0.0006
    return HeroMesh(mesh.with_points(position=mesh.positions + wrinkles, uv=mesh.points["uv"].clip(0, 1)))


@hero_of(bracket.shelf)
def shelf(form: bracket.Shelf) -> HeroMesh:
    """With a plump, crimped rim, and a step on top for each season's growth."""
    whole = pairs(form.section)
    curve = Curve(whole, taut=True)
    top, rim, under = curve.knots[2:5]
    t = np.r_[np.linspace(0, top, 13)[:-1], np.linspace(top, under, 7), np.linspace(under, 1, 4)[1:]][:, None]
    out, up = np.moveaxis(curve(t), -1, 0)
    out, turn = out.clip(0), np.linspace(-1.95, 1.95, 53)
    steps = np.sin(t / top * 4 * 2 * np.pi + 1.5 * streaks(turn, t * 3, 9, form.section))
    up = up + 0.016 * steps * smoothstep(0, 0.3, out) * (t < top)
    up = up + 0.012 * streaks(turn, 0, 26, form.section) * out**4
    out = out * (1 + 0.02 * streaks(turn, 0, 21, f"{form.section} rim") * out**4)
    along = np.where(t > rim, 0.97 + 0.03 * smoothstep(rim, under, t), out.clip(0, 1) * 0.97) / 2
    points = bracket.shelf_points(form, out, up, turn)
    shade = np.where(t < top, 0.94 + 0.06 * steps, 1)
    return HeroMesh(sheet(points, 0.5 + along * np.sin(turn), 0.5 + along * np.cos(turn), shade=shade))
