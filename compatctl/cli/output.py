"""Messages and progress on the terminal. Results go to standard output, everything else to standard error."""

import errno
import io
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from rich import progress
from rich.console import Console

from compatctl.engine.progress import Progress
from compatctl.errors import UsageError
from compatctl.report.wording import counted, duration

PLAIN_LINE_EVERY_S = 15


class _Outlet(io.FileIO):
    """A reader that has gone, such as `head` or a closed terminal, must not cost the run or change its exit code."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())
            if self.fileno() == 1 and error.errno not in (errno.EPIPE, errno.EIO):
                raise UsageError(f"Standard output cannot be written ({error.strerror}). Make room for it.") from None
            return len(data)


def open_standard_streams() -> None:
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        if (stream := getattr(sys, name)) is None:  # Or else the next file to be opened would take its number.
            os.dup2(os.open(os.devnull, os.O_RDWR), number)
            os.set_inheritable(number, True)
        if number:
            outlet, encoding = io.BufferedWriter(_Outlet(number, "w", closefd=False)), stream and stream.encoding
            setattr(sys, name, io.TextIOWrapper(outlet, encoding, "backslashreplace", line_buffering=True))


out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True)


def _printable(message: str) -> str:
    return "".join(letter if letter.isprintable() or letter in "\n\t" else "?" for letter in message)


def say(message: str) -> None:
    err.print(_printable(message), soft_wrap=True)


def show(message: str) -> None:
    out.print(_printable(message), soft_wrap=True)


class TerminalProgress(Progress):
    """A bar with the time left, or a plain line now and then when no one is watching."""

    def say(self, message: str) -> None:
        say(message)

    @contextmanager
    def running(self, trials: int, expected_s: float) -> Iterator[None]:
        self._trials, self._expected_s = trials, expected_s
        self._done = self._failed = self._inconclusive = 0
        self._done_s = 0.0
        self._started = self._last_line = time.monotonic()
        columns = progress.BarColumn(24), progress.TextColumn("{task.description}")
        self._bar = progress.Progress(*columns, console=err, transient=True)
        self._task = self._bar.add_task(self._status(), total=trials)
        try:
            with self._bar if err.is_terminal else nullcontext():
                yield
        finally:
            took = duration(time.monotonic() - self._started)
            say(f"Ran {counted(self._done, 'trial')} in {took}, boot checks and re-runs included.")

    def expect(self, trials: int, expected_s: float) -> None:
        self._trials, self._expected_s = self._trials + trials, self._expected_s + expected_s

    def advance(self, trials: int, expected_s: float, failed: int = 0, inconclusive: int = 0) -> None:
        self._done += trials
        self._done_s += expected_s
        self._failed += failed
        self._inconclusive += inconclusive
        if err.is_terminal:
            self._bar.update(self._task, completed=self._done, total=self._trials, description=self._status())
        elif time.monotonic() - self._last_line >= PLAIN_LINE_EVERY_S:
            self._last_line = time.monotonic()
            say(self._status())

    def _status(self) -> str:
        # The first seconds go to starting browsers, so the estimate begins as the plan's own.
        pace = (time.monotonic() - self._started + 10) / (self._done_s + 10)
        counts = [f"{n} {word}" for n, word in ((self._failed, "failed"), (self._inconclusive, "inconclusive")) if n]
        left = duration((self._expected_s - self._done_s) * pace)
        return ", ".join([f"{self._done:,}/{self._trials:,} trials", f"about {left} left", *counts])
