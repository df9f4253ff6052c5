"""Leaves, petals, stalks and round bodies, which the foliage kits share, and their ferns and fleshy leaves."""

import numpy as np

from plants.geometry.combine import merge
from plants.geometry.tables import Array
from plants.geometry.transform import transform
from plants.geometry.vectors import about, smoothstep
from plants.kitbash.hero_meshes import HeroMesh
from scripts.hero_sources import hero_of
from scripts.kit_making import foliage
from scripts.kit_making.curves import Curve, eased, girth_share
from scripts.kit_making.foliage import Leaf, Round, Stalk
from scripts.kit_making.profiles import arc_shares, pairs
from scripts.kit_making.surfaces import angles, lathe, sheet, tube
from scripts.kit_sources import fern, grass, succulent

_BLUNT = 1.1  # an outline that closes more steeply than this, in width for length, has a round tip


def _outline(text: str, length: float, width: float, pieces: int) -> tuple[Array, Array]:
    """(pieces + 1, 1) shares of the length and of the width, along a smooth edge."""
    rows = pairs(text)
    if 0 < rows[-1, 1] < 0.6:  # a petal that was cut off square. A card's end is wider
        rows = np.vstack([rows[:-1], (0.965, rows[-1, 1] * 1.15), (1, 0)])
    edge = rows[:, ::-1] * (width / 2, length)
    closing = edge[-1] - edge[-2]
    is_round = not rows[-1, 1] and -closing[0] > _BLUNT * closing[1]
    curve = Curve(edge, level=(False, is_round), taut=len(rows) > 3 and length > 3 * width)
    share, t = (curve(curve.shares(pieces, 0.35 * (len(rows) > 2))) / (width / 2, length)).T.clip(0)
    return t[:, None].clip(0, 1), share[:, None]


