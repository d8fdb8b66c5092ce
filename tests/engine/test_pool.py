"""One test for each trap of asyncio-pool."""

import asyncio

import pytest

from compatctl.engine.pool import for_each


class Work:
    """Item 0 does as it is told; the others wait for ever."""

    def __init__(self, first=None):
        self.first, self.started, self.ended = first, [], []
        self.changed = asyncio.Event()

    async def __call__(self, item):
        self.started.append(item)
        self.changed.set()
        try:
            await asyncio.sleep(0)
            await (self.first() if item == 0 and self.first else asyncio.Event().wait())
        finally:
            self.ended.append(item)

    async def until_started(self, count):
        while len(self.started) < count:
            self.changed.clear()
            await asyncio.wait_for(self.changed.wait(), 30)


async def broken():
    raise KeyError("broken")


async def test_an_error_is_raised_and_not_returned():
    with pytest.raises(KeyError, match="broken"):
        await for_each([0], Work(broken), 2)


async def test_no_work_is_no_error():
    await for_each([], work := Work(), 2)
    assert work.started == []


async def test_cancelling_ends_what_was_started_and_starts_no_more():
    task = asyncio.create_task(for_each(range(9), work := Work(), 2))
    await work.until_started(2)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert work.started == sorted(work.ended) == [0, 1]


async def test_an_error_does_not_wait_for_the_queue():
    with pytest.raises(KeyError):
        await asyncio.wait_for(for_each(range(9), work := Work(broken), 2), 30)
    assert work.started == sorted(work.ended) == [0, 1]


async def test_an_item_ends_and_makes_room_before_the_others_are_done():
    task = asyncio.create_task(for_each(range(9), work := Work(lambda: asyncio.sleep(0)), 2))
    await work.until_started(3)
    assert (work.started, work.ended) == ([0, 1, 2], [0])
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)
