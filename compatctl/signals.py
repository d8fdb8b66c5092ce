"""Ctrl-C and SIGTERM as one exception, which can be put off for a moment."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from compatctl.errors import Exit

RESEND_AFTER_S = 0.05


class Stopped(BaseException):
    def __init__(self, exit_code: Exit) -> None:
        self.exit_code = exit_code


class _State:
    is_deferring = False
    pending: Stopped | None = None
    has_stopped = False


def stop_on_signals() -> None:
    """Only the first signal raises; later ones must not cut the clean-up short."""

    def handle(number: int, _: object) -> None:
        if _State.has_stopped:
            return
        _State.has_stopped = True
        stopped = Stopped(Exit.INTERRUPTED if number == signal.SIGINT else Exit.TERMINATED)
        if not _State.is_deferring:
            raise stopped
        _State.pending = stopped

    def resend_if_swallowed(unraisable: "sys.UnraisableHookArgs") -> None:
        # Python drops what is raised inside a finaliser, which would leave us deaf to every later signal.
        if not isinstance(stopped := unraisable.exc_value, Stopped):
            sys.__unraisablehook__(unraisable)
            return
        _State.has_stopped = False
        number = signal.SIGINT if stopped.exit_code == Exit.INTERRUPTED else signal.SIGTERM
        threading.Timer(RESEND_AFTER_S, os.kill, (os.getpid(), number)).start()

    sys.unraisablehook = resend_if_swallowed
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, handle)


@contextmanager
def uninterrupted() -> Iterator[None]:
    _State.is_deferring = True
    try:
        yield
    finally:
        _State.is_deferring = False
    if stopped := _State.pending:
        _State.pending = None
        raise stopped
