"""The kinds of bark, as grey masks. X runs round the branch, and y down it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from plants.geometry.tables import Array
from plants.geometry.vectors import smoothstep
from plants.texturing.bark_sheet import Sheet
from plants.texturing.value_noise import lattice


class BarkMasks(NamedTuple):
    height: Array  # about -1 to 1
    cracks: Array  # the share of the second colour
    tone: Array  # below 0 the colour is deeper, and above 0 it is bleached: about -1 to 1


def _furrowed(s: Sheet) -> BarkMasks:
    """Ridges that part and join again, broken across into blocks."""
    x = s.x + 0.008 * s.rough("wander", 9, 11) + 0.0025 * s.noise("nicks", 30, 44)
    number, before, after = s.strips("ridges", 12, 3, 0.62, x)
    shifts = lattice(12, 1, "breaks").ravel()[number]
    blocks = s.cells("blocks", 6, 7, x, s.y + shifts + 0.01 * s.rough("breaks", 22, 9))
    breaks = smoothstep(0.07, 0.0, blocks.edge) * smoothstep(-0.2, 0.7, s.noise("open", 14, 9))
    edge = np.minimum(before, after) + 0.05 * s.noise("chips", 40, 16) + 0.035 * blocks.value - 0.08 * breaks
    ridge = smoothstep(0.0, 0.27, edge)
    fibre, left, right = s.strips("splits", 44, 7, 0.8, x)
    splits = smoothstep(0.3, 0.0, np.minimum(left, right)) * smoothstep(-0.7, 0.5, s.noise("split", 20, 9))
    grain = s.rough("grain", 46, 12) + 0.5 * lattice(44, 1, "fibres").ravel()[fibre]
    height = ridge * (1.2 + 0.14 * blocks.value + 0.25 * blocks.y) + 0.9 * edge - 0.4 * breaks - 0.3 * splits
    cracks = np.maximum((1 - ridge) ** 1.4, np.maximum(0.4 * breaks, 0.38 * splits))
    tone = 1.1 * edge - 0.2 + 0.2 * blocks.value + 0.25 * blocks.y + 0.3 * grain
    return BarkMasks(height + 0.12 * grain - 1, cracks, tone)


def _plated(s: Sheet) -> BarkMasks:
    """Tall plates between deep fissures, each a stack of thin flakes."""
    x = s.x + 0.007 * s.rough("wander", 8, 14) + 0.003 * s.noise("nicks", 30, 40)
    y = s.y + 0.022 * s.rough("ends", 19, 5)
    number, before, after = s.strips("fissures", 9, 4, 0.5, x)
    plates = s.cells("plates", 3, 4, x, y + lattice(9, 1, "plates").ravel()[number])
    flakes = s.cells("flakes", 20, 11, x + 0.008 * s.rough("curl", 20, 20), y)
    edge = np.minimum(np.minimum(before, after), 3.2 * plates.edge + 0.04) + 0.035 * flakes.value
    plate = smoothstep(0.0, 0.17 + 0.06 * s.noise("open", 7, 6), edge)
    rims = smoothstep(0.09, 0.0, flakes.edge) * smoothstep(-0.2, 0.3, flakes.y)
    # The flakes step up towards the middle of a plate.
    layers = 0.5 * (smoothstep(0.24, 0.28, edge) + smoothstep(0.4, 0.44, edge))
    height = plate * (1 + 0.2 * plates.value + 0.16 * flakes.value + 0.25 * flakes.y) + 0.3 * layers
    tone = 0.3 * plates.value + 0.3 * flakes.value + 0.45 * layers - 0.15 + 0.16 * s.noise("grain", 70, 22)
    return BarkMasks(height - 1, np.maximum(0.92 * (1 - plate), 0.3 * rims), tone)


def _scaly(s: Sheet) -> BarkMasks:
    """Small round scales, which lift at their lower edges."""
    x, y = s.x + 0.011 * s.rough("wander", 17, 19), s.y + 0.02 * s.rough("sag", 21, 13)
    scales = s.cells("scales", 19, 10, x, y)
    # A scale is free below, and grows into the bark above.
    gaps = smoothstep(0.11, 0.01, scales.edge) * smoothstep(-0.7, 0.5, s.noise("open", 22, 4) + scales.y)
    shade = smoothstep(0.0, -0.6, scales.y)
    grain, streaks = s.rough("grain", 44, 24), s.noise("streaks", 12, 2)
    height = 0.6 * scales.y + 0.18 * scales.value - 0.45 * gaps + 0.12 * grain + 0.25 * streaks
    tone = 0.3 * scales.value + 0.55 * scales.y + 0.3 * grain + 0.25 * streaks
    return BarkMasks(height, np.maximum(0.75 * gaps, 0.3 * shade), tone)


def _birch(s: Sheet) -> BarkMasks:
    """Paper in level bands, with dark lenticels, and black scars where limbs were shed."""
    y = s.y + 0.005 * s.rough("wave", 5, 7)
    lenticels = np.maximum(
        smoothstep(0, 0.4, s.dashes("long", 5, 26, 0.3, 0.42, y)) * 0.85,
        smoothstep(0, 0.5, s.dashes("short", 11, 44, 0.3, 0.45, y)) * 0.45,
    )
    fray = s.rough("fray", 7, 44)
    marks = s.cells("scars", 2, 3, s.x + 0 * y, y + 0.008 * s.rough("torn", 22, 6))
    size = 0.22 + 0.2 * marks.value
    # An eye, whose corners droop.
    away = np.abs(marks.x) * 0.8 + np.abs(marks.y - 0.35 * np.abs(marks.x)) * 2.2
    scars = smoothstep(0.02, -0.02, away - size + 0.17 * fray) * smoothstep(0.02, 0.1, marks.edge)
    smudge = smoothstep(0.3, -0.05, away - size + 0.2 * fray) * smoothstep(0.0, 0.15, marks.edge)
    bands = s.rough("bands", 2, 13)
    peel = smoothstep(0.42, 0.47, bands)
    crust = s.noise("crust", 55, 22)
    height = 0.15 * lenticels - 0.18 * peel + scars * (0.45 * crust - 0.3) + 0.04 * fray
    cracks = np.maximum(np.maximum(lenticels, 0.2 * smudge), scars * (0.92 + 0.08 * crust))
    return BarkMasks(height, cracks, 0.25 * bands - 0.75 * peel + 0.16 * fray)


def _ringed(s: Sheet) -> BarkMasks:
    """The scars of shed fronds, like stacked cups, with fine upright splits."""
    count = 7
    place = (s.y + 0.014 * s.noise("tilt", 2, 6) + 0.004 * s.noise("nicks", 44, 9)) * count
    ring, down = np.divmod(place + 0.3 * s.noise("years", 1, 4), 1)
    value = lattice(count * s.aspect, 1, "rings").ravel()[ring.astype(int) % (count * s.aspect)]
    groove = smoothstep(0.72, 0.92, down) * smoothstep(1.0, 0.95, down)
    lip = smoothstep(0.0, 0.06, down) * smoothstep(1.0, 0.1, down)
    fibres = s.rough("fibres", 48, 5)
    splits = smoothstep(0.35, 0.8, s.noise("splits", 110, 11))
    height = 1.0 * lip - 0.4 * groove + 0.1 * fibres - 0.2 * splits
    tone = 0.75 * lip - 0.35 + 0.16 * value + 0.3 * fibres
    return BarkMasks(height - 0.4, np.maximum(0.85 * groove, 0.3 * splits), tone)


def _smooth(s: Sheet) -> BarkMasks:
    """A thin skin over long sinews, mottled, and faintly creased."""
    y = s.y + 0.01 * s.rough("wave", 6, 5)
    sinews, mottle = s.rough("sinews", 7, 1), s.rough("mottle", 11, 13)
    creases = smoothstep(0, 0.8, s.dashes("creases", 4, 24, 0.25, 0.3, y))
    pores = smoothstep(0, 0.6, s.dashes("pores", 26, 50, 0.14, 0.55, y))
    grain = s.rough("grain", 18, 44)
    patches = smoothstep(0.15, 0.25, mottle) - smoothstep(-0.25, -0.4, mottle)
    height = 0.7 * sinews - 0.2 * creases + 0.1 * pores + 0.04 * grain
    cracks = np.maximum(0.45 * creases, 0.3 * pores) + 0.22 * smoothstep(0.1, -0.8, sinews)
    return BarkMasks(height, cracks, 0.25 * sinews + 0.13 * patches + 0.2 * grain)


def _banded(s: Sheet) -> BarkMasks:
    """Satin, in level bands between rows of raised, corky lenticels."""
    y = s.y + 0.006 * s.rough("wave", 4, 6)
    lenticels = np.maximum(
        smoothstep(0, 0.5, s.dashes("long", 4, 17, 0.5, 0.42, y)),
        smoothstep(0, 0.6, s.dashes("short", 10, 38, 0.25, 0.45, y)) * 0.7,
    )
    crust = s.noise("crust", 60, 40)
    cork = smoothstep(0.5, 0.62, 0.8 * s.noise("cork", 2, 17) + 0.25 * s.rough("torn", 14, 24))
    rough = np.maximum(lenticels, 0.7 * cork) * (0.85 + 0.15 * crust)
    bands = s.rough("bands", 2, 15)
    return BarkMasks(rough * (0.45 + 0.15 * crust) + 0.12 * bands, rough, 0.6 * bands)


def _weathered(s: Sheet) -> BarkMasks:
    """Bare, dead wood: long grain, split by drying."""
    x = s.x + 0.022 * s.noise("twist", 4, 2) + 0.004 * s.rough("wander", 12, 12)
    _, before, after = s.strips("checks", 12, 2, 0.3, x)
    width = 0.2 * smoothstep(-0.45, 0.8, s.noise("open", 12, 3)) + 1e-3
    checks = smoothstep(1, 0.2, np.minimum(before, after) / width) * smoothstep(0.005, 0.04, width)
    number, left, right = s.strips("grain", 38, 2, 0.8, x)
    grain = smoothstep(0.3, 0.0, np.minimum(left, right)) * smoothstep(-0.8, 0.6, s.noise("worn", 16, 3))
    streaks = s.rough("streaks", 11, 1) + 0.5 * lattice(38, 1, "fibres").ravel()[number]
    height = 0.25 * streaks - 1.1 * checks - 0.3 * grain
    return BarkMasks(height, np.maximum(checks, 0.45 * grain), 0.5 * streaks + 0.2 * s.noise("fur", 90, 14))


# Beside each is its height over its width. Birch's scars show from afar, so it repeats less often.
BARKS: dict[str, tuple[Callable[[Sheet], BarkMasks], int]] = {
    "furrowed": (_furrowed, 2),
    "plated": (_plated, 2),
    "scaly": (_scaly, 2),
    "birch": (_birch, 4),
    "ringed": (_ringed, 2),
    "smooth": (_smooth, 2),
    "banded": (_banded, 2),
    "weathered": (_weathered, 2),
}
