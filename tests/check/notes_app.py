"""An app with its own server: accounts, a session cookie, random ids, a strict CSP, uploads, streams, sockets."""

import asyncio
import json
import secrets
import sys
import time
import uuid
from html import escape

from aiohttp import web

NOTES_SCRIPT = """
const list = document.querySelector("ul");
async function show() {
  const notes = await (await fetch("/notes?at=" + Date.now())).json();
  const row = ({ id, text }) => Object.assign(document.createElement("li"), { id, textContent: text });
  list.replaceChildren(...notes.map(row));
}
document.querySelector("#add").addEventListener("submit", async (event) => {
  event.preventDefault();
  const body = JSON.stringify({ text: event.target.text.value, key: crypto.randomUUID(), written: Date.now() });
  await fetch("/notes", { method: "POST", headers: { "Content-Type": "application/json" }, body });
  event.target.reset();
  await show();
});
document.querySelector("#wipe").addEventListener("click", () => fetch("/notes", { method: "DELETE" }));
show();
"""
MEDIA_SCRIPT = """
const say = (id, text) => (document.getElementById(id).textContent += text + ";");
const socket = new WebSocket(`ws://${location.host}/socket`);
socket.onmessage = ({ data }) => say("echoes", data);
new EventSource("/events").onmessage = ({ data }) => say("events", data);
document.querySelector("#ping").onclick = () => socket.send("ping");
document.querySelector("input").onchange = async ({ target }) => {
  const body = new FormData();
  body.append("file", target.files[0]);
  const bytes = await (await fetch("/files", { method: "POST", body })).arrayBuffer();
  say("bytes", new Uint8Array(bytes).join());
};
"""


class Notes:
    def __init__(self):
        self.writes, self.sessions, self.notes, self.listeners = [], {}, [], set()
        self.heading = "Notes"

    def page(self, body, script=""):
        nonce = secrets.token_hex(8)
        html = f'<!doctype html><title>Notes</title><body>{body}<script nonce="{nonce}">{script}</script>'
        policy = f"default-src 'self' ws:; script-src 'nonce-{nonce}' 'strict-dynamic'"
        return web.Response(text=html, content_type="text/html", headers={"Content-Security-Policy": policy})

    async def home(self, request):
        if (name := self.sessions.get(request.cookies.get("sid"))) is None:
            return self.page(
                '<form method="post" action="/join"><label>Email <input type="email" name="email"></label>'
                '<label>Password <input type="password" name="password"></label><button>Join</button></form>'
            )
        return self.page(
            f'<h1>{self.heading}</h1><p>{escape(name)}</p><form id="add"><input name="text" placeholder="A note">'
            '<button>Add</button></form><ul></ul><button id="wipe">Start afresh</button>'
            '<a href="/leave">Log out</a> <form method="post" action="/pay"><button>Buy more</button></form>',
            NOTES_SCRIPT,
        )

    async def join(self, request):
        self.sessions[sid := secrets.token_hex(12)] = (await request.post())["email"]
        raise web.HTTPSeeOther("/", headers={"Set-Cookie": f"sid={sid}; HttpOnly"})

    async def notes_route(self, request):
        if request.cookies.get("sid") not in self.sessions:
            raise web.HTTPUnauthorized
        if request.method == "POST":
            self.notes.append({"id": str(uuid.uuid4()), "text": (await request.json())["text"], "at": time.time()})
        return web.json_response(self.notes)

    async def media(self, request):
        parts = "".join(f'<p id="{name}"></p>' for name in ("echoes", "events", "bytes"))
        return self.page(f'<button id="ping">Ping</button><input type="file" hidden>{parts}', MEDIA_SCRIPT)

    async def files(self, request):
        content = (await request.post())["file"].file.read()
        for queue in self.listeners:
            queue.put_nowait(f"{len(content)} bytes came")
        return web.Response(body=bytes([0, 255, *content[::-1]]))

    async def events(self, request):
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        self.listeners.add(queue := asyncio.Queue())
        while True:
            await response.write(f"data: {await queue.get()}\n\n".encode())

    async def socket(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        async for message in socket:
            self.writes.append(("MESSAGE", "/socket", message.data))
            await socket.send_str(f"pong {secrets.token_hex(4)}")
        return socket

    async def reset(self, request):
        self.sessions, self.notes = {}, []
        return web.Response()

    def application(self):
        @web.middleware
        async def log(request, handler):
            if request.method != "GET" or request.path == "/leave":
                is_json = request.content_type == "application/json"
                self.writes.append((request.method, request.path, json.dumps(await request.json()) if is_json else ""))
            return await handler(request)

        application = web.Application(middlewares=[log])
        routes = {"/": self.home, "/join": self.join, "/notes": self.notes_route, "/media": self.media}
        routes |= {"/files": self.files, "/events": self.events, "/socket": self.socket, "/reset": self.reset}
        application.add_routes(web.route("*", path, handler) for path, handler in routes.items())
        return application


if __name__ == "__main__":
    web.run_app(Notes().application(), host="127.0.0.1", port=int(sys.argv[1]))
