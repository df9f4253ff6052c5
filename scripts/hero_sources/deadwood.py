"""Furrowed bark, splintered wood, hummocks of moss and knobbly twigs."""

import numpy as np

from plants.geometry.combine import merge
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.geometry.vectors import smoothstep
from plants.kitbash.hero_meshes import HeroMesh
from scripts.hero_sources import hero_of
from scripts.kit_making.curves import Curve, chances, eased, girth_share, lumps, streaks
from scripts.kit_making.profiles import pairs
from scripts.kit_making.surfaces import angles, lathe, round_z, sheet, triangles, tube
from scripts.kit_sources import deadwood
from scripts.kit_sources.deadwood import RADIUS

# Across one plate of bark, from the floor of a furrow: shares of its width, and how deep each lies.
_PLATE, _FURROW = np.array([0, 0.2, 0.5, 0.8]), np.array([1, 0.12, 0, 0.12])


@hero_of(deadwood.trunk)
def trunk(form: deadwood.Trunk) -> HeroMesh:
    """Its columns wander with the furrows, so that few of them make sharp ones."""
    whole, name = pairs(form.profile), form.profile
    thick, lying, span = whole[:, 1].max() > 0.6, whole[0, 0] < -0.1, np.ptp(whole[:, 0])
    plates, rings = (24, 33 if lying else 22) if thick else (8, 8)
    t = np.linspace(0, 1, rings)[:, None] ** (1 if lying else 1.4)
    z, plate = whole[0, 0] + t * span, np.repeat(np.arange(plates), len(_PLATE))
    even = (plate + np.tile(_PLATE, plates)) * 2 * np.pi / plates
    turn = even + 4.6 / plates * streaks(even, z * 6.5, plates * 0.62, name)
    round_ = round_z(1, z * 1.5, turn)
    radius = eased(z, *whole.T) * RADIUS * (1 + 0.11 * lumps(round_, 1.6, name))
    radius *= 1 if thick else girth_share(6) * 0.99
    if form.roots:
        radius *= 1 + 0.55 * np.exp(-z.clip(0) / 0.045) * (np.cos(form.roots * turn) * 0.6 + 0.4)
    # Furrows deepen and close along their length, and each plate is cracked across here and there.
    furrow = np.tile(_FURROW, plates) * smoothstep(
        -0.55, 0.15, streaks(even, z * 5, plates * 1.3, f"{name} deep")
    )
    cracks = (chances(f"{name} cracks", rings, plates)[:, plate] > 0.86) * 0.5
    to_end = np.minimum(1 - t, t if lying else 1)
    sunk = np.maximum(furrow, cracks * (to_end > 0))
    scabs = streaks(even, z * 16, plates, f"{name} scabs")
    radius *= 1 + 0.022 + 0.03 * scabs - 0.13 * sunk * (0.55 + 0.45 * (to_end > 0))
    z, shade = z + 0 * turn, 1 - 0.8 * sunk**0.8
    v = np.abs(t * (2 if lying else 1) - lying)[:, 0]
    for row, way in [(-1, 1), *([(0, -1)] if lying else [])]:
        snapped = chances(f"{name} {row}", plates)[plate] - 0.3 - 0.7 * furrow[row]
        tear = form.ragged * (1.6 * lumps(round_[row], 3.1, "torn") + way * 0.55 * snapped)
        # The rings behind give way, so that a deep tear cannot fold the bark back over them.
        z += tear * smoothstep(0.2, 0, 1 - t if row else t)
        at, lip = len(z) if row else 0, whole[row, 1] * RADIUS * 0.8
        # The edge of the bark has a thickness, and then drops to the wood.
        edge = [
            (radius[row] * 0.94, z[row] + way * 0.002),
            (lip + 0 * even, whole[row, 0] - way * lip / 30 + 0 * even),
        ]
        radii, heights = np.array(edge[::way]).transpose(1, 0, 2)
        radius, z = np.insert(radius, at, radii, axis=0), np.insert(z, at, heights, axis=0)
        turn, shade = (np.insert(values, at, [values[row]] * 2, axis=0) for values in (turn, shade))
        v, t = np.insert(v, at, (0.97, 0.97)), np.insert(t, at, [t[row]] * 2, axis=0)
        round_, furrow = (np.insert(values, at, [values[row]] * 2, axis=0) for values in (round_, furrow))
    u = np.abs(even / (2 * np.pi) * (4 if thick else 2) % 2 - 1)
    return HeroMesh(sheet(round_z(radius, z, turn), u, v[:, None], closed=True, shade=shade), relief="bark")


