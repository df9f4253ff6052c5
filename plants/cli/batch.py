"""`sporeling batch`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from plants.batch import generate_batch, parse_seeds
from plants.cli.flags import export_flags, loaded, project_flags
from plants.cli.program import program
from plants.readers.model import model_name, model_suffix


@program.command()
@click.option("--seeds", required=True, metavar="LIST", help="Such as 1-200, or 3,7,20-30.")
@click.option("-o", "--output", "folder", required=True, metavar="DIR", help="The folder to fill.")
@click.option(
    "--format", "formats", multiple=True, metavar="EXTENSION", help="The preset's, or glb. May be repeated."
)
@click.option("--name", help="The start of each file's name. By default, the source's.")
@click.option(
    "--randomise/--no-randomise",
    "--randomize/--no-randomize",
    default=True,
    help="Make each seed a new species (the default), or only other individuals.",
)
@click.option("-j", "--workers", "--jobs", type=int, metavar="N", help="By default, one for each core.")
@click.option("--json", "as_json", is_flag=True, help="Print the manifest's rolls as a JSON list.")
@project_flags
@export_flags
def batch(
    source: str,
    seeds: str,
    folder: str,
    name: str | None,
    as_json: bool,
    settings: Sequence[tuple[str, str]],
    **flags: Any,
) -> None:
    """Export many rolls, with a manifest and a contact sheet.

    Run it again after Ctrl+C or a failure, and it does only what is missing.
    """
    from tqdm import tqdm

    wanted, project, path = parse_seeds(seeds), loaded(source, flags), Path(source)
    # With `disable=None`, the bar is drawn only on a terminal.
    with tqdm(total=len(wanted), unit="roll", disable=None, leave=False) as bar:
        report = generate_batch(
            project,
            wanted,
            folder,
            name=name or (model_name(path) if model_suffix(path) else path.stem),
            settings=dict(settings),
            progress=lambda done, _: bar.update(done - bar.n),
            **flags,
        )
    for roll in report.failed:
        click.echo(f"Seed {roll['seed']} failed: {roll['error']}", err=True)
    if as_json:
        click.echo(json.dumps(report.rolls))
    else:
        warned = sum(bool(roll.get("warnings")) for roll in report.rolls)
        counts = {"already done": report.skipped, "with warnings": warned, "failed": len(report.failed)}
        notes = "".join(f", {count:,} {label}" for label, count in counts.items() if count)
        click.echo(f"{len(wanted):,} rolls{notes}. See {report.manifest} and {report.sheets[0]}.")
    if report.failed:
        raise SystemExit(1)
