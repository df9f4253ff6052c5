"""Flags that `generate` and `batch` share."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

import plants
from plants.base.errors import quoted
from plants.base.times_of_day import TIMES_OF_DAY
from plants.export.options import SETTINGS

_Command = TypeVar("_Command", bound=Callable[..., Any])
_SHAPES = {"area": "X,Y,X,Y", "eye": "X,Y[,BEARING[,TILT]]"}


def project_flags(command: _Command) -> _Command:
    """Adds `source`, `settings`, and the flags that `loaded` takes."""
    flags = (
        click.argument("source"),
        click.option(
            "--set",
            "settings",
            multiple=True,
            metavar="NODE.PARAM=VALUE",
            callback=_pairs,
            help="Change a setting, after any randomising. A range is written 0.8..1.2.",
        ),
        click.option(
            "--range",
            "ranges",
            multiple=True,
            metavar="NODE.PARAM=RANGE",
            callback=_pairs,
            help="What randomising draws a setting from, as 0.8..1.2 or red,gold. Empty takes its range away.",
        ),
        click.option(
            "--control",
            "controls",
            multiple=True,
            metavar="Controls.NAME=NUMBER",
            callback=_pairs,
            help="Add a number of your own, for formulas to name.",
        ),
        click.option("--ground", metavar="FILE", help="Scatter on this model or heightmap."),
        click.option(
            "--ground-size",
            type=float,
            metavar="METRES",
            help="The ground's longer side. A GeoTIFF has its own.",
        ),
        click.option(
            "--ground-height",
            type=float,
            metavar="METRES",
            help="The height of white. A file in metres has its own.",
        ),
        *(
            click.option(flag, multiple=True, metavar=shape, help=f"{what} May be repeated.")
            for flag, shape, what in (
                ("--add-layer", "SOURCE", "Cover the level with a template, a project or a model."),
                ("--add-path", "X,Y;X,Y", "Lay a path across the level, through these points."),
                ("--add-clearing", "X,Y;X,Y;X,Y", "Clear the level inside these points."),
            )
        ),
        click.option(
            "--light",
            metavar="|".join(TIMES_OF_DAY),
            help="The time of day in pictures. By default, the project's own.",
        ),
        click.option("--triangle-limit", type=int, metavar="N", help="Store up to this many triangles."),
        click.option(
            "--update-kits", is_flag=True, help="Use the newest built-in kits, not those it was saved with."
        ),
        click.option(
            "--update-species",
            is_flag=True,
            help="Use the built-in templates as they are now, not its copies.",
        ),
    )
    for flag in reversed(flags):
        command = flag(command)
    return command


def export_flags(command: _Command) -> _Command:
    """Adds a flag for each export option. One that is not given is None."""
    for name, setting in reversed(SETTINGS.items()):
        flag = name.replace("_", "-")
        if setting.type == "toggle":
            option = click.option(f"--{flag}/--no-{flag}", default=None, help=setting.help)
        else:
            shape = "|".join(setting.choices) or _SHAPES.get(name, "METRES" if setting.unit else "N")
            option = click.option(f"--{flag}", metavar=shape, help=setting.help)
        command = option(command)
    return command


def loaded(source: str, flags: dict[str, Any]) -> plants.Project:
    """The project, with all that `project_flags` can change but its settings. Takes those out of `flags`."""
    limit, ground, size, height = map(flags.pop, ("triangle_limit", "ground", "ground_size", "ground_height"))
    if ground is None and (size is not None or height is not None):
        raise click.UsageError("--ground-size and --ground-height need --ground.")
    project = plants.load(source)
    project = project.with_kits_updated() if flags.pop("update_kits") else project
    project = project.with_species_updated() if flags.pop("update_species") else project
    project = project if limit is None else project.with_triangle_limit(limit)
    project = project if (light := flags.pop("light")) is None else project.with_light(light)
    for method in (plants.Project.add_layer, plants.Project.add_path, plants.Project.add_clearing):
        for value in flags.pop(method.__name__):
            project = method(project, value)
    for path, default in flags.pop("controls"):
        project = project.with_control(path, default)
    for path, drawn in flags.pop("ranges"):
        project = project.with_range(path, drawn.strip() or None)
    return project if ground is None else project.with_ground(ground, size, height)


def _pairs(_context: click.Context, _flag: click.Parameter, typed: Sequence[str]) -> list[tuple[str, str]]:
    pairs = []
    for text in typed:
        # A node's name may hold "=", and so may a formula: the setting ends at the first one after a dot.
        equals = text.find("=", text.find(".") + 1)
        if equals < 0:
            raise click.BadParameter(f"{quoted(text)} is not NODE.PARAM=VALUE, as in Seed.count=40.")
        pairs.append((text[:equals], text[equals + 1 :]))
    return pairs
