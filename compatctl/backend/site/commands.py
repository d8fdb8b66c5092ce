"""The user's commands for a checked app: --start and --reset."""

import os
import socket
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from yarl import URL

from compatctl.builders.logs import LogTail
from compatctl.builders.processes import Processes, kill_group, tethered
from compatctl.errors import UsageError

START_TIMEOUT_S = 180
RESET_TIMEOUT_S = 120


def is_listening(origin: str) -> bool:
    address = URL(origin)
    with suppress(OSError), socket.create_connection((address.host, address.port or 0), timeout=10):
        return True
    return False


@contextmanager
def started(command: str, origins: list[str]) -> Iterator[None]:
    """Until the block ends. It is entered once every origin listens."""
    if taken := next(filter(is_listening, origins), None):
        raise UsageError(f"--start: something already listens at {taken}. Stop it, or leave out --start.")
    pipe, tail = subprocess.PIPE, LogTail(lambda _: None)
    with subprocess.Popen(
        tethered(["sh", "-c", command]), stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, start_new_session=True
    ) as process:
        assert process.stdout
        output = os.dup(process.stdout.fileno())
        reader = threading.Thread(target=_follow, args=(output, tail), daemon=True)
        reader.start()
        try:
            deadline = time.monotonic() + START_TIMEOUT_S
            while silent := next((origin for origin in origins if not is_listening(origin)), None):
                if process.poll() or time.monotonic() > deadline or not reader.is_alive():
                    reader.join(1)
                    raise UsageError(
                        f"--start: nothing came to listen at {silent}. Correct the command or the address. "
                        f"Its last output:\n{tail.text()}"
                    )
                reader.join(0.1)
            yield
        finally:
            kill_group(process.pid)


def _follow(output: int, tail: LogTail) -> None:
    tail.follow(iter(lambda: os.read(output, 65536), b""))
    os.close(output)


def run_reset(command: str) -> None:
    finished = Processes().run(["sh", "-c", command], Path(), os.environ, RESET_TIMEOUT_S)
    if not finished.ok:
        how = f"exited with {finished.code}" if finished.code else f"took over {RESET_TIMEOUT_S} s"
        raise UsageError(f"--reset {how}. Correct the command. Its last output:\n{finished.log}")
