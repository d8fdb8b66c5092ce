"""The user's commands for a checked app."""

import os
import signal
import socket
import subprocess
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from yarl import URL

from compatctl.backend.site.live import as_resolved
from compatctl.builders.logs import LogTail
from compatctl.builders.processes import Processes
from compatctl.errors import UsageError
from compatctl.masking.commands import masked_command
from compatctl.masking.masker import Masker, new_key

START_TIMEOUT_S = 180
COMMAND_TIMEOUT_S = 120
STOP_TIMEOUT_S = 10
# Like `tethered`, but if we die the app is first asked to stop. The watcher itself outlives that signal.
_GENTLE_TETHER = (
    f"exec 3<&0 </dev/null; (trap '' TERM; read -r _ <&3; kill -s TERM 0; sleep {STOP_TIMEOUT_S}; kill -s KILL 0)"
    ' >/dev/null 2>&1 & echo $!; exec "$@" 3<&-'
)


def is_listening(origin: str) -> bool:
    address = URL(origin)
    with suppress(OSError), socket.create_connection((as_resolved(address.host or ""), address.port or 0), timeout=10):
        return True
    return False


@contextmanager
def started(command: str, origins: list[str], folder: Path, environment: Mapping[str, str]) -> Iterator[None]:
    """Until the block ends. It is entered once every origin listens."""
    if taken := next(filter(is_listening, origins), None):
        raise UsageError(f"--start: something already listens at {taken}. Stop it, or leave out --start.")
    pipe, tail = subprocess.PIPE, LogTail(lambda _: None)
    with subprocess.Popen(
        ["/bin/sh", "-c", _GENTLE_TETHER, "sh", "sh", "-c", command],
        cwd=folder,
        env=environment,
        bufsize=0,
        stdin=pipe,
        stdout=pipe,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as process:
        assert process.stdout
        watcher = int(process.stdout.readline())
        reader = threading.Thread(target=_follow, args=(os.dup(process.stdout.fileno()), tail), daemon=True)
        reader.start()
        try:
            deadline = time.monotonic() + START_TIMEOUT_S
            while silent := next((origin for origin in origins if not is_listening(origin)), None):
                if process.poll() or time.monotonic() > deadline or not reader.is_alive():
                    reader.join(1)
                    raise UsageError(
                        f"--start: nothing came to listen at {silent}. Correct the command or the address. "
                        f"Its last output:\n{_without_secrets(tail.text(), command)}"
                    )
                reader.join(0.1)
            yield
        finally:
            _stop(process.pid, watcher)


def _stop(group: int, watcher: int) -> None:
    """An app may save its data or remove its lock when it is asked to stop."""
    members = []
    for each in psutil.process_iter():
        with suppress(OSError):
            if os.getpgid(each.pid) == group and each.pid != watcher:
                members.append(each)
    for how in (signal.SIGTERM, signal.SIGKILL):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(group, how)
        deadline = time.monotonic() + STOP_TIMEOUT_S
        while any(map(_is_running, members)) and time.monotonic() < deadline:
            time.sleep(0.02)


def _is_running(process: psutil.Process) -> bool:
    """One whose first thread has ended is shown as a zombie, while its other threads still hold its port."""
    with suppress(psutil.Error):
        return process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
    return False


def _follow(output: int, tail: LogTail) -> None:
    tail.follow(iter(lambda: os.read(output, 65536), b""))
    os.close(output)


def run_command(
    name: str, command: str, folder: Path, environment: Mapping[str, str], timeout_s: int = COMMAND_TIMEOUT_S
) -> None:
    finished = Processes().run(["sh", "-c", command], folder, environment, timeout_s)
    if not finished.ok:
        how = f"exited with {finished.code}" if finished.code else f"took over {timeout_s} s"
        output = _without_secrets(finished.log, command)
        raise UsageError(f"{name} {how}. Correct the command. Its last output:\n{output}")


def _without_secrets(output: str, command: str) -> str:
    masked_command(command, finder := Masker(new_key()))
    return Masker(new_key(), finder.found).text(output)
