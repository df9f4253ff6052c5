"""`sporeling pack` and `sporeling update-kits`."""

from collections.abc import Sequence
from pathlib import Path

import click

import plants
from plants.cli.program import program, warn
from plants.graph import storage
from plants.project import Project


@program.command()
@click.argument("source", metavar="PROJECT")
@click.option(
    "-o", "--output", "folder", required=True, metavar="DIR", help="The folder. It is made if need be."
)
@click.option("--overwrite", is_flag=True, help="Replace a project of the same name there.")
def pack(source: str, folder: str, overwrite: bool) -> None:
    """Gather a project and its files, to hand on.

    Copies PROJECT with its kits, models and images into a folder that opens on another machine.
    """
    report = plants.pack(source, folder, overwrite=overwrite)
    warn(report.warnings)
    click.echo(report)


@program.command()
@click.argument("files", metavar="PROJECT...", nargs=-1, required=True, type=click.Path(path_type=Path))
def update_kits(files: Sequence[Path]) -> None:
    """Move projects to the newest built-in kits.

    Each file is saved in place, and its plants may change. To see them first, use `generate --update-kits`.
    """
    projects = {file: Project(storage.load(file)) for file in files}
    for file, project in projects.items():
        if project.outdated_kits:
            project.with_kits_updated().save(file)
            click.echo(f"Updated {', '.join(project.outdated_kits)} in {file}.")
        else:
            click.echo(f"{file} already uses the newest kits.")
