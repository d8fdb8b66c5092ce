"""Prints how many of each real app's functions the crawl runs, and with --bombadil how many that tool runs.

python -m tools.real_apps.coverage [APP...] [--seconds N] [--bombadil PROGRAM]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from statistics import median

import yaml
from playwright.sync_api import BrowserContext, CDPSession, Error, Page, sync_playwright
from tabulate import tabulate

from compatctl.assembly import open_session
from compatctl.browser.devtools.coverage import Functions, functions_in
from compatctl.browser.installed import find_browser
from compatctl.definitions.catalog import load_catalog
from compatctl.engine.exploring import Explorer
from compatctl.engine.recording import Recorder
from compatctl.engine.running import plan_from_options
from compatctl.plan.target import Recorded
from compatctl.records.calls import Footprint
from compatctl.sites.running import RunningApp
from compatctl.sites.signing_in import first_recording
from compatctl.trial.instruments.coverage import app_script
from tools.real_apps.confirm import HARMS, running, take

DEBUGGING_PORT = 19399
ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"
TO_LOAD_MS, TO_STOP_S = 4000, 10


@dataclass
class Reach:
    on_load: int
    ran: int
    known: int

    def __str__(self) -> str:
        return f"{self.ran:,} of {self.known:,} ({self.ran / self.known:.0%}), {self.ran - self.on_load:+,}"


def by_the_crawl(name: str, seconds: float) -> Reach:
    """Only the flows that it keeps count."""
    flags = {"preset": "real-apps", "apps": [name], "scenarios": ["crawl"], "subject": "standin", "crawl_time": seconds}
    with open_session(flags) as session:
        plan = plan_from_options(session).model_copy(update={"recorded": {name: Recorded()}})
        app, target = session.prepared.catalog.apps[name].sound(), plan.targets[name]
        with RunningApp(app, target, session.scratch / "secrets.json") as server:
            recorder = Recorder(session, plan, name, server, first_recording(app, target), stays_up=False)
            recorder.load()
            on_load = len(recorder.functions.ran)
            Explorer(recorder, 0, (), Footprint()).explore()
    return Reach(on_load, len(recorder.functions.ran), len(recorder.functions.known))


class Counter:
    """The functions that have run in any page of a plain browser."""

    def __init__(self, context: BrowserContext) -> None:
        self.functions, self.on_load, self._profilers = Functions(), 0, list[CDPSession]()
        context.on("page", self._watch)

    def _watch(self, page: Page) -> None:
        profiler = page.context.new_cdp_session(page)
        profiler.send("Profiler.enable")
        profiler.send("Profiler.startPreciseCoverage", {"callCount": False, "detailed": False})
        self._profilers.append(profiler)

    def count(self) -> Reach:
        """V8 forgets a page's functions once it is left, so this is called often."""
        for profiler in self._profilers:
            with suppress(Error):  # Its page has been closed.
                found = functions_in(profiler.send("Profiler.takePreciseCoverage")["result"], app_script)
                self.functions.known |= found.known
                self.functions.ran |= found.ran
        return Reach(self.on_load, len(self.functions.ran), len(self.functions.known))


@contextmanager
def signed_in_page(name: str) -> Iterator[tuple[Page, str, Counter]]:
    app = load_catalog().apps[name].sound()
    login = app.definition.check and app.definition.check.login
    with running(app) as address, sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            "",
            executable_path=find_browser("chromium").executable,
            args=[f"--remote-debugging-port={DEBUGGING_PORT}", ONLY_LOOPBACK],
            viewport={"width": 1280, "height": 800},
        )
        counter, page = Counter(context), context.new_page()
        page.goto(address)
        for step in yaml.safe_load((app.folder / login).read_text())["steps"] if login else ():
            counter.count()
            take(page, step, app.folder)
        page.wait_for_timeout(TO_LOAD_MS)
        counter.on_load = counter.count().ran
        yield page, address, counter


def by_bombadil(name: str, seconds: float, program: str) -> Reach:
    """With its default actions, in a tab of its own. It closes the browser as it ends."""
    with signed_in_page(name) as (_, address, counter), tempfile.TemporaryDirectory() as output:
        command = [
            *(program, "browser", "test-external", address, "--create-target", "--time-limit", f"{seconds:.0f}s"),
            *("--remote-debugger", f"http://127.0.0.1:{DEBUGGING_PORT}", "--width", "1280", "--height", "800"),
            # Its own counters would rewrite the scripts, and they steer nothing.
            *("--instrument-javascript", "", "--output-path", output),
        ]
        started, quiet = time.monotonic(), os.environ | {"RUST_LOG": "error"}
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=quiet) as bombadil:
            try:
                while bombadil.poll() is None and time.monotonic() < started + seconds + TO_STOP_S:
                    counter.count()
                    time.sleep(0.25)
            finally:
                bombadil.kill()
        if (lasted := time.monotonic() - started) < seconds:
            print(f"{name}: Bombadil stopped after {lasted:.0f} s", file=sys.stderr)
        return counter.count()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apps", nargs="*")
    parser.add_argument("--seconds", type=float, default=180)
    parser.add_argument("--bombadil", help="the program that npm's @antithesishq/bombadil has in `binaries`")
    given, rows, shares = parser.parse_args(), [], []
    for name in given.apps or sorted(each.name for each in HARMS.iterdir()):
        reach = by_the_crawl(name, given.seconds)
        shares.append(reach.ran / reach.known)
        rows.append([name, reach, *([by_bombadil(name, given.seconds, given.bombadil)] if given.bombadil else ())])
    print(tabulate(rows, ["App", "The crawl: functions run, and more than by loading", "Bombadil"], "github"))
    print(f"\nThe crawl's median share is {median(shares):.0%}.")


if __name__ == "__main__":
    main()
