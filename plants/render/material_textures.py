"""Materials as the shaders' inputs.

Most edits leave the atlases as they were, so the last few materials stay on the graphics card.
"""

from collections import OrderedDict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import numpy as np
from panda3d import core

from plants.base.errors import CancelledError
from plants.encoding import panda_mesh
from plants.geometry.colour import to_linear
from plants.geometry.material import CLAMPED, Maps, Material, RenderState, Texture

_KEPT = 8  # materials, besides those of the scene at hand
_PATIENCE = 0.01  # seconds between two chances to cancel
_painter = ThreadPoolExecutor(1, "sporeling-maps")
_kept: OrderedDict[Material, "MaterialTextures"] = OrderedDict()


class MaterialTextures:
    """Until `load_maps`, the material's plain values stand in for its maps."""

    def __init__(self, material: Material) -> None:
        self._material = material
        self.maps: Maps | None = None
        image = _colour(material, mipmaps=False)
        self.inputs: dict[str, Any] = {
            "image": image,
            "rough_image": _without_mipmaps(image),
            "blended": float(material.state.alpha_mode == "blend"),
        }
        self._use(Maps())

    def load_maps(self, wanted: Callable[[], bool]) -> None:
        """They are painted on another thread, so that a newer picture need not wait for them."""
        if self.maps is None:
            painting = _painter.submit(self._material.map_source.load)
            while not wait([painting], _PATIENCE).done:
                if not wanted():
                    painting.cancel()
                    raise CancelledError
            self._use(maps := painting.result())
            if self._material.cutout:
                self.inputs["image"] = _colour(self._material, mipmaps=True)
            self.maps = maps

    def _use(self, maps: Maps) -> None:
        material = self._material
        plain = (1, material.roughness, material.metalness, material.translucency)
        orm, emission = _texture(maps.orm or _flat(plain)), _texture(maps.emission or _flat((1, 1, 1, 1)))
        emission.format = core.Texture.F_srgb_alpha
        colour = np.ones(3) if maps.emission else to_linear(material.emission)
        self.inputs |= {
            "normal_map": _texture(maps.normal or _flat((0.5, 0.5, 1, 1))),
            "bumpy": float(maps.normal is not None),
            "orm": orm,
            "rough_orm": _without_mipmaps(orm),
            "emission": emission,
            "rough_emission": _without_mipmaps(emission),
            "emission_factor": core.LVecBase3f(*(colour * material.emission_strength).tolist()),
        }


def textures_of(materials: Sequence[Material]) -> list[MaterialTextures]:
    for material in materials:
        _kept[material] = _kept.pop(material) if material in _kept else MaterialTextures(material)
    while len(_kept) > len(materials) + _KEPT:
        _kept.popitem(last=False)
    return [_kept[material] for material in materials]


def _colour(material: Material, mipmaps: bool) -> core.Texture:
    """Without `mipmaps` of our own, which keep a cut-out's cover, the driver makes plain ones."""
    image = panda_mesh.texture(material, mipmaps)
    image.format = core.Texture.F_srgb_alpha if material.uses_alpha else core.Texture.F_srgb
    return image


def _flat(values: Sequence[float]) -> Texture:
    pixels = np.rint(np.clip(values, 0, 1) * 255).astype(np.uint8)
    return Texture("flat", np.tile(pixels, (2, 2, 1)), sampler=CLAMPED)


def _texture(image: Texture) -> core.Texture:
    """With all four channels, as they are."""
    return panda_mesh.texture(Material(texture=image, state=RenderState(alpha_mode="blend")))


def _without_mipmaps(texture: core.Texture) -> core.Texture:
    """For drafts: software GL is slow to make mipmaps and to read them."""
    rough = texture.make_copy()
    rough.minfilter = texture.magfilter
    return rough
