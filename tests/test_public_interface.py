"""Whatever a release offered is still on offer. Add lines to the fixture, and never change one."""

import inspect
from pathlib import Path

import click

import plants
from plants import catalogue
from plants.cli import program

RELEASED = Path(__file__).parent / "fixtures" / "public-interface.txt"


def parameters(name, function):
    yield name
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        position = place if parameter.kind <= parameter.POSITIONAL_OR_KEYWORD else parameter.kind.description
        default = "" if parameter.default is parameter.empty else f" = {parameter.default!r}"
        yield f"{name} takes {parameter.name} ({position}){default}"


def commands(name, command):
    yield name
    yield from (f"{name} {flag}" for option in command.params for flag in option.opts + option.secondary_opts)
    for word, inner in command.commands.items() if isinstance(command, click.Group) else ():
        yield from commands(f"{name} {word}", inner)


def offered():
    yield from commands("sporeling", program)
    for name in plants.__all__:
        thing = getattr(plants, name)
        yield from parameters(f"plants.{name}", thing) if inspect.isfunction(thing) else [f"plants.{name}"]
        for member, value in vars(thing).items() if inspect.isclass(thing) else ():
            if not member.startswith("_"):
                label = f"plants.{name}.{member}"
                yield from parameters(label, value) if inspect.isfunction(value) else [label]
    yield from (f"template {name}" for name in plants.templates())
    for kit in catalogue.kits():
        yield from (
            f"shape {kit['name']}/{part}/{s}" for part, shapes in kit["parts"].items() for s in shapes
        )
    # A project stores only what differs from a default, so the defaults are part of every saved file.
    for kind in catalogue.nodes():
        yield from (f"node {kind['name']} < {entry['name']}" for entry in kind["inputs"])
        for setting in kind["settings"]:
            label = f"node {kind['name']}.{setting['name']}"
            yield f"{label} = {setting['default']!r}"
            yield from (f"{label} can be {choice}" for choice in setting.get("choices", ()))


def test_all_that_was_released_is_still_offered():
    released = set(RELEASED.read_text("utf-8").splitlines())
    assert released
    assert released - set(offered()) == set()
