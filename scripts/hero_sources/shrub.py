"""Sprigs, berries and blossom."""

from plants.kitbash.hero_meshes import HeroMesh
from scripts.hero_sources import foliage, hero_of
from scripts.kit_sources import shrub

hero_of(shrub.sprig)(foliage.leaf)


@hero_of(shrub.berries)
def berries(count: int) -> HeroMesh:
    return HeroMesh(shrub.bunch(foliage.round_body(shrub.BERRY).mesh, count, count))


@hero_of(shrub.blossom)
def blossom(count: int) -> HeroMesh:
    return HeroMesh(shrub.whorl(foliage.leaf(shrub.PETAL).mesh, count))
