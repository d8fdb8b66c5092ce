"""A worker process. When its input closes, because the run has ended or died, it stops all that it started."""

import asyncio
import gc
import json
import os
import sys
import traceback
from contextlib import suppress

from compatctl.engine.lanes import work
from compatctl.engine.messages import MOST_LANES, Assignment, Job
from compatctl.plan.spec import Order

_LONGEST_LINE = 1 << 30
_DRIVER_DIED = "Connection closed while reading from the driver"
"""Playwright has no type for it, and cannot go on after it."""


async def _serve(output: int) -> None:
    def send(word: str, payload: str) -> None:
        message = memoryview(f"{word} {payload}\n".encode())
        with suppress(BrokenPipeError):
            while message:
                message = message[os.write(output, message) :]

    reader = asyncio.StreamReader(limit=_LONGEST_LINE)
    await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), sys.stdin)
    lanes = [asyncio.Queue[Order]() for _ in range(MOST_LANES)]

    async def listen() -> None:
        while (line := await reader.readline()).endswith(b"\n"):
            assignment = Assignment.model_validate_json(line)
            for order in assignment.orders:
                lanes[assignment.lane].put_nowait(order)

    if not (first := await reader.readline()).endswith(b"\n"):
        return
    job = Job.model_validate_json(first)
    gc.freeze()  # A full collection over all that we imported would stall the real clock.
    working = asyncio.create_task(
        work(job, lanes, lambda lane, record: send(f"record {lane}", record.model_dump_json(exclude_defaults=True)))
    )
    listening = asyncio.create_task(listen())
    listening.add_done_callback(lambda _: working.cancel())
    try:
        with suppress(asyncio.CancelledError):
            await working
        if listening.done():
            listening.result()
    except Exception as error:
        if _DRIVER_DIED in str(error):
            os._exit(1)  # The run replaces this worker, as after any other crash.
        send("bug", json.dumps(traceback.format_exc()))


if __name__ == "__main__":
    protocol_output = os.dup(1)
    os.dup2(2, 1)  # Nothing that a library prints may get between our lines.
    asyncio.run(_serve(protocol_output))
