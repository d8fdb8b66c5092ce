"""Ctrl-C, SIGTERM and a closed terminal as one exception."""

import os
import signal
import sys
import threading

from compatctl.errors import Exit, Stopped

RESEND_AFTER_S = 0.05


def stop_on_signals() -> None:
    """Only the first signal raises; later ones must not cut the clean-up short."""
    has_stopped = threading.Event()

    def handle(number: int, _: object) -> None:
        if not has_stopped.is_set():
            has_stopped.set()
            raise Stopped(Exit.INTERRUPTED if number == signal.SIGINT else Exit.TERMINATED)

    def resend_if_swallowed(unraisable: "sys.UnraisableHookArgs") -> None:
        # Python drops what is raised inside a finaliser, which would leave us deaf to every later signal.
        if not isinstance(stopped := unraisable.exc_value, Stopped):
            sys.__unraisablehook__(unraisable)
            return
        has_stopped.clear()
        number = signal.SIGINT if stopped.exit_code == Exit.INTERRUPTED else signal.SIGTERM
        threading.Timer(RESEND_AFTER_S, os.kill, (os.getpid(), number)).start()

    sys.unraisablehook = resend_if_swallowed
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, handle)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As under nohup.
        signal.signal(signal.SIGHUP, handle)
