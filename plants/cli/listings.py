"""`sporeling templates`, `kits`, `nodes` and `describe`."""

import json
from collections.abc import Iterable
from itertools import groupby
from typing import Any

import click

from plants import catalogue, load
from plants.base.errors import unknown
from plants.cli.program import program

_as_json = click.option("--json", "as_json", is_flag=True, help="Print a JSON list of objects.")


def _print(sections: Iterable[tuple[str, list[tuple[str, str]]]]) -> None:
    page = click.HelpFormatter(max_width=120)
    for heading, rows in sections:
        with page.section(heading):
            page.write_dl(rows or [("(none)", "")])
    click.echo(page.getvalue(), nl=False)


def _by_category(entries: list[dict[str, Any]], text: str) -> None:
    groups = groupby(entries, lambda entry: entry["category"] or "Other")
    _print((category, [(entry["name"], entry[text]) for entry in group]) for category, group in groups)


@program.command()
@_as_json
def templates(as_json: bool) -> None:
    """List the templates."""
    if as_json:
        click.echo(json.dumps(catalogue.templates(), indent=2))
    else:
        _by_category(catalogue.templates(), "description")


@program.command()
@_as_json
def kits(as_json: bool) -> None:
    """List the kits, with their parts and shapes."""
    listed = catalogue.kits()
    if as_json:
        click.echo(json.dumps(listed, indent=2))
    else:
        _print(
            (
                f"{kit['name']}, revision {kit['revision']}" if kit["revision"] else kit["name"],
                [("", kit["description"]), *((k, ", ".join(v)) for k, v in kit["parts"].items())],
            )
            for kit in listed
        )


@program.command()
@click.argument("kind", required=False)
@_as_json
def nodes(kind: str | None, as_json: bool) -> None:
    """List the kinds of node, or the settings of one KIND."""
    known = catalogue.nodes()
    listed = [entry for entry in known if kind is None or entry["name"].lower() == kind.lower()]
    if not listed:
        raise unknown("kind of node", kind, (entry["name"] for entry in known))
    if as_json:
        click.echo(json.dumps(listed, indent=2))
    elif kind is None:
        _by_category(listed, "help")
    else:
        click.echo(f"{listed[0]['help']}\n")
        inputs = [(entry["name"], entry["help"]) for entry in listed[0]["inputs"]]
        settings = [(f"{s['name']}={s['default']}"[:40], s["help"]) for s in listed[0]["settings"]]
        _print([("Inputs", inputs), ("Settings", settings)])


@program.command()
@click.argument("source")
@click.argument("node", required=False)
@_as_json
def describe(source: str, node: str | None, as_json: bool) -> None:
    """List the nodes of a template or a project, or the settings of one NODE."""
    project = load(source)
    listed = [project.describe(name) for name in (project.nodes if node is None else [node])]

    def wires(entry: dict[str, Any]) -> list[tuple[str, str]]:
        return [(slot, ", ".join(names)) for slot, names in entry["inputs"].items() if names]

    def state(setting: dict[str, Any]) -> str:
        drawn = f"  Randomise: {json.dumps(setting['range'])}" * bool(setting["range"])
        return f"{setting['value']}{drawn}{'  (locked)' * setting['locked']}"

    if as_json:
        click.echo(json.dumps(listed, indent=2))
    elif node is None:
        rows = [(e["name"], "; ".join([e["kind"], *map(": ".join, wires(e))])) for e in listed]
        _print([("Nodes", rows)])
    else:
        settings = [(name, state(setting)) for name, setting in listed[0]["settings"].items()]
        _print([(f"Inputs of this {listed[0]['kind']}", wires(listed[0])), ("Settings", settings)])
