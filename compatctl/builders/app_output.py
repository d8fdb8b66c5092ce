"""Brings what an app needs to be served out of its build."""

from pathlib import Path, PurePosixPath

from compatctl.builders.archives import link_leading_out
from compatctl.builders.builder import Builder, BuilderError, Workspace
from compatctl.builders.dependencies import BuildFailedError
from compatctl.builders.node import host_platform
from compatctl.definitions.app import App


def take_output(app: App, workspace: Workspace, into: Path, builder: Builder) -> None:
    """`into` must not exist yet."""
    output = () if app.is_dev_server else app.output
    wanted = {PurePosixPath(path) for path in ([app.static] if app.static else output or ["."])}
    paths = sorted(str(path) for path in wanted if wanted.isdisjoint(path.parents))
    if missing := [path for path in paths if not workspace.run(["sh", "-c", 'test -e "$1"', "sh", path]).ok]:
        key = "static" if app.static else "output"
        raise BuildFailedError(f"The build made no {', '.join(missing)}. Correct `build` or `{key}` in app.yaml.")
    for path in paths:
        workspace.take(path, into / path)
    if link := link_leading_out(into):
        raise BuilderError(f"The build's {link} is a link that leads out of it. Make the build write a real file.")
    if app.start and builder.platform != host_platform() and (native := next(into.rglob("*.node"), None)):
        raise BuilderError(
            f"The build holds a native module for {builder.platform} ({native.relative_to(into)}), but its server "
            f"runs on {host_platform()}. Leave the module out of `output`, or use --builder local."
        )
