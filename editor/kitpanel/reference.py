"""An everyday thing to stand beside a shape, so that a wrong scale shows at a glance."""

from dataclasses import dataclass, replace

import numpy as np

from plants.geometry.material import Material
from plants.geometry.model import Chains, Geometry
from plants.geometry.transform import transform
from plants.modelling.revolve import revolve

_SIDES = 20
_BLUE_GREY = Material("reference", (0.42, 0.52, 0.62))


@dataclass(frozen=True)
class Reference:
    name: str
    height: float  # metres
    outline: tuple[tuple[float, float], ...]  # radius and height, as shares of its height

    def beside(self, mesh: Geometry) -> Geometry:
        """Standing to the right of a mesh, level with its lowest point."""
        radius, z = np.array(self.outline).T * self.height
        line = Geometry.of(np.column_stack([radius, 0 * z, z]))
        solid = revolve(replace(line, lines=Chains.of([range(len(z))])), 2, _SIDES, 360, caps=True)
        low, high = mesh.positions.min(axis=0), mesh.positions.max(axis=0)
        gap = 0.25 * max((high - low).max(), self.height)
        place = (high[0] + gap + radius.max(), (low[1] + high[1]) / 2, low[2])
        return transform(solid, np.eye(3), place).with_material(_BLUE_GREY)


# fmt: off
_REFERENCES = (
    Reference("thimble", 0.02, ((0.44, 0), (0.44, 0.1), (0.4, 0.12), (0.33, 0.85), (0.24, 0.97), (0, 1))),
    Reference("cup", 0.1, (
        (0.28, 0), (0.385, 0.94), (0.41, 0.96), (0.41, 0.99), (0.385, 1), (0.365, 0.95), (0.27, 0.08), (0, 0.08),
    )),
    Reference("bottle", 0.3, (
        (0.115, 0), (0.125, 0.03), (0.125, 0.55), (0.11, 0.64), (0.05, 0.73), (0.045, 0.95), (0.052, 0.96),
        (0.052, 0.995), (0, 1),
    )),
    Reference("person", 1.8, (
        (0.06, 0), (0.07, 0.25), (0.1, 0.48), (0.085, 0.6), (0.125, 0.77), (0.11, 0.82), (0.03, 0.85),
        (0.03, 0.87), (0.055, 0.9), (0.062, 0.94), (0.045, 0.985), (0, 1),
    )),
)
# fmt: on


def reference_for(mesh: Geometry) -> Reference:
    size = max(float(np.ptp(mesh.positions, axis=0).max()), 1e-9)
    return min(_REFERENCES, key=lambda reference: abs(np.log(reference.height / size)))
