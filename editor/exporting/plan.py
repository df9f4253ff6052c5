"""What the Export dialog decides, as the project remembers it, and carrying it out. No Qt here."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from plants.base import folders
from plants.base.errors import SporelingError
from plants.base.reading import read_json
from plants.base.writing import staged, write_file
from plants.batch import generate_batch
from plants.export.formats import SUFFIXES
from plants.export.job import Job
from plants.export.level_report import levels_note
from plants.export.options import PRESETS, SETTINGS, Options, checked
from plants.export.stale_files import removal_note, unchanged_note
from plants.graph.cache import Cache
from plants.graph.document import Document
from plants.graph.evaluator import Progress
from plants.patch import job_for, write
from plants.project import Project

_PLACES = 200  # how many past destinations are kept


class Result(NamedTuple):
    summary: str
    warnings: list[str]


@dataclass(frozen=True)
class Plan:
    path: Path | None = None  # for a batch, its folder and name make each roll's
    options: Mapping[str, Any] = field(default_factory=dict)
    also: tuple[str, ...] = ()  # further extensions, written beside it
    batch: bool = False
    seeds: str = "1-20"
    randomise: bool = True

    @staticmethod
    def remembered(document: Document) -> Plan:
        """Whatever makes no sense, as after an edit by hand, is left at its default."""
        saved, options = document.export, {}
        for name in SETTINGS:
            with suppress(SporelingError, KeyError):
                options[name] = checked(name, saved[name])
        if options.get("layout") == "package" and PRESETS[options.get("preset", "none")].package is None:
            del options["layout"]
        also, seeds = saved.get("also"), saved.get("seeds")
        return Plan(
            Path(saved["path"]) if saved.get("path") else None,
            options,
            tuple(suffix for suffix in SUFFIXES if isinstance(also, list) and suffix in also),
            saved.get("batch") is True,
            seeds if isinstance(seeds, str) else Plan.seeds,
            saved.get("randomise") is not False,
        )

    def stored(self) -> dict[str, Any]:
        """For `Document.export`."""
        stored: dict[str, Any] = {"path": str(self.path)} if self.path else {}
        stored |= self.options
        if self.also:
            stored["also"] = list(self.also)
        if self.batch:
            stored |= {"batch": True, "seeds": self.seeds, "randomise": self.randomise}
        return stored

    @property
    def is_package(self) -> bool:
        """Whether `path` is its folder."""
        return self.options.get("layout") == "package"

    def targets(self, count: int = 1) -> list[list[Path]]:
        """The files asked for, for each of `count` patches. Several are numbered."""
        assert self.path is not None
        endings = [f"_{number + 1}" for number in range(count)] if count > 1 else [""]
        if self.is_package:
            folders = [self.path.with_name(self.path.name + ending) for ending in endings]
            return [[each, *(each.with_name(each.name + suffix) for suffix in self.also)] for each in folders]
        return [[self.path.with_name(self.path.stem + e + s) for s in self._suffixes] for e in endings]

    def carry_out(self, documents: Sequence[Document], cache: Cache, progress: Progress) -> Result:
        if self.batch:
            return self._batch(documents[0], progress)
        options = Options.of(self.options)
        with staged() as staging:
            reports = [
                write(job_for(document, options, staging, targets, cache, progress), targets)
                for document, targets in zip(documents, self.targets(len(documents)), strict=True)
            ]
            progress("Writing", 1.0)
        first, *rest = (file for report in reports for file in report.files)
        more = f" and {len(rest)} more file{'s' * (len(rest) > 1)}" if rest else ""
        triangles = sum(report.triangles for report in reports)
        warnings = [line for report in reports for line in report.warnings if line.startswith(Job.OWN)]
        summary = f"Exported {first.name}{more}: {triangles:,} triangles, in {first.parent}."
        if self.is_package:
            plants = sum(report.placed for report in reports)
            summary = f"Exported {plants:,} plants for {options.engine.title}, in {self.path}."
        if unchanged := sum(len(report.unchanged) for report in reports):
            summary += f" {unchanged_note(unchanged, 1 + len(rest))}"
        if len(reports) == 1 and reports[0].levels:
            summary += f" {levels_note(reports[0].levels)}"
        if removed := sum(len(report.removed) for report in reports):
            summary += f" {removal_note(removed)}"
        return Result(summary, list(dict.fromkeys(warnings)))

    @property
    def _suffixes(self) -> list[str]:
        assert self.path is not None
        return [self.path.suffix, *(suffix for suffix in self.also if suffix != self.path.suffix.lower())]

    def _batch(self, document: Document, progress: Progress) -> Result:
        assert self.path is not None
        report = generate_batch(
            Project(document),
            self.seeds,
            self.path.parent,
            formats=self._suffixes,
            name=self.path.stem,
            randomise=self.randomise,
            progress=lambda done, total: progress(f"{done:,} of {total:,} rolls done", done / total),
            **self.options,
        )
        summary = f"Exported {len(report.rolls) - len(report.failed):,} rolls, with {report.sheets[0].name}."
        return Result(summary, [f"Roll {roll['seed']} failed: {roll['error']}" for roll in report.failed])


def chosen_places() -> list[str]:
    """Where this user has chosen to export. A path in somebody else's project is not among them."""
    with suppress(SporelingError):
        if isinstance(listed := read_json(folders.personal("editor") / "exports.json"), list):
            return [place for place in listed if isinstance(place, str)]
    return []


def note_place(path: Path) -> None:
    places = list(dict.fromkeys([str(path), *chosen_places()]))[:_PLACES]
    with suppress(SporelingError):  # the dialog will then ask again
        write_file(folders.personal("editor") / "exports.json", json.dumps(places).encode())
