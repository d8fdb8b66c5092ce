"""Installs node_modules once for all builds that lock the same packages."""

from collections.abc import Callable, Mapping
from pathlib import Path

from compatctl.builders.builder import Builder, BuilderError, OnLog, Workspace, builder_identity
from compatctl.builders.cache import cache_key, cached
from compatctl.builders.hashing import hash_files
from compatctl.builders.locks import INSTALL_ADVICE, LOCK_FILE
from compatctl.builders.logs import describe_failure, machine_trouble

_ARCHIVE = "compat-modules.tar"


class BuildFailedError(BuilderError):
    """A command failed through no visible fault of the machine."""


def install_once(workspace: Workspace, cwd: str, inputs: object, install: Callable[[], None], builder: Builder) -> None:
    """`install` must write nothing but `cwd`/node_modules, and depend on nothing but `inputs`.

    The archive is taken before any build runs, and each build unpacks its own copy, so no build can touch another.
    """
    installed = False

    def shell(script: str) -> None:
        finished = workspace.run(["sh", "-c", script, "sh", _ARCHIVE], cwd=cwd)
        if not finished.ok:
            advice = "Run `compatctl clean` and try again."
            raise BuilderError(describe_failure("Copying the installed packages", finished, workspace.root, advice))

    def fill(into: Path) -> None:
        nonlocal installed
        install()
        shell('mkdir -p node_modules && tar -cf "$1" node_modules')
        workspace.take(f"{cwd}/{_ARCHIVE}", into / _ARCHIVE)
        shell('rm -f "$1"')
        installed = True

    entry = cached("modules", cache_key(inputs, builder_identity(builder)), fill, builder.stopped)
    if not installed:
        workspace.put(entry / _ARCHIVE, f"{cwd}/{_ARCHIVE}")
        shell('tar -xof "$1" && rm "$1"')


def install_subject_packages(
    workspace: Workspace, cwd: str, files: Mapping[str, Path], builder: Builder, on_log: OnLog
) -> None:
    """`files` are the subject's install files, which are already in `cwd`."""

    def install() -> None:
        finished = workspace.run(["npm", "ci", "--prefix", "."], cwd=cwd, on_log=on_log)
        if not finished.ok:
            what = "The subject cannot be installed: `npm ci`"
            # An install that hangs is far more often the network than the subject.
            error = BuilderError if finished.code is None or machine_trouble(finished) else BuildFailedError
            raise error(describe_failure(what, finished, workspace.root, INSTALL_ADVICE))

    if LOCK_FILE in files:
        install_once(workspace, cwd, hash_files(files), install, builder)
