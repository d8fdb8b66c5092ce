"""model verify."""

from pathlib import Path
from typing import Annotated

import typer

from compatctl.cli.options import BuildFlags, with_flag_groups
from compatctl.cli.output import say, show
from compatctl.errors import Exit

ONNXRUNTIME_WEB = "1.30.0"
"""The version that GenClass depends on."""

app = typer.Typer(help="Check a GenClass model.", no_args_is_help=True)


@app.command()
@with_flag_groups
def verify(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder with model.json.")],
    build: BuildFlags,
    onnxruntime_web: Annotated[str, typer.Option(metavar="VERSION", help="The browser's side.")] = ONNXRUNTIME_WEB,
) -> None:
    """Check a model's files and graph, time it, and compare onnxruntime in Python and in the browser."""
    from compatctl.builders.registry import fetch_package
    from compatctl.model import verify as verifying
    from compatctl.model.manifest import quick_check
    from compatctl.trial.browsers import find_browser

    quick_check(folder)  # Before any download.
    chromium, builder = find_browser("chromium").executable, build.open(say)
    try:
        package = fetch_package(f"onnxruntime-web@{onnxruntime_web}", builder)
    finally:
        builder.stop()
    verification = verifying.verify(folder, chromium, package)
    show(verifying.render(verification))
    raise typer.Exit(Exit.PASSED if verification.passed else Exit.FAILED)
