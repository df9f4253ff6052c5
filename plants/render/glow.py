"""What a glowing surface does to its surroundings: the light that it spills, and its bloom in the picture."""

from dataclasses import dataclass

import numpy as np

from plants.geometry import vectors
from plants.geometry.colour import to_linear
from plants.geometry.material import Material
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.render.light import LightFrustum, blots, gaussian_blur
from plants.render.scene_index import SceneIndex

GLOW_RANGE = 4.0  # the brightest light that glow.frag can store
_FACES = 20_000  # of a mesh, are looked at for its glow
_SAMPLES = np.array([(4, 1, 1), (1, 4, 1), (1, 1, 4)]) / 6  # places on a triangle
_BLOOM = ((0.006, 0.45), (0.022, 0.35), (0.07, 0.3))  # blurs as shares of the picture's height, and weights


def glows(material: Material) -> bool:
    """Whether it may, which is known without painting its maps."""
    return material.emission_strength > 0


@dataclass(frozen=True)
class Emitters:
    """Soft lamps, one for each glowing plant and for each glowing face of what is not a plant."""

    positions: Array  # (n, 3)
    powers: Array  # (n, 3) linear light times square metres
    spreads: Array  # (n,) metres: how wide a pool of light each casts

    @staticmethod
    def of(index: SceneIndex) -> "Emitters":
        scene, least = index.scene, 0.2 * index.typical_height
        positions, powers, spreads = [np.zeros((0, 3))], [np.zeros((0, 3))], [np.zeros(0)]
        for mesh in (scene.fixed, scene.backdrop):
            if len(mesh.faces):
                _, centres, power = _glowing_faces(mesh, scene.materials)
                positions.append(centres)
                powers.append(power)
                spreads.append(np.full(len(centres), 2 * least))
        for pool in index.pools:
            faces, centres, power = _glowing_faces(pool.prototypes, scene.materials)
            owners, weights = pool.prototypes.plants[faces[:, 0]], power.sum(axis=1, keepdims=True)
            columns = np.hstack([power, centres * weights, vectors.dot(centres, centres)[:, None] * weights])
            sums = np.column_stack([np.bincount(owners, column, pool.variants) for column in columns.T])
            table = pool.placements
            sums, scale = sums[table["variant"]], table["scale"][:, None]
            means = sums[:, 3:] / (sums[:, :3].sum(axis=1, keepdims=True) + 1e-30)
            positions.append(
                np.einsum("nij,nj->ni", table["rotation"], means[:, :3]) * scale + table["position"]
            )
            powers.append(sums[:, :3] * scale**2)
            # The glow's mean square distance from the plant's foot: a high or a wide one lights more ground.
            spreads.append(np.maximum(0.5 * np.sqrt(means[:, 3]) * scale[:, 0], least))
        lit = np.concatenate(powers).any(axis=1)
        return Emitters(*(np.concatenate(column)[lit] for column in (positions, powers, spreads)))

    def spill_map(self, above: LightFrustum, count: int) -> Array:
        """(count, count, 4): the light that falls on each place seen from above, and the height it comes from."""
        total = self.powers.sum(axis=1, keepdims=True)
        ink = np.hstack([self.powers, total * self.positions[:, 2:]]) / (above.width / count) ** 2
        near = blots(above, self.positions, self.spreads, ink, count)
        wider = 2.2 * float(np.median(self.spreads)) / above.width * count if len(ink) else 0
        both = 0.5 * near + 0.25 * gaussian_blur(near, wider)
        light = both[..., :3].sum(axis=2, keepdims=True)
        # However many glow, the ground stays dimmer than they are.
        return np.dstack([both[..., :3] / (1 + 0.5 * light), both[..., 3:] / (light + 1e-20)])


def _glowing_faces(mesh: Geometry, materials: tuple[Material, ...]) -> tuple[Array, Array, Array]:
    """A fair sample of the faces that glow: (n, 3) corners, centres, and the light that each stands for."""
    faces = np.flatnonzero(np.array([glows(material) for material in materials])[mesh.face_materials])
    step = len(faces) // _FACES + 1
    corners, numbers = mesh.triangles[faces[::step]], mesh.face_materials[faces[::step]]
    uv, light = _SAMPLES @ mesh.points["uv"][corners], np.zeros((len(corners), 3))
    for number in np.unique(numbers):
        material, own = materials[number], numbers == number
        places, image = uv[own].reshape(-1, 2), material.maps.emission
        colour = to_linear(
            image.texels(places)[:, :3] / 255 if image else [material.emission] * len(_SAMPLES)
        )
        if material.uses_alpha and material.texture:
            solid = material.texture.texels(places)[:, 3:].reshape(-1, len(_SAMPLES), 1) / 255
        else:
            solid = np.ones(1)
        light[own] = (colour.reshape(-1, len(_SAMPLES), 3) * solid).mean(axis=1) * material.emission_strength
    a, b, c = mesh.positions[corners].transpose(1, 0, 2)
    areas = vectors.lengths(np.cross(b - a, c - a)) / 2 * step
    return corners, (a + b + c) / 3, light * areas[:, None]


def bloom(pixels: Array) -> Array:
    """(height, width, 3) linear light: a halo round what glow.frag drew, from its (height, width, 4) bytes."""
    light = (pixels[..., 2::-1].astype(np.float32) / 255) ** 2 * GLOW_RANGE
    return np.asarray(sum(weight * gaussian_blur(light, share * len(light)) for share, weight in _BLOOM))
