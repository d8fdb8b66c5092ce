"""Runs trials in the command's own process."""

import asyncio
import signal
from collections.abc import Coroutine
from typing import Any, TypeVar

Result = TypeVar("Result")


def run_stoppably(work: Coroutine[Any, Any, Result]) -> Result:
    """A signal cancels the work, which closes its browsers, and is then raised again: the loop would swallow it."""
    received: list[int] = []
    usual = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    async def main() -> Result:
        task = asyncio.ensure_future(work)

        def stop(number: int) -> None:
            if not received:
                received.append(number)
                task.cancel()

        for number in usual:
            asyncio.get_running_loop().add_signal_handler(number, stop, number)
        return await task

    try:
        return asyncio.run(main())
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])
