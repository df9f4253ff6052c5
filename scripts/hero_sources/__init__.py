"""Hero makers. Each takes the same recipe as one maker in `scripts/kit_sources`, and gives a finer mesh."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from pkgutil import iter_modules
from typing import TypeVar

from plants.kitbash.hero_meshes import HeroMesh
from scripts.kit_making.source import Made, Maker

_Hero = TypeVar("_Hero", bound=Callable[..., HeroMesh])
_HEROES: dict[Callable[..., Made], Callable[..., HeroMesh]] = {}


def hero_of(*makers: Callable[..., Made]) -> Callable[[_Hero], _Hero]:
    """Declares the hero maker for every shape that these make."""

    def declare(hero: _Hero) -> _Hero:
        _HEROES.update(dict.fromkeys(makers, hero))
        return hero

    return declare


def make_hero(maker: Maker) -> HeroMesh | None:
    """The hero mesh of one of a kit's shapes; None if it stays as it is."""
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return _HEROES[maker.func](*maker.args) if isinstance(maker, partial) and maker.func in _HEROES else None
