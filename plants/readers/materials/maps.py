"""A material's maps as a file gives them, with factors, channels and placements, worked into final values."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from plants.base.errors import quoted
from plants.geometry.colour import to_linear, to_srgb
from plants.geometry.hashing import digest
from plants.geometry.material import Maps, Material, Texture
from plants.geometry.resampling import resize_pixels
from plants.geometry.tables import Array

ORM = ("occlusion", "roughness", "metalness", "translucency")  # the roles of that map's channels

_DEPTH = 0.02  # the share of its width that a height map's white stands above its black
_LARGEST = 2048  # pixels along a map that repeats within the colour's tile
_SURVEY = 64  # texels along a map that its mean is taken from
_SAME = (1.0, 0.0, 0.0, 0.0, 1.0, 0.0)


@dataclass(frozen=True)
class Layer:
    """One image. The value that it gives is `offset + factor × texel`, and a normal's slope is times `factor`."""

    texture: Texture
    channel: int = 1
    factor: float = 1.0
    offset: float = 0.0
    green_down: bool = False  # as in DirectX's normal maps
    uv_set: str = ""
    placement: tuple[float, ...] = _SAME  # the rows of the affine map from the mesh's UVs to its own, V up

    def placed(self, uv_set: str, matrix: Array) -> "Layer":
        """`matrix` is (3, 3)."""
        return replace(self, uv_set=uv_set, placement=tuple(matrix[:2].ravel().tolist()))

    @property
    def matrix(self) -> Array:
        return np.reshape([*self.placement, 0, 0, 1], (3, 3))

    @property
    def levels(self) -> Array:
        """(256,) uint8: the value of each texel."""
        values = np.nan_to_num(255 * self.offset + self.factor * np.arange(256))
        return np.asarray(np.rint(values.clip(0, 255)), np.uint8)


def with_glow(material: Material, light: Array | list[float], strength: float = 1.0) -> Material:
    """Glowing with a linear colour, which may be over 1. An emission map is multiplied by it."""
    colour = np.nan_to_num(np.asarray(light, float)[:3] * np.ones(3), posinf=0).clip(0)
    if not (colour.any() and 0 < strength < np.inf):
        return material
    peak = max(float(colour.max()), 1.0)
    red, green, blue = np.round(to_srgb(colour / peak).astype(float), 6).clip(0, 1).tolist()
    return replace(material, emission=(red, green, blue), emission_strength=strength * peak)


def with_maps(
    material: Material,
    layers: Mapping[str, Layer | None],
    leader: Layer | None = None,
    warn: Callable[[str], None] = lambda _: None,
) -> Material:
    """The material with `normal`, `emission` and the `ORM` roles, and their means as its plain values.

    The mesh's UVs are those of the `leader`. A `normal` may be a height map.
    """
    kept = {}
    for role, layer in layers.items():
        if layer is None or (role == "emission" and not material.emission_strength):
            continue
        if aligned := _aligned(layer, leader or layer):
            kept[role] = aligned
        else:
            warn(
                f"the {role} map of {quoted(material.name)} is left out, since it is not laid on as its "
                f"texture {quoted((leader or layer).texture.name)} is. Give both the same UVs and transform."
            )
    if not kept:
        return material
    plain = (1.0, material.roughness, material.metalness, material.translucency)
    source = _FileMaps(tuple(kept.items()), plain, material.emission)
    _, roughness, metalness, translucency = (
        round(float(layer.levels[_survey(layer.texture)[..., layer.channel]].mean()) / 255, 3)
        if (layer := kept.get(role))
        else value
        for role, value in zip(ORM, plain, strict=True)
    )
    if glow := kept.get("emission"):
        mean = to_linear(_survey(glow.texture)[..., :3] / 255).mean(axis=(0, 1))
        red, green, blue = to_srgb(mean * to_linear(material.emission)).tolist()
        material = replace(material, emission=(red, green, blue))
    return replace(
        material,
        separate=True,
        roughness=roughness,
        metalness=metalness,
        translucency=translucency,
        map_source=source,
    )


def is_normal_map(texture: Texture) -> bool:
    """Whether it is mostly blue, where a height map is grey."""
    red, green, blue = _survey(texture)[..., :3].mean(axis=(0, 1))
    return bool(blue > 150 and blue > (red + green) / 2 + 25)


