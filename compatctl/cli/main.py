"""The entry point, and the one place where errors become messages and exit codes."""

import gc
import os
import sys
import traceback
from typing import Annotated

import typer

from compatctl.cli import (
    check_command,
    machine_commands,
    matrix_commands,
    measure_commands,
    model_commands,
    report_commands,
    study_commands,
)
from compatctl.cli.output import open_standard_streams, say, show
from compatctl.cli.signals import stop_on_signals
from compatctl.errors import CutShort, Exit, Stopped, UsageError
from compatctl.genclass.flags import without_foreign_flags
from compatctl.values import storable
from compatctl.version import __version__

app = typer.Typer(
    help="Does adding this in-browser library break an app? An answer with evidence.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(check_command.check)
app.command()(matrix_commands.run)
app.command()(matrix_commands.plan)
app.command("list")(matrix_commands.list_definitions)
app.command()(matrix_commands.build)
app.command()(report_commands.report)
app.command()(report_commands.merge)
app.command()(report_commands.diff)
app.command()(report_commands.compare)
for command in (study_commands.known, study_commands.replay, study_commands.explore, study_commands.bisect):
    app.command()(command)
app.add_typer(measure_commands.app, name="measure")
app.add_typer(model_commands.app, name="model")
app.command()(matrix_commands.bench)
app.command()(machine_commands.init)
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


def _require_readable(texts: list[str]) -> None:
    for text in texts:
        if text != storable(text):
            raise UsageError(f"{text} cannot be read as {sys.getfilesystemencoding()}. Set PYTHONUTF8=1, or rename it.")


def main() -> None:
    # A real app's records are millions of objects. By default, collecting takes a third of the time of judging.
    gc.set_threshold(50_000)
    open_standard_streams()
    stop_on_signals()
    try:
        _require_readable([*sys.argv[1:], os.getcwd()])
        app(args=without_foreign_flags(sys.argv[1:], say), prog_name="compatctl")
    except (UsageError, CutShort) as error:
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