def _splinters(roots: Array, heights: Array, widths: Array) -> Geometry:
    """Three-sided slivers on (n, 3) roots, flat along the growth rings. All is in joint radii."""
    stray = chances("slivers", len(roots), 3) - 0.5
    turn = np.arctan2(roots[:, 1], roots[:, 0])[:, None] + stray[:, :1] + np.array([0, 1.75, -1.75])
    base = roots[:, None] + round_z(np.outer(widths, (0.55, 1, 1)), -0.08, turn)
    tips = (roots + np.column_stack([stray[:, 1:] * widths[:, None] * 1.3, heights]))[:, None] + 0 * base
    corners = np.stack([base, np.roll(base, -1, axis=1), tips], axis=2).reshape(-1, 3, 3)
    mesh = triangles(corners, corners[..., :2] / 2 + 0.5)
    return mesh.with_points(colour=np.tile(np.repeat([0.72, 0.72, 1], 3), len(corners)).reshape(-1, 3))


@hero_of(deadwood.end)
def end(recipe: tuple[str, float]) -> HeroMesh:
    """Splinters stand about as high as the usual shape's points near them."""
    whole, rough, joint, sides = pairs(recipe[0]), recipe[1], RADIUS * 0.9, 36
    number = np.r_[0, 0.6, np.arange(1, len(whole) - 0.9, 0.5)]
    radius, z = (np.interp(number, np.arange(len(whole)), column)[:, None] for column in whole.T)
    plan, usual = round_z(radius, z, angles(sides)), deadwood.end(recipe, 0).mesh.positions / joint
    standing = usual[usual[:, 2] > 0]

    def height(at: Array) -> Array:
        weights = 1 / (np.square(at[..., None, :2] - standing[:, :2]).sum(axis=-1) + 0.01) ** 2
        return np.asarray((weights * standing[:, 2]).sum(axis=-1) / weights.sum(axis=-1))

    torn = np.where((z > 0) & (rough > 0), 0.55 * height(plan) + 0.1 * rough * lumps(plan, 7, "torn"), z)
    wobble = 1 + 0.1 * (z < 0.1) * (radius < 0.8) * streaks(angles(sides), z, 14, "rot") * bool(rough)
    along = np.where(z < -0.3, radius * 0.1, radius)
    shade = 1 - 0.5 * smoothstep(0, -0.6, z) + 0 * torn
    mesh = lathe(radius * wobble, torn + 0.012 * lumps(plan, 4, "sawn"), along, sides, "disc", shade)
    if rough:
        count, inner = (90, 0.1) if rough > 0.5 else (48, 0.68)
        place = (np.arange(count) + 0.5) / count
        roots = round_z(np.sqrt(inner**2 + (0.84**2 - inner**2) * place), 0, np.arange(count) * 2.39996)
        tall, wide = chances("splinters", 2, count)
        roots[:, 2] = 0.5 * height(roots)
        rise = roots[:, 2] * (0.6 + 0.7 * tall) + rough * (0.08 + 0.3 * tall**3)
        mesh = merge([mesh, _splinters(roots, rise, (0.09 + 0.1 * wide) * (0.6 + rough / 2))])
    return HeroMesh(mesh.with_points(position=mesh.positions * np.float32(joint)))


@hero_of(deadwood.moss)
def moss(size: tuple[float, float, float]) -> HeroMesh:
    out = np.linspace(1, 0, 11)[:, None]
    plan = round_z(out, 0, angles(30))
    wrap, z = plan[..., 0] * size[0] / RADIUS, plan[..., 1] * size[1]
    hummocks = np.abs(lumps(plan * (size[0], size[1], 0), 24, "hummocks")).clip(0, 0.5)
    rise = size[2] * (1 - out**3) * (0.6 + 0.8 * lumps(plan, 2.3, str(size)) + 1.3 * hummocks)
    radius = RADIUS * 1.02 + rise
    points = np.stack([radius * np.sin(wrap), RADIUS * 0.85 - radius * np.cos(wrap), z], axis=-1)
    u, v = 0.5 + plan[..., 0] / 2, 0.5 + plan[..., 1] / 2
    return HeroMesh(sheet(points, u, v, closed=True, shade=0.72 + 0.28 * smoothstep(0, 0.3, hummocks)))


@hero_of(deadwood.twig)
def twig(sticks: tuple[str, ...]) -> HeroMesh:
    pieces = []
    for number, text in enumerate(sticks):
        line = pairs(text)
        t = np.linspace(0, 1, 4 * len(line) - 2)
        radius = np.interp(t, (0, 0.7, 1), (0.0048, 0.0034, 0.0013)) * (0.7 if number else 1) * girth_share(3)
        radius *= 1 + 0.3 * chances(text, len(t)) ** 4
        t, radius = np.r_[-0.002, t, 1.002], np.r_[0, radius, 0]
        mesh = tube(np.column_stack([0 * t, Curve(line, taut=True)(t)]), radius, 6)
        pieces.append(
            mesh.with_points(position=mesh.positions[:, [1, 0, 2]] * np.array([-1, 1, 1], np.float32))
        )
    return HeroMesh(merge(pieces))
