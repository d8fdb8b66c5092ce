"""Shows with plain Playwright that each real app's flow works, and that each of its harms breaks it.

python -m tools.real_apps.confirm [APP...] [--shots DIR]
"""

import argparse
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any
from urllib.parse import urljoin, urlsplit

import yaml
from playwright.sync_api import Error, Locator, Page, sync_playwright

from compatctl.browser.installed import find_browser
from compatctl.definitions.catalog import AppSource, load_catalog
from compatctl.sites.running import RunningApp
from compatctl.sites.target import Naming, planned_app

ROOT = Path(__file__).parents[2]
HARMS = ROOT / "tests/real_apps/harms"
ELEMENT_TIMEOUT_MS = 8000
Step = dict[str, Any]


@contextmanager
def running(app: AppSource) -> Iterator[str]:
    """Installed and started as compatctl does it, but with nothing between the browser and the app."""
    planned = planned_app(app, Naming("", {}))
    assert planned.target
    with RunningApp(app, planned.target, Path()) as server:
        server.start()
        if not server.files.folders:
            yield planned.target.own.origin + planned.definition.url
            return
        handler = partial(_QuietHandler, directory=next(iter(server.files.folders.values())))
        with ThreadingHTTPServer(("127.0.0.1", 0), handler) as files:
            Thread(target=files.serve_forever, daemon=True).start()
            try:
                yield f"http://localhost:{files.server_port}{planned.definition.url}"
            finally:
                files.shutdown()


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None: ...


def locate(page: Page, where: str | Step, *, among_visible: bool = True) -> Locator:
    where = {"css": where} if isinstance(where, str) else where
    deadline = time.monotonic() + ELEMENT_TIMEOUT_MS / 1000
    while time.monotonic() < deadline:
        for frame in page.frames:
            if "css" in where:
                found = frame.locator(where["css"])
            elif "role" in where:
                found = frame.get_by_role(where["role"], name=where.get("name"), exact=True)
            elif "label" in where:
                label = where["label"]
                found = frame.get_by_label(label, exact=True).or_(frame.get_by_placeholder(label, exact=True))
            else:
                found = frame.get_by_text(where["text"], exact=True)
            found = (found.filter(visible=True) if among_visible else found).nth(where.get("nth", 1) - 1)
            with suppress(Error):  # The frame may be between two documents.
                if found.count():
                    return found
        page.wait_for_timeout(100)
    raise Error(f"{where} matches nothing")


def point(page: Page, where: str | Step) -> tuple[float, float]:
    element = locate(page, where)
    element.scroll_into_view_if_needed()
    box = element.bounding_box()
    assert box
    across, down = where.get("at", (0.5, 0.5)) if isinstance(where, dict) else (0.5, 0.5)
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def take(page: Page, step: Step, folder: Path) -> None:
    if "click" in step:
        page.mouse.click(*point(page, step["click"]))
    elif "right_click" in step:
        page.mouse.click(*point(page, step["right_click"]), button="right")
    elif "double_click" in step:
        page.mouse.dblclick(*point(page, step["double_click"]))
    elif "hover" in step:
        page.mouse.move(*point(page, step["hover"]))
    elif "wheel" in step:
        page.mouse.move(*point(page, step["over"]))
        page.mouse.wheel(0, step["wheel"])
    elif "drag" in step:
        start, end = point(page, step["drag"]), point(page, step["to"])
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(*end, steps=6)
        page.mouse.up()
    elif "type" in step:
        if "into" in step:
            page.mouse.click(*point(page, step["into"]))
        page.keyboard.type(step["type"], delay=10)
    elif "select" in step:
        locate(page, step["into"]).select_option(step["select"])
    elif "upload" in step:
        locate(page, step["into"], among_visible=False).set_input_files(folder / step["upload"])
    elif "press" in step:
        for _ in range(step.get("times", 1)):
            page.keyboard.press(step["press"])
    elif "goto" in step:
        page.goto(urljoin(page.url, step["goto"]))
    elif "reload" in step:
        page.reload()
    elif "back" in step:
        page.go_back()
    else:
        locate(page, step["wait_for"])
    page.wait_for_timeout(500)


def failure_of(name: str, harm: Path | None, shots: Path | None) -> str | None:
    """The first step of the app's flows that cannot be taken, on fresh data."""
    app = load_catalog().apps[name].sound()
    check = app.definition.check
    assert check
    files = [app.folder / each for each in (check.login, *check.flow) if each]
    with running(app) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser("chromium").executable)
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.set_default_timeout(ELEMENT_TIMEOUT_MS)
        page.route(lambda url: urlsplit(url).hostname not in ("localhost", "127.0.0.1"), lambda route: route.abort())
        if harm:
            page.add_init_script(f"if (window === top) {{\n{harm.read_text()}\n}}")
        try:
            for file in files:
                flow = yaml.safe_load(file.read_text())
                if "url" in flow or file == files[0]:
                    page.goto(urljoin(address, flow.get("url", "")), timeout=60_000)
                for number, step in enumerate(flow["steps"], 1):
                    try:
                        take(page, step, file.parent)
                    except Error as error:
                        return f"{file.name}, step {number}: {error.message.splitlines()[0]}"
        finally:
            if shots:
                page.screenshot(path=shots / f"{name}-{harm.stem if harm else 'plain'}.png")
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apps", nargs="*")
    parser.add_argument("--shots", type=Path, help="a folder for a picture of each ending")
    given, is_right = parser.parse_args(), True
    for name in given.apps or sorted(each.name for each in HARMS.iterdir()):
        for harm in (None, *sorted((HARMS / name).glob("*.js"))):
            failure = failure_of(name, harm, given.shots)
            is_right &= bool(failure) == bool(harm)
            print(f"{name}, {harm.stem if harm else 'as it is'}: {failure or 'the flow works'}", flush=True)
    sys.exit(not is_right)


if __name__ == "__main__":
    main()
