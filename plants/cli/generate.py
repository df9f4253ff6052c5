"""`sporeling generate`."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Any

import click

import plants
from plants.cli.flags import export_flags, loaded, project_flags
from plants.cli.program import program, warn
from plants.editing import limb_edits
from plants.export.formats import SUFFIXES
from plants.export.job import refuse_warnings
from plants.export.level_report import levels_note
from plants.export.options import as_word
from plants.export.stale_files import removal_note, unchanged_note
from plants.graph.evaluator import Progress

_LISTED = 6  # files


@program.command()
@click.option(
    "-o",
    "--output",
    "outputs",
    multiple=True,
    required=True,
    metavar="FILE",
    help=f"A file to write: {', '.join(SUFFIXES)}; or a package's folder. May be repeated.",
)
@click.option("--seed", type=int, metavar="N", help="The seed. By default, the project's own.")
@click.option("--randomise", "--randomize", is_flag=True, help="Redraw the settings too: a new species.")
@click.option(
    "--cut", "cuts", multiple=True, metavar="X,Y,Z", help="Cut off the limb nearest to here. May be repeated."
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object.")
@project_flags
@export_flags
def generate(
    source: str,
    outputs: Sequence[str],
    seed: int | None,
    randomise: bool,
    cuts: Sequence[str],
    as_json: bool,
    settings: Sequence[tuple[str, str]],
    **flags: Any,
) -> None:
    """Generate a patch and export it.

    SOURCE is a template's name, a project file or a model file.
    """
    project = loaded(source, flags)
    seed = project.seed if seed is None else seed
    project = project.randomised(seed) if randomise else project.with_seed(seed)
    for path, value in settings:
        project = project.set(path, value)
    for point in cuts:
        project = plants.Project(limb_edits.cut_nearest(project._document, point))
    idle = list(_idle(project, [path for path, _ in settings]))
    if flags["strict"]:
        refuse_warnings(idle)
    with _progress_bar() as progress:
        report = plants.generate_files(project, *outputs, progress=progress, **flags)
    report = replace(report, warnings=[*idle, *report.warnings])
    files = [str(file) for file in report.files]
    if as_json:
        printed = {
            **asdict(report),
            "files": files,
        }
        printed["removed"] = list(map(str, report.removed))
        del printed["unchanged"]  # so that the same command always prints the same
        for key in ("removed", "levels"):
            if not printed[key]:
                del printed[key]
        click.echo(json.dumps(printed))
        return
    warn(report.warnings)
    more = f" and {len(files) - _LISTED} more" if len(files) > _LISTED else ""
    placed = f"{report.placed:,} plant{'s' * (report.placed != 1)}, " if report.requested else ""
    click.echo(f"Wrote {', '.join(files[:_LISTED])}{more}: {placed}{report.triangles:,} triangles.")
    if report.unchanged:
        click.echo(unchanged_note(len(report.unchanged), len(files)))
    if report.levels:
        click.echo(levels_note(report.levels))
    if report.removed:
        click.echo(removal_note(len(report.removed)))


@contextmanager
def _progress_bar() -> Iterator[Progress | None]:
    """On a terminal, once the work has taken long enough to wonder."""
    if not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    with tqdm(total=1, leave=False, delay=1, miniters=0, bar_format="{l_bar}{bar}| {elapsed}") as bar:

        def show(step: str, share: float) -> None:
            bar.set_description(step, refresh=False)
            bar.update(share - bar.n)

        yield show


def _idle(project: plants.Project, paths: Sequence[str]) -> Iterator[str]:
    """A warning for each of these settings that has no effect as things are. The editor hides those."""
    for node, name in map(project._document.locate, dict.fromkeys(paths)):
        if other := node.overruled_by(name):
            yield f"{node.name}: {name} has no effect while {other} is {as_word(node.value(other)) or 'empty'}."
        elif why := node.declaration.idle_settings(node, project._document).get(name):
            yield f"{node.name}: {name} has no effect {why}."
