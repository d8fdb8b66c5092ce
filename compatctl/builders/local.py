"""Builds on this machine, with the caller's rights."""

import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from compatctl.builders.builder import NPM_TIMEOUT_S, QUIET_TOOLS, BuilderError, Finished, OnLog, Workspace, ignore_log
from compatctl.builders.cache import scratch_folder
from compatctl.builders.node import host_environment, host_node, host_platform, node_version
from compatctl.builders.processes import Processes
from compatctl.records.provenance import BuilderInfo

# These would change a build without changing its key.
_HIDDEN_VARIABLES = ("NODE_ENV", "NODE_PATH", "VITE_", "NEXT_PUBLIC_", "PUBLIC_", "REACT_APP_")


class LocalBuilder:
    def __init__(self) -> None:
        self.info = BuilderInfo(name="local", node=node_version(host_node()))
        self.platform = host_platform()
        self._processes = Processes()
        self.stopped = self._processes.stopped

    @contextmanager
    def workspace(self) -> Iterator[Workspace]:
        env = {name: value for name, value in host_environment().items() if not name.startswith(_HIDDEN_VARIABLES)}
        with scratch_folder() as scratch:
            (scratch / "work").mkdir()
            yield _LocalWorkspace(scratch / "work", env | QUIET_TOOLS, self._processes)

    def stop(self) -> None:
        self._processes.stop()


class _LocalWorkspace:
    def __init__(self, folder: Path, env: dict[str, str], processes: Processes) -> None:
        self.root = str(folder)
        self._folder = folder
        self._env = env
        self._processes = processes

    def put(self, source: Path, at: str) -> None:
        target = self._folder / at
        target.parent.mkdir(parents=True, exist_ok=True)
        if source.is_dir():
            shutil.copytree(source, target, symlinks=True, dirs_exist_ok=True)
        else:
            shutil.copy(source, target)

    def take(self, at: str, target: Path) -> None:
        source = self._folder / at
        target.parent.mkdir(parents=True, exist_ok=True)
        if not source.resolve().is_relative_to(self._folder):
            raise BuilderError(f"{at} is a link that leads out of the build. Make the build write real files.")
        os.rename(source.resolve(), target)

    def run(
        self,
        command: Sequence[str],
        *,
        cwd: str = ".",
        env: Mapping[str, str] | None = None,
        timeout_s: float = NPM_TIMEOUT_S,
        on_log: OnLog = ignore_log,
    ) -> Finished:
        (self._folder / cwd).mkdir(parents=True, exist_ok=True)
        return self._processes.run(command, self._folder / cwd, {**self._env, **(env or {})}, timeout_s, on_log)
