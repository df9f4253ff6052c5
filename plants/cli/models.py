"""`sporeling inspect` and `sporeling kit add`."""

import json
from pathlib import Path

import click

import plants
from plants.cli.program import program, warn


@program.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def inspect(file: Path, as_json: bool) -> None:
    """Show what a model file holds, in metres with Z up.

    FILE is a glTF, GLB, OBJ, FBX, egg or bam file.
    """
    found = plants.inspect(file)
    if as_json:
        click.echo(json.dumps(found))
        return
    levels = ", ".join(f"{count:,}" for count in found["levels"][1:])
    click.echo(f"triangles  {found['triangles']:,}" + (f" (lower levels: {levels})" if levels else ""))
    click.echo(f"size       {' x '.join(f'{length:.4g}' for length in found['size'])} m")
    click.echo(f"area       {found['area']:.4g} square m")
    click.echo(f"meshes     {', '.join(found['meshes'])}")
    if found["colliders"]:
        click.echo(f"colliders  {', '.join(found['colliders'])}")
    click.echo(f"textures   {', '.join(found['textures']) or 'none'}")
    for number, socket in enumerate(found["sockets"]):
        place = ", ".join(f"{round(x, 6) + 0.0:.4g}" for x in socket["position"])
        note = " (proposed)" if socket["proposed"] else ""
        click.echo(f"{'' if number else 'sockets':11}{socket['name']} at {place}{note}")
    warn(found["warnings"])


@program.group()
def kit() -> None:
    """Make a kit of your own models."""


@kit.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--kit", "folder", metavar="DIR", required=True, type=click.Path(path_type=Path),
    help="The kit's folder. It is made if need be.",
)  # fmt: skip
@click.option("--part", metavar="NAME", required=True, help="The part that they are shapes of, such as cap.")
@click.option("--scale", metavar="X", type=float, help="Multiplies their size: 0.01 for centimetres.")
@click.option(
    "--up", type=click.Choice(["y", "z"], case_sensitive=False),
    help="The files' up axis, if they come in on their sides.",
)  # fmt: skip
@click.option(
    "--vertex-colours", "--vertex-colors", "colours", type=click.Choice(["auto", "tint", "ignore"]),
    help="Whether the files' vertex colours tint them. Auto leaves out those that may be wind data.",
)  # fmt: skip
def add(
    files: tuple[Path, ...], folder: Path, part: str, scale: float | None, up: str | None, colours: str | None
) -> None:
    """Import model files as shapes of a part.

    Bones and named empties become sockets. Adding a file again updates its shape. A project finds
    the kits that are in its own folder.
    """
    for shape in plants.add_to_kit(files, folder, part, scale, up, vertex_colours=colours):
        name, sockets = f"{folder.resolve().name}/{shape['name']}", ", ".join(shape["sockets"])
        click.echo(f"Added the {part.strip()} {name}: {shape['triangles']:,} triangles; sockets {sockets}.")
        warn(shape["warnings"])
