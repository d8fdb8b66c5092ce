"""init, doctor and clean."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from compatctl.cli.output import show
from compatctl.errors import Exit


def init(folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to write into.")] = Path()) -> None:
    """Write an editable matrix.yaml, examples of each definition, and JSON Schemas. No file is overwritten."""
    from compatctl.definitions.starter import write_starter

    show("\n".join(write_starter(folder)))
    move = "" if folder.resolve() == Path.cwd() else f"cd {shlex.quote(str(folder))} && "
    show(f"\nEdit matrix.yaml, and rename an _example to use it. Then:\n  {move}compatctl run --preset smoke")


def doctor(
    install: Annotated[bool, typer.Option("--install", help="Download Chromium if there is none.")] = False,
) -> None:
    """Check that this machine has what a run needs, and say how to get what it lacks."""
    from compatctl.engine.doctor import examine, install_browser, lacks_browser

    if lacks_browser() and (install or (sys.stdin.isatty() and typer.confirm("Download Chromium now?", True))):
        install_browser()
    raise typer.Exit(Exit.PASSED if examine(show) else Exit.USAGE)


def clean() -> None:
    """Remove cached builds, stored controls and leftover containers. Runs are kept."""
    from compatctl.builders import clean as cleaning

    cleaning.clean(show)
