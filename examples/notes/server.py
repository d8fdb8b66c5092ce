"""A small app with a backend of its own, to try `compatctl check` on. It listens on port 8123."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PAGE = Path(__file__).with_name("index.html").read_bytes()
notes: list[str] = []


class Notes(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "application/json" if self.path == "/notes" else "text/html")
        self.end_headers()
        self.wfile.write(json.dumps(notes).encode() if self.path == "/notes" else PAGE)

    def do_POST(self) -> None:
        notes.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
        self.do_GET()


ThreadingHTTPServer(("127.0.0.1", 8123), Notes).serve_forever()
