"""The entry point. Qt is imported only if the command line asks for the window."""

from collections.abc import Sequence

from plants import cli


def open_editor(sources: Sequence[str]) -> int:
    from .application import run

    return run(sources)


def main() -> None:
    cli.main(open_editor)
