"""What places are like for one layer, and how well they suit it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from plants.geometry import vectors
from plants.geometry.noise import noise
from plants.geometry.tables import Array
from plants.levels import fields
from plants.levels.area import Area
from plants.scatter.instancing.strokes import stroke_density

if TYPE_CHECKING:
    from plants.levels.landscape import Landscape
    from plants.levels.layer_plan import LayerPlan

BESIDE = 4.0  # metres from a path's edge, within which a place is beside it
BROAD = 1.7  # of a canopy: the radius over which a stand's edge is found
_SLOPE_EDGE = 4.0  # degrees, over which plants thin out inside a limit
_NOISE_SPREAD = 0.334  # the standard deviation of the drifts' noise
_DRIFT_EDGE = 0.14  # of that noise
LIKINGS = {
    "shade": "likes_shade",
    "edge": "likes_edges",
    "hollow": "likes_hollows",
    "path": "likes_paths",
    "near": "likes_neighbour",
}


class Habitat(Mapping[str, Array]):
    """The attributes of some places, as formulas read them. Each is worked out when it is first asked for.

    Shade comes from the layers before `layer`, or with None from all.
    """

    _landscape: Landscape
    # They hold no habitat, so each is freed at once, and not by the collector.
    _MAKERS: ClassVar[dict[str, Callable[[Habitat], Array]]] = {
        "x": lambda at: at["_plan"][:, 0].astype(float),
        "y": lambda at: at["_plan"][:, 1].astype(float),
        "height": lambda at: at._dropped("height"),
        "z": lambda at: at["height"],
        "_normal": lambda at: at._dropped("_normal"),
        "position": lambda at: np.column_stack([at["_plan"], at["height"]]),
        "slope": lambda at: np.degrees(np.arccos(at["_normal"][:, 2].clip(-1, 1))),
        "shade": lambda at: 1 - np.exp(-1.8 * at._canopies(1)),
        "edge": lambda at: at._edge(),
        "hollow": lambda at: fields.hollowness(at["_plan"], at._landscape.ground),
        "_path": lambda at: at._distances("paths"),
        "_clearing": lambda at: at._distances("clearings"),
        "path": lambda at: vectors.smoothstep(BESIDE, BESIDE / 8, at["_path"]),
        "clearing": lambda at: vectors.smoothstep(at._landscape.level.clearing_edge, 0, at["_clearing"]),
        "near": lambda at: at._near(),
    }

    def __init__(
        self, landscape: Landscape, layer: LayerPlan | None, known: dict[str, Array], area: Area
    ) -> None:
        """`known` has at least a uint64 `id` and an (n, 2) `_plan`, which lies in the `area`."""
        self._landscape, self._layer, self._known, self.area = landscape, layer, known, area

    def __getitem__(self, name: str) -> Array:
        if name not in self._known:
            self._known[name] = self._MAKERS[name](self)
        return self._known[name]

    def __contains__(self, name: object) -> bool:
        return name in self._known or name in self._MAKERS

    def __iter__(self) -> Iterator[str]:
        return iter({**self._known, **self._MAKERS})

    def __len__(self) -> int:
        return len({*self._known, *self._MAKERS})

    def subset(self, rows: Array) -> Habitat:
        known = {name: column.take(rows, axis=0) for name, column in self._known.items()}
        return Habitat(self._landscape, self._layer, known, self.area)

    def _dropped(self, name: str) -> Array:
        self._known["height"], self._known["_normal"] = self._landscape.ground.drop(
            self["_plan"].astype(float)
        )
        return self._known[name]

    def _distances(self, kind: str) -> Array:
        curves, reach = self._landscape.curves_near(kind, self._layer, self.area)
        return curves.distances(self["_plan"].astype(float), reach)

    def _nearness(self, other: LayerPlan, radius: float) -> Array:
        return fields.nearness(self["_plan"], radius, lambda area: self._landscape.positions(other, area))

    def _canopies(self, times: float) -> Array:
        """How many crowns are overhead, were each so many times as wide."""
        total = np.zeros(len(self["id"]))
        for other in self._landscape.before(self._layer):
            if other.settings.canopy:
                total += self._nearness(other, other.canopy * times)
        return total

    def _edge(self) -> Array:
        broad = 1 - np.exp(-1.8 * self._canopies(BROAD) / BROAD)
        rim = self._landscape.level.clearing_edge
        beside = vectors.smoothstep(rim + 2, 0, np.abs(self["_clearing"] - rim / 2))
        return np.asarray(np.maximum(vectors.smoothstep(0.1, 0.9, 4 * broad * (1 - broad)), beside))

    def _near(self) -> Array:
        if self._layer is None or self._layer.neighbour is None:
            return np.zeros(len(self["id"]))
        return np.minimum(self._nearness(self._layer.neighbour, self._layer.settings.neighbour_distance), 1)


def _factors(layer: LayerPlan, landscape: Landscape) -> Iterator[Callable[[Habitat], Array]]:
    """The rules that are in use, the cheap ones first. Each gives a share."""
    own, level = layer.settings, landscape.level
    if own.coverage < 1:
        yield lambda at: np.full(len(at["id"]), own.coverage)
    if (mask := layer.mask) is not None:
        yield lambda at: mask(at["_plan"])
    if own.patchiness:
        yield lambda at: 1 - own.patchiness * (1 - _drifts(layer, at["_plan"] - level.centre[:2]))
    if own.min_slope > 0:
        yield lambda at: vectors.smoothstep(own.min_slope, own.min_slope + _SLOPE_EDGE, at["slope"])
    if own.max_slope < 90:
        edge = min(_SLOPE_EDGE, own.max_slope / 2) + 1e-9
        yield lambda at: vectors.smoothstep(own.max_slope + 1e-9, own.max_slope - edge, at["slope"] - 1e-9)
    if landscape.ground.extent is not None or not own.min_height <= level.centre[2] <= own.max_height:
        edge = own.height_edge + 1e-9
        yield lambda at: (
            np.minimum(at["height"] - own.min_height, own.max_height - at["height"]) / edge
        ).clip(0, 1)
    if own.in_clearings < 1 and len(landscape.curves["clearings"]):
        yield lambda at: 1 - (1 - own.in_clearings) * at["clearing"]
    if own.on_paths < 1 and len(landscape.curves["paths"]):
        ends = (own.path_gap + level.path_edge, own.path_gap)
        yield lambda at: 1 - (1 - own.on_paths) * vectors.smoothstep(*ends, at["_path"])
    for name, setting in LIKINGS.items():
        if liking := getattr(own, setting):
            yield lambda at, name=name, by=liking: 1 - abs(by) * (1 - at[name] if by > 0 else at[name])  # type: ignore[misc]


def _drifts(layer: LayerPlan, plan: Array) -> Array:
    from statistics import NormalDist

    own = layer.settings
    if not 0 < own.patch_cover < 1:
        return np.full(len(plan), own.patch_cover)
    points = np.column_stack([plan / own.patch_size + 0.43, np.full(len(plan), 0.37)])
    field = noise(points, layer.pattern.key % 2**32, octaves=3)[:, 0]
    border = NormalDist(0, _NOISE_SPREAD).inv_cdf(1 - own.patch_cover)
    return vectors.smoothstep(border - _DRIFT_EDGE, border + _DRIFT_EDGE, field)


def suited(
    layer: LayerPlan, landscape: Landscape, places: Habitat, needs: Array | None = None
) -> tuple[Habitat, Array, Array]:
    """The places where the layer's density is over what each `needs`; the share of its full density that each has
    by the rules and the brush; and that density. With no `needs`, every place stays.
    """
    strokes = layer.strokes_in(places.area)
    share = np.ones(len(places["id"]))
    for factor in _factors(layer, landscape):
        share = share * np.nan_to_num(factor(places))
        # What has lost already need not be looked at again, unless the brush may bring it back.
        if (
            needs is not None
            and not strokes
            and len(rows := np.flatnonzero(needs < share * layer.most)) < 0.8 * len(share)
        ):
            places, share, needs = places.subset(rows), share.take(rows), needs.take(rows)
    full = layer.settings.density.over(places)
    density = share * full
    if strokes and len(share):
        # Where a formula gives nothing, the brush lays down what the layer has at its densest.
        flat = np.pad(places["_plan"].astype(float), ((0, 0), (0, 1)))
        left, laid = (
            stroke_density(strokes, flat, _flattened, np.full(len(flat), start)) for start in (1.0, 0.0)
        )
        density = density * (left - laid) + laid * layer.painted
        share = share * (left - laid) + laid
    density = np.where(np.isnan(places["height"]), 0, density)
    if needs is None:
        return places, share, density
    rows = np.flatnonzero(needs < density)
    return (
        (places, share, density)
        if len(rows) == len(share)
        else (places.subset(rows), share[rows], density[rows])
    )


def _flattened(points: Array) -> Array:
    return points * (1, 1, 0)
