"""Materials for the Lit shader of the Universal Render Pipeline, and how their textures are imported."""

from collections.abc import Mapping
from typing import Any

from plants.export.packages.unity.assets import Assets
from plants.export.packages.unity.text import HEADER, Inline, document
from plants.geometry.colour import to_linear
from plants.geometry.material import Material, Texture

MATERIAL, _TEXTURE = 2100000, 2800000  # the ids that such an object has in its own file
_LIT = Inline(fileID=4800000, guid="933532a4fcc9baf4fa0491de14d08ed7", type=3)
# By role: the shader's properties, and its keywords. The built-in pipeline's names differ only in _MainTex.
_SLOTS = {
    "colour": (["_BaseMap", "_MainTex"], []),
    "normal": (["_BumpMap"], ["_NORMALMAP"]),
    "mask": (["_MetallicGlossMap", "_OcclusionMap"], ["_METALLICSPECGLOSSMAP", "_OCCLUSIONMAP"]),
    "emission": (["_EmissionMap"], []),
}
# By alpha mode: the render type, its queue, and keywords.
_MODES = {
    "opaque": ("Opaque", -1, []),
    "mask": ("TransparentCutout", 2450, ["_ALPHATEST_ON"]),
    "blend": ("Transparent", 3000, ["_SURFACE_TYPE_TRANSPARENT"]),
}
_WRAPS = {"repeat": 0, "clamp": 1, "mirror": 2}


def write_material(
    assets: Assets, material: Material, label: str, images: Mapping[str, Texture], paths: Mapping[str, str]
) -> str:
    """`images` and their `paths` are by role. Returns its own path."""
    kind, queue, keywords = _MODES[material.state.alpha_mode]
    keywords, slots = keywords + ["_EMISSION"] * material.glows, []
    for role, path in paths.items():
        assets.describe(path, "TextureImporter", _import_settings(role, images[role], material))
        image = {
            "m_Texture": assets.reference(path, _TEXTURE),
            "m_Scale": Inline(x=1, y=1),
            "m_Offset": Inline(x=0, y=0),
        }
        slots += [{name: image} for name in _SLOTS[role][0]]
        keywords += _SLOTS[role][1]
    glow = to_linear((1, 1, 1) if "emission" in paths else material.emission) * material.emission_strength
    red, green, blue = (glow * material.glows).tolist()
    body = {
        "serializedVersion": 8,
        "m_Name": label,
        "m_Shader": _LIT,
        "m_ValidKeywords": sorted(keywords),
        "m_LightmapFlags": 2 if material.glows else 4,
        "m_EnableInstancingVariants": True,
        "m_DoubleSidedGI": material.state.two_sided,
        "m_CustomRenderQueue": queue,
        "stringTagMap": {"RenderType": kind},
        "m_SavedProperties": {
            "serializedVersion": 3,
            "m_TexEnvs": slots,
            "m_Floats": [{name: value} for name, value in _numbers(material, "mask" in paths).items()],
            "m_Colors": [
                {"_BaseColor": Inline(r=1, g=1, b=1, a=1)},
                {"_EmissionColor": Inline(r=red, g=green, b=blue, a=1)},
            ],
        },
    }
    assets.package.write(path := f"materials/{label}.mat", HEADER + document("Material", MATERIAL, body))
    assets.describe(path, "NativeFormatImporter", {"mainObjectFileID": MATERIAL})
    return path


def _numbers(material: Material, has_mask: bool) -> dict[str, float]:
    blends = material.state.alpha_mode == "blend"
    return {
        "_AlphaClip": material.cutout,
        "_Cull": 0 if material.state.two_sided else 2,
        "_Cutoff": float(material.state.cutoff),
        "_DstBlend": 10 if blends else 0,
        "_Metallic": float(material.metalness),
        "_Smoothness": 1.0 if has_mask else 1 - float(material.roughness),  # it multiplies the map's
        "_SrcBlend": 5 if blends else 1,
        "_Surface": blends,
        "_WorkflowMode": 1,
        "_ZWrite": not blends,
    }


def _import_settings(role: str, image: Texture, material: Material) -> dict[str, Any]:
    sampler, size = image.sampler, max(32, 1 << (max(image.pixels.shape[:2]) - 1).bit_length())
    return {
        "serializedVersion": 11,
        "mipmaps": {
            "enableMipMap": sampler.mipmaps,
            "sRGBTexture": role in ("colour", "emission"),
            # Without this, leaves thin out with distance.
            "mipMapsPreserveCoverage": role == "colour" and material.cutout,
            "alphaTestReferenceValue": float(material.state.cutoff),
        },
        "maxTextureSize": size,
        "textureSettings": {
            "serializedVersion": 2,
            "filterMode": 0 if sampler.nearest else 1,
            "aniso": 4,
            "wrapU": _WRAPS[sampler.wrap_u],
            "wrapV": _WRAPS[sampler.wrap_v],
        },
        "alphaUsage": 1,
        "textureType": int(role == "normal"),
        "textureShape": 1,
        "platformSettings": [
            {
                "serializedVersion": 3,
                "buildTarget": "DefaultTexturePlatform",
                "maxTextureSize": size,
                "textureFormat": -1,
                "textureCompression": 1,
            }
        ],
    }
