"""Child processes that end at their deadline, on request, or when this process dies."""

import os
import signal
import subprocess
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from compatctl.builders.builder import Finished, OnLog, StoppedError, ignore_log
from compatctl.builders.logs import LogTail

# Only this process can write to the child's stdin, so `read` returns when it dies, even by SIGKILL.
_TETHER = 'exec 3<&0 </dev/null; (read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-'
_DRAIN_S = 5


def tethered(command: Sequence[str]) -> list[str]:
    """Start it in a new session with a pipe for its input. Its whole process group then dies with us."""
    return ["/bin/sh", "-c", _TETHER, "sh", *command]


class Processes:
    def __init__(self) -> None:
        self.stopped = threading.Event()
        self._groups: set[int] = set()

    def run(
        self, command: Sequence[str], cwd: Path, env: Mapping[str, str], timeout_s: float, on_log: OnLog = ignore_log
    ) -> Finished:
        self._refuse_when_stopped()
        process = subprocess.Popen(
            tethered(command),
            cwd=cwd,
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        assert process.stdin and process.stdout
        tail = LogTail(on_log)
        reader = threading.Thread(target=_follow, args=(process.stdout, tail), daemon=True)
        code: int | None = None
        try:
            self._groups.add(process.pid)
            reader.start()
            self._refuse_when_stopped()
            with suppress(subprocess.TimeoutExpired):
                code = process.wait(timeout_s)
        finally:
            self._groups.discard(process.pid)
            kill_group(process.pid)
            process.stdin.close()
            process.wait()
        # A daemon that left the group may hold the pipe open for ever.
        reader.join(_DRAIN_S)
        self._refuse_when_stopped()
        return Finished(code, tail.text())

    def stop(self) -> None:
        self.stopped.set()
        for group in self._groups.copy():
            kill_group(group)

    def _refuse_when_stopped(self) -> None:
        if self.stopped.is_set():
            raise StoppedError


def _follow(pipe: IO[bytes], tail: LogTail) -> None:
    with pipe:
        tail.follow(iter(lambda: os.read(pipe.fileno(), 65536), b""))


def kill_group(group: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)


def output_of(command: Sequence[str], cwd: Path | None = None, env: Mapping[str, str] | None = None) -> str | None:
    """What a quick query prints, or None if it fails."""
    try:
        done = subprocess.run(command, cwd=cwd, env=env, stdin=subprocess.DEVNULL, capture_output=True, timeout=60)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return done.stdout.decode(errors="replace").strip() if done.returncode == 0 else None
