"""One running container. Files go in and out as archives, never through a mount."""

import posixpath
import tarfile
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from docker import APIClient

from compatctl.builders.archives import BadArchiveError, unpack
from compatctl.builders.builder import NPM_TIMEOUT_S, BuilderError, Finished, OnLog, StoppedError, ignore_log
from compatctl.builders.cache import scratch_folder
from compatctl.builders.engine import explaining_engine_errors
from compatctl.builders.logs import LogTail

ROOT = "/compat-build"
_EXIT_CODE_POLL_S = 0.05
_EXIT_CODE_POLLS = 600
_RUN_IN_FOLDER = 'mkdir -p "$1" && cd "$1" && shift && PATH="$COMPAT_TOOLS$PATH" exec "$@"'


class ContainerWorkspace:
    root = ROOT

    def __init__(self, api: APIClient, container: str, stopped: threading.Event, remove: Callable[[], None]) -> None:
        self._api = api
        self._container = container
        self._stopped = stopped
        self._remove = remove

    def put(self, source: Path, at: str) -> None:
        with scratch_folder() as scratch, self._calling_engine():
            with tarfile.open(scratch / "in.tar", "w") as tar:
                tar.add(source, _absolute(at).lstrip("/"), filter=_owned_by_root)
            with (scratch / "in.tar").open("rb") as archive:
                self._api.put_archive(self._container, "/", archive)

    def take(self, at: str, target: Path) -> None:
        with scratch_folder() as scratch, self._calling_engine():
            chunks, _ = self._api.get_archive(self._container, _absolute(at))
            with (scratch / "out.tar").open("wb") as archive:
                archive.writelines(chunks)
            try:
                unpack(scratch / "out.tar", target)
            except BadArchiveError as error:
                raise BuilderError(f"The build's {at} was refused: {error}. Make it write real files.") from None

    def run(
        self,
        command: Sequence[str],
        *,
        cwd: str = ".",
        env: Mapping[str, str] | None = None,
        timeout_s: float = NPM_TIMEOUT_S,
        on_log: OnLog = ignore_log,
    ) -> Finished:
        """A missed deadline ends the whole container: the engine cannot end one command."""
        tail = LogTail(on_log)
        expired = threading.Event()

        def expire() -> None:
            expired.set()
            self._remove()

        deadline = threading.Timer(timeout_s, expire)
        deadline.daemon = True
        code = None
        try:
            with self._calling_engine():
                wrapped = ["sh", "-c", _RUN_IN_FOLDER, "sh", _absolute(cwd), *command]
                execution = self._api.exec_create(self._container, wrapped, environment=dict(env or {}))["Id"]
                deadline.start()
                output = self._api.exec_start(execution, stream=True)
                tail.follow(output)
                code = self._exit_code(execution)
        except BuilderError:
            if not expired.is_set():
                raise
        finally:
            deadline.cancel()
        return Finished(None if expired.is_set() else code, tail.text())

    def _exit_code(self, execution: str) -> int:
        # The output can end just before the engine learns how the command ended.
        for _ in range(_EXIT_CODE_POLLS):
            state = self._api.exec_inspect(execution)
            if not state["Running"] and state["ExitCode"] is not None:
                return int(state["ExitCode"])
            if self._stopped.wait(_EXIT_CODE_POLL_S):
                break
        raise BuilderError("The container engine lost a command's output. Run again, or use --builder local.")

    @contextmanager
    def _calling_engine(self) -> Iterator[None]:
        try:
            with explaining_engine_errors():
                yield
        except BuilderError:
            if not self._stopped.is_set():
                raise
        if self._stopped.is_set():
            raise StoppedError


def _absolute(path: str) -> str:
    return posixpath.normpath(posixpath.join(ROOT, path))


def _owned_by_root(member: tarfile.TarInfo) -> tarfile.TarInfo:
    """A rootless engine has no room for the caller's own ids."""
    member.uid = member.gid = 0
    member.uname = member.gname = "root"
    return member