@hero_of(foliage.leaf)
def leaf(form: Leaf) -> HeroMesh:
    """Cupped, creased along its midrib, and a little wavy at its edges."""
    usual, slimness = foliage.leaf(form, 0).mesh.triangle_count, form.length / form.width
    columns = 3 if slimness > 8 else 5 if slimness > 1.2 or usual < 8 else 7
    pieces = int(np.clip(usual * 12 // (2 * columns - 2), 4 if pairs(form.outline)[-1, 1] > 0.6 else 7, 16))
    t, share = _outline(form.outline, form.length, form.width, pieces)
    side = np.linspace(1, -1, columns)
    side = (
        side * (0.55 + 0.45 * np.abs(side)) if slimness > 1.6 else side
    )  # rows close to the rib keep it crisp
    x, half = side * share * form.width / 2, share * form.width / 2
    crease = 0.25 if form.arch > 0 else 0.9  # a petal is a bowl, and a leaf a fold
    section = crease * np.abs(side) ** 0.8 + (1 - crease) * side**2
    if "+" in form.levels.split()[0]:
        y = half * form.fold * section
    else:  # it lay flat, and still does on average
        y = half * (form.fold * 0.5 + 0.32 * (section - 0.5))
    waves = np.sin(t * np.pi * min(pieces / 3, 4) + np.sign(side) * 1.1)
    y = y + 0.09 * half * side**2 * waves - form.arch * form.length * 4 * t * (1 - t)
    turn = np.radians(form.twist) * t
    points = np.broadcast_arrays(
        x * np.cos(turn) - y * np.sin(turn), x * np.sin(turn) + y * np.cos(turn), t * form.length
    )
    return HeroMesh(sheet(np.stack(points, axis=-1), 0.5 + side * share / 2, t))


@hero_of(grass.head)
def head(size: tuple[float, float]) -> HeroMesh:
    card = leaf(Leaf(*size, "0 1, .55 1, 1 1", "1 0 0", 0)).mesh
    return HeroMesh(merge([card, transform(card, about((0, 0, 1), np.pi / 2))]))


@hero_of(foliage.stalk)
def stalk(form: Stalk) -> HeroMesh:
    """Its children stay where they were, which is inside it."""
    t = np.linspace(0, 1, min(form.pieces[0] * 4, 24) + 1)
    t = t + form.crowding * t * (1 - t)
    radius = eased(t, *pairs(form.girth).T).clip(0) * form.radius * girth_share(form.sides[0])
    return HeroMesh(lathe(radius, t * form.length, t, 8, "strip"))


@hero_of(foliage.round_body)
def round_body(form: Round) -> HeroMesh:
    whole, sides = pairs(form.profile), form.sides[0] * 3 // 2 * 2
    rows = whole
    if len(whole) == 2:  # a cone becomes a cup
        rows = np.array([whole[0], whole[0] + (whole[1] - whole[0]) * (0.56, 0.42), whole[1]])
    curve = Curve(rows, level=(False, form.layout == "disc"), taut=len(rows) > 4)
    t = curve.shares(3 * len(whole) - 2, 0.5)[:, None]
    reach, lobe = np.ones(sides), 1 - np.abs(np.arange(sides) / 3 % 2 - 1)
    if form.star:
        reach -= form.star * (1 - arc_shares(whole)[-2]) * (1 - lobe) ** 1.4
    shares = t * (1 + (reach - 1) * t)
    radius, z = np.moveaxis(curve(shares), -1, 0) * form.size
    # A thin spike after a wide shoulder must not be lost to the curve's overshoot.
    radius = np.maximum(radius, 0.7 * form.size * np.interp(shares, curve.knots, rows[:, 0]))
    if form.star:
        radius = radius * (1 + 0.07 * (lobe - 0.5) * t**2)
    along = 1 - t if form.layout == "disc" else t
    return HeroMesh(lathe(radius * girth_share(form.sides[0]), z, along, sides, form.layout))


@hero_of(fern.fiddlehead)
def fiddlehead(recipe: tuple[float, float, float]) -> HeroMesh:
    height, coil, turns = recipe
    t, rise = np.linspace(0, 1, 56), np.linspace(0, 1, 8, endpoint=False)
    angle, reach = t * turns * 2 * np.pi, coil * (1 - 0.85 * t)
    curl = np.column_stack([0 * t, coil - reach * np.cos(angle), height + reach * np.sin(angle)])
    stem = np.column_stack([0 * rise, eased(rise, (0, 0.6, 1), (0, -0.008, 0)), rise * height])
    # The beads are its leaflets, still rolled up.
    beads = 1 + 0.11 * (-1) ** np.arange(len(t)) * smoothstep(0.05, 0.25, t)
    coiled = (0.004 + 0.0028 * np.sin(t * 2.4)) * beads * np.sqrt(1 - t**24)
    radius = np.r_[eased(rise, (0, 0.6, 1), (0.004, 0.0034, 0.004)), coiled] * girth_share(4)
    return HeroMesh(tube(np.vstack([stem, curl]), radius, 8))


@hero_of(succulent.fleshy)
def fleshy(form: succulent.Fleshy) -> HeroMesh:
    t, share = _outline(form.outline, form.length, form.width, 15)
    turn = angles(14)
    across, up = np.cos(turn), np.sin(turn)
    if form.hollow < 0:
        depth = up * (0.5 - form.hollow / 2) * 0.92
    else:  # a hollow face and a keeled back, which meet in a soft edge
        keel = 0.55 * (1 - across**2) + 0.45 * (1 - np.abs(across))
        depth = 0.3 + 0.13 * np.sign(up) * np.abs(up) ** 0.5
        depth = depth - np.where(up > 0, (form.hollow + 0.13) * (1 - across**2), (0.85 + form.hollow) * keel)
    x, y = across * share * form.width / 2, depth * np.sqrt(share) * form.thickness
    points = np.stack(np.broadcast_arrays(x, y, t * form.length), axis=-1)
    return HeroMesh(sheet(points, 0.5 + across / 2, t, closed=True))
