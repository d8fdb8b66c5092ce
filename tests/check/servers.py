"""Servers of the tests' own, on loopback."""

import asyncio
import socket
import threading
from contextlib import contextmanager
from inspect import isawaitable

from aiohttp import web

from compatctl.backend.app_server import LONGEST_HEADER_BYTES


@contextmanager
def serving(application):
    """Gives its address."""
    loop, listener = asyncio.new_event_loop(), socket.create_server(("127.0.0.1", 0))
    runner = web.AppRunner(
        application, handler_cancellation=True, shutdown_timeout=0.1, max_field_size=LONGEST_HEADER_BYTES
    )
    (thread := threading.Thread(target=loop.run_forever)).start()

    def run(coroutine):
        asyncio.run_coroutine_threadsafe(coroutine, loop).result()

    try:
        run(runner.setup())
        run(web.SockSite(runner, listener).start())
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
    finally:
        run(runner.cleanup())
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Server:
    """Each route is a page's text, data for JSON, or a function from the request to either or to a response."""

    def __init__(self, routes):
        self.routes, self.asked, self.address = {"/": "<!doctype html>"} | routes, [], ""
        self.application = web.Application()
        self.application.router.add_route("*", "/{path:.*}", self._handle)

    @property
    def writes(self):
        return [each for each in self.asked if not each.startswith(("GET", "HEAD", "OPTIONS"))]

    async def _handle(self, request):
        self.asked.append(f"{request.method} {request.path}")
        answer = self.routes.get(request.path, self.routes.get("*", web.Response(status=404)))
        answer = answer(request) if callable(answer) else answer
        answer = await answer if isawaitable(answer) else answer
        if isinstance(answer, web.StreamResponse):
            return answer
        return (
            web.Response(text=answer, content_type="text/html")
            if isinstance(answer, str)
            else web.json_response(answer)
        )
