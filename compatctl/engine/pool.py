"""asyncio-pool, without its traps: errors are raised, no work is no error, and nothing outlives the call."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import Any, TypeVar

from asyncio_pool import AioPool

Item = TypeVar("Item")


async def for_each(items: Iterable[Item], work: Callable[[Item], Awaitable[None]], size: int) -> None:
    """Runs at most `size` at once. The first error, or a cancellation, ends those under way and starts no more."""
    running: set[asyncio.Task[object]] = set()
    failure: asyncio.Future[None] = asyncio.get_running_loop().create_future()
    is_over = False

    async def guarded(item: Item) -> None:
        nonlocal is_over
        if is_over:
            return
        running.add(task := asyncio.ensure_future(work(item)))
        try:
            await task
        except Exception as error:
            is_over = True
            if not failure.done():
                failure.set_exception(error)
        finally:
            running.discard(task)

    pool = AioPool(size=size)
    finished = asyncio.gather(*(pool.spawn_n(guarded(item)) for item in items), return_exceptions=True)
    try:
        ends: list[asyncio.Future[Any]] = [finished, failure]
        await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
    finally:
        is_over = True
        for task in running:
            task.cancel()
        await asyncio.wait([finished])
    if failure.done():
        failure.result()
