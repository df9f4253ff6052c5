"""A sampler in the words that Panda3D's textures and egg files share."""

from plants.geometry.material import Sampler


def sampler_settings(sampler: Sampler) -> dict[str, str]:
    near = "nearest" if sampler.nearest else "linear"
    far = f"{near}_mipmap_linear" if sampler.mipmaps else near
    return {"wrap_u": sampler.wrap_u, "wrap_v": sampler.wrap_v, "minfilter": far, "magfilter": near}
