"""`sporeling update-kits`."""

from collections.abc import Sequence
from pathlib import Path

import click

from plants.cli.program import program
from plants.graph import storage
from plants.project import Project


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
