"""Many rolls of one project, exported on all cores, with a manifest and a contact sheet."""

from __future__ import annotations

import json
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, Unpack

from plants.base.errors import SporelingError, quoted
from plants.base.reading import read_json
from plants.base.version import VERSION
from plants.base.writing import Staging, safe_name, staged
from plants.export.formats import checked_suffix, format_named
from plants.export.manifest import (
    MANIFEST,
    THUMBNAIL,
    Roll,
    add_to_manifest,
    note_path,
    roll_stem,
    write_sheets,
)
from plants.export.options import ExportOptions, Options
from plants.geometry.blocks import cores
from plants.geometry.hashing import digest
from plants.graph.randomise import checked_seed
from plants.graph.recipes import Recipes
from plants.patch import Report, job_for, write
from plants.project import PathLike, Project, as_project

MOST_SEEDS = 100_000
_DIED = "Its process stopped. It may have run out of memory: try fewer workers."


@dataclass(frozen=True)
class BatchReport:
    rolls: list[
        Roll
    ]  # as in the manifest: a `name` and `seed`, with what `generate --json` prints or with an `error`
    skipped: int  # how many of them an earlier run had done
    manifest: Path
    sheets: list[Path]

    @property
    def failed(self) -> list[Roll]:
        return [roll for roll in self.rolls if "error" in roll]


@dataclass(frozen=True)
class _Order:
    """All that a worker needs, but the seed."""

    project: Project
    randomise: bool
    settings: tuple[tuple[str, Any], ...]
    options: Options
    suffixes: tuple[str, ...]
    folder: Path
    name: str

    def rolled(self, seed: int) -> Project:
        project = self.project.randomised(seed) if self.randomise else self.project.with_seed(seed)
        for path, value in self.settings:
            project = project.set(path, value)
        return project

    def recipe(self, seed: int) -> str:
        """Changes with anything that changes a roll's files, kits and models on disk included."""
        document = self.rolled(seed)._document
        nodes = Recipes(document)[document.output].whole if document.output else ""
        return digest(VERSION, nodes, seed, self.options, self.suffixes, document.light)

    def note(self, seed: int, suffix: str) -> Path:
        return note_path(self.folder, self.name, seed, suffix)

    def failure(self, seed: int, cause: str) -> Roll:
        return {"name": self.name, "seed": seed, "error": cause}


def generate_batch(
    project: Project | PathLike,
    seeds: Iterable[int] | str,
    folder: PathLike,
    *,
    formats: Sequence[str] = (),
    name: str | None = None,
    randomise: bool = True,
    settings: Mapping[str, Any] | None = None,
    workers: int | None = None,
    progress: Callable[[int, int], object] | None = None,
    **options: Unpack[ExportOptions],
) -> BatchReport:
    """Export `project.randomised(seed)`, with `settings` then set, for each seed that is not yet done.

    `progress` is told how many are done, and of how many. More than one worker means more processes,
    which import the calling script: keep its work under `if __name__ == "__main__":`.
    """
    from plants.base.processes import in_processes

    project, chosen = as_project(project), Options.of(options)
    if chosen.layout == "package":
        raise SporelingError(
            "A batch writes files, and a package is a folder. Generate each package by itself."
        )
    wanted = parse_seeds(seeds) if isinstance(seeds, str) else _checked_seeds(seeds)
    if workers is not None and not (isinstance(workers, int) and 1 <= workers <= 256):
        raise SporelingError(f"The number of workers must be from 1 to 256, not {quoted(workers)}.")
    formats = [formats] if isinstance(formats, str) else formats
    suffixes = tuple(dict.fromkeys(map(checked_suffix, formats or [chosen.engine.suffix or "glb"])))
    for suffix in suffixes:
        format_named(suffix).check_library()
    name = safe_name(name or project._document.title.lower() or "patch")
    pairs = tuple((settings or {}).items())
    order = _Order(project, randomise, pairs, chosen, suffixes, Path(folder).absolute(), name)
    order.rolled(wanted[0])  # a mistyped setting is one error, not one for each seed
    rolls = {seed: roll for seed in wanted if (roll := _finished(order, seed))}
    missing, manifest = [seed for seed in wanted if seed not in rolls], Path(folder) / MANIFEST
    save = partial(_write_manifest, order, wanted, rolls)
    save()
    count = min(workers or cores(), len(missing))
    work = partial(_export, order)
    results = in_processes(work, missing, count) if count > 1 else _in_turn(work, missing)
    tell = progress or (lambda _done, _total: None)
    try:
        with closing(results):
            tell(len(rolls), len(wanted))
            for seed, result in results:
                rolls[seed] = result or order.failure(seed, _DIED)
                tell(len(rolls), len(wanted))
    finally:
        save()
    ordered = [rolls[seed] for seed in wanted]
    return BatchReport(ordered, len(wanted) - len(missing), manifest, write_sheets(Path(folder)))


