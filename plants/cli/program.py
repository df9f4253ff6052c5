"""The `sporeling` command, which opens the editor unless it is given another command."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

import click

import plants
from plants.base.errors import unknown

OpenEditor: TypeAlias = Callable[[Sequence[str]], int]


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        click.echo(f"Warning: {warning}", err=True)


class _Program(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        word = args[0]
        if word in self.commands or word.startswith("-"):
            return super().resolve_command(ctx, args)
        if word in plants.templates() or "." in word or os.path.lexists(word):
            return "", _open, args
        raise click.UsageError(
            str(unknown("command or template", word, [*self.commands, *plants.templates()]))
        )

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except plants.SporelingError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            raise click.ClickException(
                f"Cannot use {error.filename or 'the output'}: {error.strerror or error}."
            ) from error
        except MemoryError as error:
            raise click.ClickException(
                "There is not enough memory. Lower the count or the detail."
            ) from error


@click.command()
@click.argument("projects", nargs=-1)
@click.pass_context
def _open(ctx: click.Context, projects: Sequence[str]) -> None:
    """Open templates or project files in the editor."""
    ctx.exit(ctx.obj(projects))


@click.group(
    cls=_Program,
    invoke_without_command=True,
    subcommand_metavar="[PROJECT... | COMMAND [ARGS]...]",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(plants.__version__, prog_name="Sporeling")
@click.pass_context
def program(ctx: click.Context) -> None:
    """Make patches of plants for games.

    With no command, opens the editor, with any templates or project files that you name.
    """
    if ctx.invoked_subcommand is None:
        ctx.invoke(_open, projects=())
