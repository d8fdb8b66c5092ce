"""A worker process.

It reads its job and then assignments as JSON lines, and writes lines that start with a word: take, record, finish or
bug. When its input closes, because the run has ended or died, it stops all that it started.
"""

import asyncio
import gc
import json
import os
import sys
import traceback
from contextlib import suppress

from compatctl.run.job import Assignment, Job
from compatctl.run.lanes import work

_LONGEST_LINE = 1 << 30
_DRIVER_DIED = "Connection closed while reading from the driver"
"""Playwright has no type for it, and cannot go on after it."""


async def _serve(output: int) -> None:
    def send(word: str, payload: bytes = b"\n") -> None:
        message = memoryview(word.encode() + b" " + payload)
        with suppress(BrokenPipeError):
            while message:
                message = message[os.write(output, message) :]

    reader = asyncio.StreamReader(limit=_LONGEST_LINE)
    await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), sys.stdin)
    assignments: asyncio.Queue[Assignment | None] = asyncio.Queue()

    async def take() -> Assignment | None:
        send("take")
        return await assignments.get()

    async def listen() -> None:
        while (line := await reader.readline()).endswith(b"\n"):
            assignments.put_nowait(Assignment.model_validate_json(line) if line.strip() else None)

    if not (first := await reader.readline()).endswith(b"\n"):
        return
    job = Job.model_validate_json(first)
    gc.freeze()  # A full collection over all that we imported would stall the real clock.
    working = asyncio.create_task(
        work(job, take, lambda line: send("record", line), lambda group: send("finish", f"{group}\n".encode()))
    )
    listening = asyncio.create_task(listen())
    listening.add_done_callback(lambda _: working.cancel())
    try:
        with suppress(asyncio.CancelledError):
            await working
    except Exception as error:
        if _DRIVER_DIED in str(error):
            os._exit(1)  # The run replaces this worker, as after any other crash.
        send("bug", json.dumps(traceback.format_exc()).encode() + b"\n")


if __name__ == "__main__":
    protocol_output = os.dup(1)
    os.dup2(2, 1)  # Nothing that a library prints may get between our lines.
    asyncio.run(_serve(protocol_output))