def parse_seeds(text: str) -> list[int]:
    """Typed seeds, such as `1-200` or `3, 7, 20..30`."""
    seeds: list[int] = []
    for part in text.replace("..", "-").replace("–", "-").split(","):
        ends = [end.strip() for end in part.split("-")]
        if len(ends) > 2 or not all(end.isascii() and end.isdigit() and len(end) < 20 for end in ends):
            raise SporelingError(f"{quoted(text)} is not a list of seeds, such as 1-200 or 3,7,20-30.")
        first, last = int(ends[0]), int(ends[-1])
        if first > last:
            raise SporelingError(f"The seeds {first}-{last} run backwards. Write {last}-{first}.")
        seeds.extend(range(first, last + 1)[: MOST_SEEDS + 1 - len(seeds)])
    return _checked_seeds(seeds)


def _checked_seeds(seeds: Iterable[int]) -> list[int]:
    listed = list(islice(seeds, MOST_SEEDS + 1))
    if not 1 <= len(listed) <= MOST_SEEDS:
        raise SporelingError(f"A batch takes from 1 to {MOST_SEEDS:,} seeds.")
    return sorted(set(map(checked_seed, listed)))


def _in_turn(work: Callable[[int], Roll], seeds: list[int]) -> Generator[tuple[int, Roll | None], None, None]:
    return ((seed, work(seed)) for seed in seeds)


def _export(order: _Order, seed: int) -> Roll:
    """One roll's files, its thumbnail, and last of all the record that says it is done."""
    from plants.export.views import picture_of

    roll: Roll = {"name": order.name, "seed": seed}

    @contextmanager
    def noting(staging: Staging, report: Report, recipe: str) -> Iterator[None]:
        roll.update(asdict(report), files=[file.name for file in report.files])
        del roll["removed"], roll["unchanged"]  # which say nothing of the roll itself
        if not report.levels:
            del roll["levels"]
        staging.write(order.note(seed, ".json"), json.dumps({"recipe": recipe, "roll": roll}).encode())
        yield

    try:
        with staged() as staging:
            targets = [order.folder / (roll_stem(order.name, seed) + suffix) for suffix in order.suffixes]
            job = job_for(order.rolled(seed)._document, order.options, staging, targets)
            report = write(job, targets)
            with staging.open(order.note(seed, ".png")) as stream:
                picture_of(job, THUMBNAIL).save(stream, "PNG")
            staging.around_commit(order.folder, noting(staging, report, order.recipe(seed)))
    except SporelingError as error:
        return order.failure(seed, str(error))
    except Exception as error:
        return order.failure(seed, f"{type(error).__name__}: {error}")
    return roll


def _noted(order: _Order, seed: int) -> tuple[str, Roll] | None:
    """The recipe and the roll that were last written under this name and seed."""
    with suppress(SporelingError, LookupError, TypeError):
        record = read_json(order.note(seed, ".json"))
        roll = {**record["roll"], "name": order.name}
        if roll["seed"] == seed and all(isinstance(name, str) for name in roll["files"]):
            return record["recipe"], roll
    return None


def _finished(order: _Order, seed: int) -> Roll | None:
    """What an earlier run recorded, if it was asked for the same and its files are all still there."""
    if noted := _noted(order, seed):
        recipe, roll = noted
        files = [order.note(seed, ".png"), *(order.folder / Path(name).name for name in roll["files"])]
        with suppress(SporelingError, OSError):
            if recipe == order.recipe(seed) and all(map(Path.is_file, files)):
                return roll
    return None


def _write_manifest(order: _Order, wanted: list[int], rolls: Mapping[int, Roll]) -> None:
    def on_disk(roll: Roll) -> Roll:
        """Another batch of the same name may have written over it since."""
        noted = None if "error" in roll else _noted(order, roll["seed"])
        return noted[1] if noted and set(noted[1]["files"]) & set(roll["files"]) else roll

    complete = all(seed in rolls and "error" not in rolls[seed] for seed in wanted)
    summary = {"complete": complete, "options": asdict(order.options)}
    add_to_manifest(order.folder, order.name, summary, lambda: map(on_disk, rolls.values()))