def _survey(texture: Texture) -> Array:
    rows, columns = (side // _SURVEY | 1 for side in texture.pixels.shape[:2])
    return texture.pixels[::rows, ::columns]


def _aligned(layer: Layer, leader: Layer) -> Layer | None:
    """The layer as placed on the leader's own UVs, if one tile of those can hold it."""
    if layer.uv_set != leader.uv_set:
        return None
    if np.allclose(layer.placement, leader.placement, rtol=0, atol=1e-5):
        return replace(layer, uv_set="", placement=_SAME)
    if not (np.isfinite([layer.placement, leader.placement]).all() and np.linalg.det(leader.matrix)):
        return None
    relative, sampler = layer.matrix @ np.linalg.inv(leader.matrix), layer.texture.sampler
    whole = np.rint(relative[:2, :2])
    if np.abs(whole - relative[:2, :2]).max() > 1e-3 or not sampler.wrap_u == sampler.wrap_v == "repeat":
        return None
    relative[:2, :2] = whole
    return layer.placed("", relative)


@dataclass(frozen=True)
class _FileMaps:
    layers: tuple[tuple[str, Layer], ...]
    plain: tuple[float, ...]  # for the channels of the ORM map that have no layer
    tint: tuple[float, float, float]  # of the emission, in sRGB

    def load(self) -> Maps:
        return _final_maps(self)


@lru_cache(maxsize=16)
def _final_maps(source: _FileMaps) -> Maps:
    layers = dict(source.layers)

    def texture(name: str, pixels: Array, like: Layer, *recipe: object) -> Texture:
        return Texture(digest(name, like, *recipe), pixels, name, like.texture.sampler)

    normal = orm = emission = None
    if layer := layers.get("normal"):
        normal = texture("normal", _normals(layer), layer)
    if packed := {role: layers[role] for role in ORM if role in layers}:
        greys = {role: own.levels[_resampled(own)[..., own.channel]] for role, own in packed.items()}
        size = max((grey.shape for grey in greys.values()), key=np.prod)
        pixels = np.empty((*size, 4), np.uint8)
        for number, (role, plain) in enumerate(zip(ORM, source.plain, strict=True)):
            pixels[..., number] = resize_pixels(greys[role], *size) if role in greys else round(255 * plain)
        orm = texture("orm", pixels, next(iter(packed.values())), packed, source.plain)
    if layer := layers.get("emission"):
        pixels = _resampled(layer).copy()
        for number, share in enumerate(to_linear(source.tint)):
            levels = np.rint(to_srgb(to_linear(np.arange(256) / 255) * share) * 255).astype(np.uint8)
            pixels[..., number] = levels[pixels[..., number]]
        pixels[..., 3] = 255
        emission = texture("emission", pixels, layer, source.tint)
    return Maps(normal, orm, emission)


def _resampled(layer: Layer) -> Array:
    """Its pixels over one tile of the mesh's UVs."""
    pixels = layer.texture.pixels
    if layer.placement == _SAME:
        return pixels
    matrix, sides = layer.matrix, np.array(pixels.shape[1::-1])
    wanted = np.hypot(*(matrix[:2, :2] * sides[:, None])).clip(1)
    if (share := max(_LARGEST, *sides) / wanted.max()) < 1:
        pixels = resize_pixels(pixels, *np.ceil(sides[::-1] * share).astype(int))
    width, height = np.ceil(wanted * min(share, 1)).astype(int)
    u, v = np.meshgrid((np.arange(width) + 0.5) / width, 1 - (np.arange(height) + 0.5) / height)
    uv = np.column_stack([u.ravel(), v.ravel()]) @ matrix[:2, :2].T + matrix[:2, 2]
    return np.asarray(replace(layer.texture, pixels=pixels).texels(uv).reshape(height, width, 4))


def _normals(layer: Layer) -> Array:
    pixels = _resampled(layer)
    result = np.full(pixels.shape, 255, np.uint8)
    if not is_normal_map(layer.texture):
        repeats = layer.texture.sampler.wrap_u == layer.texture.sampler.wrap_v == "repeat"
        height = np.pad(pixels[..., layer.channel], 1, "wrap" if repeats else "edge").astype(np.float32)
        height *= _DEPTH * max(layer.texture.pixels.shape[:2]) / (2 * 255)
        leans = np.dstack([height[1:-1, :-2] - height[1:-1, 2:], height[2:, 1:-1] - height[:-2, 1:-1]])
        out = np.ones(pixels.shape[:2], np.float32)
    elif layer.factor == 1 and not layer.green_down and layer.placement == _SAME:
        result[..., :3] = pixels[..., :3]
        return result
    else:
        # Tangents follow the mesh's UVs, so the slopes of a map that is turned or mirrored on those turn back.
        left, _, right = np.linalg.svd(layer.matrix[:2, :2])
        turn = np.diag([1, -1 if layer.green_down else 1]) @ left @ right
        stored = pixels[..., :3] / np.float32(127.5) - 1
        leans, out = stored[..., :2] @ turn.astype(np.float32), stored[..., 2].clip(0.01)
    normals = np.dstack([leans * np.float32(np.clip(np.nan_to_num(layer.factor, nan=1), -100, 100)), out])
    result[..., :3] = np.rint(127.5 + normals * (127.5 / np.linalg.norm(normals, axis=2, keepdims=True)))
    return result
