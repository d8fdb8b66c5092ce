"""Messages and progress on the terminal. Results go to standard output, everything else to standard error."""

import sys
import time
from typing import TYPE_CHECKING

from rich.console import Console

if TYPE_CHECKING:
    from rich.progress import Progress

PLAIN_LINE_EVERY_S = 15

out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True)


def _printable(message: str) -> str:
    return "".join(letter if letter.isprintable() or letter in "\n\t" else "?" for letter in message)


def say(message: str) -> None:
    err.print(_printable(message), soft_wrap=True)


def show(message: str) -> None:
    out.print(_printable(message), soft_wrap=True)


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{round(seconds / 60)} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


class TerminalProgress:
    """A bar with the time left, or a plain line now and then when no one is watching."""

    def __init__(self) -> None:
        self._bar: Progress | None = None

    def say(self, message: str) -> None:
        say(message)

    def begin(self, trials: int, expected_s: float) -> None:
        self._trials, self._expected_s = trials, expected_s
        self._done = self._failed = self._inconclusive = 0
        self._done_s = 0.0
        self._started = self._last_line = time.monotonic()
        if sys.stderr.isatty():
            from rich.progress import BarColumn, Progress, TextColumn

            self._bar = Progress(BarColumn(24), TextColumn("{task.description}"), console=err, transient=True)
            self._task = self._bar.add_task(self._status(), total=trials)
            self._bar.start()

    def advance(self, trials: int, expected_s: float, failed: int = 0, inconclusive: int = 0) -> None:
        self._done += trials
        self._done_s += expected_s
        self._failed += failed
        self._inconclusive += inconclusive
        if self._bar:
            self._bar.update(self._task, completed=self._done, description=self._status())
        elif time.monotonic() - self._last_line >= PLAIN_LINE_EVERY_S:
            self._last_line = time.monotonic()
            say(self._status())

    def end(self) -> None:
        if self._bar:
            self._bar.stop()
        say(f"Ran {counted(self._done, 'trial')} in {duration(time.monotonic() - self._started)}, re-runs apart.")

    def _status(self) -> str:
        # The first seconds go to starting browsers, so the estimate begins as the plan's own.
        pace = (time.monotonic() - self._started + 10) / (self._done_s + 10)
        counts = [f"{n} {word}" for n, word in ((self._failed, "failed"), (self._inconclusive, "inconclusive")) if n]
        left = duration((self._expected_s - self._done_s) * pace)
        return ", ".join([f"{self._done:,}/{self._trials:,} trials", f"about {left} left", *counts])
