"""Installs a real app, and keeps it running with fresh data."""

import os
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from compatctl.backend.site.commands import is_listening, run_command, started
from compatctl.builders.cache import cache_key, cached, entry_lock
from compatctl.builders.files import remove_tree
from compatctl.builders.materials import SiteFiles
from compatctl.builders.node import host_environment
from compatctl.builders.staging import stage_app
from compatctl.definitions.catalog import AppSource
from compatctl.errors import UsageError
from compatctl.plan.target import Target, is_loopback
from compatctl.sites.suite import set_up
from compatctl.sites.target import install_key

INSTALL_TIMEOUT_S = 1800
_INSTALLED = ".compatctl-installed"


def installed(app: AppSource) -> Path:
    """Where its commands run. An environment of Python's cannot be moved, so it is installed where it stays."""
    check = app.definition.check
    if not (check and check.install):
        return app.folder
    key = cache_key(install_key(app), sys.version, sys.base_prefix)
    home = cached("real-app", key, lambda into: stage_app(app, into))
    with entry_lock(f"install-{key}"):
        if not (home / _INSTALLED).exists():
            remove_tree(home)  # An earlier try may have left half an install.
            stage_app(app, home)
            run_command(f"The install of {app.id}", check.install, home, _environment(home), INSTALL_TIMEOUT_S)
            (home / _INSTALLED).touch()
    return home


def _environment(home: Path) -> dict[str, str]:
    environment = host_environment()
    folders = [str(home / "venv/bin"), str(home / "node_modules/.bin"), environment["PATH"]]
    return environment | {"PYTHON": sys.executable, "PATH": os.pathsep.join(folders)}


def site_files(target: Target, start: Path, home: Path, recording: Path, reset: str | None) -> SiteFiles:
    """The plan's paths begin at `start`, but for those inside an install."""
    sides = [side for side in (target.own, target.base) if side and side.folder_hash is not None]
    folders = {side.origin: ((start if side.folder_hash else home) / side.given).resolve() for side in sides}
    if missing := next((each for each in folders.values() if not each.is_dir()), None):
        raise UsageError(f"There is no folder {missing}. Correct the app's `target`.")
    suite = (start / target.suite).resolve() if target.suite else None
    return SiteFiles(recording=recording.resolve(), folders=folders, suite=suite, reset=reset, home=home.resolve())


class RunningApp:
    """Use it in a `with` block, which stops what it started."""

    def __init__(self, app: AppSource, target: Target, recording: Path) -> None:
        assert app.definition.check
        self._check, self._target, self._running = app.definition.check, target, ExitStack()
        self._home = installed(app)
        self.files = site_files(target, Path(), self._home, recording, self._check.reset)
        self._served = [side.origin for side in (target.own, target.base) if side and side.folder_hash is None]

    def __enter__(self) -> "RunningApp":
        return self

    def __exit__(self, *_: object) -> None:
        self._running.close()

    @property
    def has_fresh_data(self) -> bool:
        return bool(self._check.start and (self._check.fill or self._check.install))

    def start(self) -> None:
        """Also starts it again, with fresh data."""
        self._running.close()
        check, target, environment = self._check, self._target, dict(os.environ)
        if check.install or check.fill:
            data = self._running.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
            environment = _environment(self._home) | {"DATA": data, "HOME": data}
        if check.fill:
            run_command("`fill`", check.fill, self._home, environment)
        if check.start:
            awaited = (
                [*filter(is_loopback, self._served)][:1] or self._served[:1] or [*filter(is_loopback, target.origins)]
            )
            if not awaited:
                raise UsageError(
                    "--start needs an address to wait for. Give the app's as TARGET, or a backend's --origin."
                )
            self._running.enter_context(started(check.start, awaited, self._home, environment))
        if silent := self.silent_origin():
            raise UsageError(f"Nothing listens at {silent}. Start it, or give its command with --start.")
        if check.reset:
            run_command("--reset", check.reset, self._home, os.environ)
        elif self.files.suite:
            variables = self._running.enter_context(set_up(self.files.suite, target.own.origin))
            self.files = self.files.model_copy(update={"suite_environment": variables})

    def silent_origin(self) -> str | None:
        origins = () if self._check.har else (*self._served, *self._target.origins)
        return next((each for each in origins if is_loopback(each) and not is_listening(each)), None)
