"""model verify."""

from pathlib import Path
from typing import Annotated

import typer

from compatctl.cli.options import BuildFlags, Flags, session_for, with_flags
from compatctl.cli.output import show
from compatctl.errors import Exit

ONNXRUNTIME_WEB = "1.30.0"
"""The version that GenClass depends on."""

app = typer.Typer(help="Check a GenClass model.", no_args_is_help=True)


@app.command()
@with_flags(BuildFlags)
def verify(
    flags: Flags,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder with model.json.")],
    onnxruntime_web: Annotated[str, typer.Option(metavar="VERSION", help="The browser's side.")] = ONNXRUNTIME_WEB,
) -> None:
    """Check a model's files and graph, time it, and compare onnxruntime in Python and in the browser."""
    from compatctl.browser.installed import find_browser
    from compatctl.builders.registry import fetch_package
    from compatctl.genclass.model import verify as verifying
    from compatctl.genclass.model.manifest import quick_check

    quick_check(folder)  # Before any download.
    chromium = find_browser("chromium").executable
    with session_for(flags) as session:
        package = fetch_package(f"onnxruntime-web@{onnxruntime_web}", session.builder)
    verification = verifying.verify(folder, chromium, package)
    show(verifying.render(verification))
    raise typer.Exit(Exit.PASSED if verification.passed else Exit.FAILED)
