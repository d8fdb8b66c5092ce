"""The entry point, and the one place where errors become messages and exit codes."""

import os
import sys
import traceback
from typing import Annotated

import typer

from compatctl import __version__
from compatctl.cli import (
    bench_command,
    init_command,
    machine_commands,
    matrix_commands,
    measure_commands,
    model_commands,
    report_commands,
    study_commands,
)
from compatctl.cli.output import say, show
from compatctl.errors import Exit, UsageError
from compatctl.signals import Stopped, stop_on_signals

_CACHED = "is not needed: what has not changed is never packed, installed or built again"
_NEEDLESS_FLAGS = {"--no-pack": _CACHED, "--no-install": _CACHED, "--no-build": _CACHED}
_REPLACED_FLAGS = {
    "--no-control": "has no counterpart: every verdict rests on both controls. To save time use --seeds 1",
    "--report": "is now a command: `compatctl report RUN`, where RUN is a run's folder or a results file",
}

app = typer.Typer(
    help="Does adding this in-browser library break an app? An answer with evidence.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(matrix_commands.run)
app.command()(matrix_commands.plan)
app.command("list")(matrix_commands.list_definitions)
app.command()(matrix_commands.build)
app.command()(report_commands.report)
app.command()(report_commands.merge)
app.command()(report_commands.diff)
study_commands.register(app)
measure_commands.register(app)
app.add_typer(model_commands.app, name="model")
app.command()(bench_command.bench)
init_command.register(app)
app.command()(machine_commands.doctor)
app.command()(machine_commands.clean)


def _print_version(wanted: bool) -> None:
    if wanted:
        show(f"compatctl {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


def _without_foreign_flags(words: list[str]) -> list[str]:
    """Those of GenClass's own harness, which its users will try."""
    for name in (word.partition("=")[0] for word in words):
        if name in _REPLACED_FLAGS:
            raise UsageError(f"{name} {_REPLACED_FLAGS[name]}.")
        if name in _NEEDLESS_FLAGS:
            say(f"{name} {_NEEDLESS_FLAGS[name]}.")
    return [word for word in words if word not in _NEEDLESS_FLAGS]


def main() -> None:
    stop_on_signals()
    try:
        app(args=_without_foreign_flags(sys.argv[1:]), prog_name="compatctl")
    except UsageError as error:
        say(f"error: {error}")
        sys.exit(Exit.USAGE)
    except Stopped as stopped:
        sys.exit(stopped.exit_code)
    except Exception as error:
        if isinstance(error, OSError) and error.strerror:
            name = f"{os.fsdecode(error.filename)}: " if isinstance(error.filename, str | bytes | os.PathLike) else ""
            say(f"error: {name}{error.strerror}. Check the path, its permissions and the free space, then try again.")
            sys.exit(Exit.USAGE)
        say(f"{traceback.format_exc()}\nThis is a bug in compatctl {__version__}. Please report the lines above.")
        sys.exit(Exit.BUG)
