"""Real bundlers and a real dev server. The whole preset is too slow for a test."""

import json
import sys

import pytest

from compatctl.builders.cache import cache_root
from tests.support import run, write_files, write_subject

INSTALLS = "--preset", "installs"
STREAMING_SERVER = """
import os, threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

class Page(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path.endswith(".js"):
            return super().do_GET()
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        Page.asked = threading.Event()
        open("written-by-the-server", "w").close()
        self.wfile.write(open("index.html", "rb").read())
        Page.asked.wait()
        self.wfile.write(b"<p>The rest</p></main>")

    def do_POST(self):
        self.send_response(204)
        self.end_headers()
        Page.asked.set()

ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Page).serve_forever()
"""
STREAMED_START = """<!doctype html><link rel="icon" href="data:,"><main>
<script>document.querySelector("main").dataset.ms = Math.random(); fetch("/open", {method: "POST"})</script>"""


@pytest.fixture(scope="module")
def bundled(tmp_path_factory):
    """A package that imports a module of Node's, and whose types leave out a file's extension."""
    folder = tmp_path_factory.mktemp("bundled")
    manifest = {
        "name": "mine",
        "version": "1.0.0",
        "type": "module",
        "exports": {".": {"types": "./index.d.ts", "default": "./index.js"}},
    }
    package = {
        "package.json": json.dumps(manifest),
        "index.js": 'import { join } from "path"; export const start = () => globalThis.never && join("a");',
        "index.d.ts": 'export * from "./start";',
        "start.d.ts": "export function start(): void;",
    }
    write_files(folder / "subject/package", package)
    subject = write_subject(folder / "subject", 'import {start} from "mine"; start();', packages={"mine": "./package"})
    return run(folder / "run", *INSTALLS, "--subject", subject, "--apps", "bundler-esbuild,bundler-vite-5")


def test_each_failed_build_is_named_for_its_route_and_shows_its_error(bundled):
    assert bundled.code == 1, bundled.output
    assert [cell["differences"] for cell in bundled.cells.values()] == [
        ["error:build.bundler-esbuild"],
        ["error:build.bundler-vite-5"],
    ]
    titles = {cause["title"] for cause in bundled.summary["causes"]}
    assert {"The app bundler-esbuild no longer builds", "The app bundler-vite-5 no longer builds"} <= titles
    table = (bundled.folder / "RESULTS.md").read_text().partition("## Install routes")[2]
    assert "Could not resolve" in next(line for line in table.splitlines() if line.startswith("| esbuild"))


def test_types_are_resolved_under_both_settings(bundled):
    verdicts = {check["check"]: check["verdict"] for check in bundled.summary["boot"]}
    assert verdicts == {"types-bundler": "pass", "types-nodenext": "fail"}
    problems = {check["name"]: check.get("problems") for check in bundled.summary["package_checks"]}
    assert "imports ./start" in problems["types-nodenext"][0]
    assert "mine: InternalResolutionError at index.d.ts" in problems["attw"]


@pytest.mark.slow
def test_a_subject_that_starts_again_after_a_hot_edit_fails(tmp_path):
    entry = """
        const wrap = (native = fetch) => (window.fetch = (...given) => native(...given));
        wrap();
        if (COMPAT_CONFIG.again) {
          new MutationObserver(() => wrap()).observe(document, {subtree: true, attributeFilter: ["data-hot-edit"]});
        }"""
    modes = {"once": {}, "again": {"config": {"again": True}}}
    subject = write_subject(tmp_path / "subject", entry, config={"again": False}, modes=modes)
    ran = run(tmp_path / "run", *INSTALLS, "--subject", subject, "--apps", "react-vite-dev")
    assert {cell["mode"]: cell["differences"] for cell in ran.cells.values()} == {
        "once": [],
        "again": ["check:hot-edit.patched_again"],
    }, ran.output
    assert ran.cells["react-vite-dev/state/h/once"]["verdict"] == "pass"


def test_a_dev_servers_page_stays_streamed_and_its_files_stay_out_of_the_cache(tmp_path):
    app = {
        "install_route": "dev-server",
        "start": f"{sys.executable} server.py",
        "entry": "index.html",
        "root": "main",
        "ready": "main",
        "varying_attributes": ["data-ms"],
    }
    files = {
        "matrix.yaml": "apps: [page]\nseeds: 1\n",
        "apps/page/app.yaml": json.dumps(app),
        "apps/page/index.html": STREAMED_START,
        "apps/page/server.py": STREAMING_SERVER,
        "scenarios/only.yaml": json.dumps({"apps": ["page"], "steps": [{"wait_for": "p"}], "screen": {"rest": "p"}}),
    }
    subject = write_subject(tmp_path / "idle", "")
    ran = run(tmp_path / "run", "--matrix", write_files(tmp_path, files) / "matrix.yaml", "--subject", subject)
    assert ran.code == 0, ran.output
    assert [trial["screen"] for trial in ran.trials] == [{"rest": ["The rest"]}] * 3
    assert not list(cache_root().glob("entries/*/content/*/written-by-the-server"))
