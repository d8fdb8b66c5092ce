"""Lists the tests of a Playwright suite, and runs its global setup once."""

import json
import re
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from compatctl.browser.suite.project import LISTING_REPORTER, Suite
from compatctl.builders.builder import Finished
from compatctl.builders.processes import Processes
from compatctl.errors import UsageError
from compatctl.plan.target import SuiteTest

LIST_TIMEOUT_S = 120
LONGEST_SET_UP_S = 24 * 3600
_SET_UP = "compatctl: the global setup has run"


def list_tests(folder: Path, grep: str | None) -> list[SuiteTest]:
    """Those of its Chromium projects, but for the skipped ones. Setup comes first and teardown last."""
    if not folder.exists():
        raise UsageError(f"--playwright: there is no {folder}. Name the folder of the suite's tests.")
    suite, every = Suite.find(folder), _listed(folder)
    matching = {each["id"] for each in _listed(folder, "--grep", grep, "--pass-with-no-tests")} if grep else None
    chosen = [
        each
        for each in every
        if Path(each["file"]).resolve().is_relative_to(suite.tests) and (matching is None or each["id"] in matching)
    ]
    chosen = [each for each in chosen if not each["tearsDown"]]
    if not chosen:
        which = f"whose title matches {grep!r}" if grep else "that runs in Chromium"
        raise UsageError(f"--playwright: {folder} has no test {which}. Name the folder of the tests, or widen --grep.")
    used = {project for each in chosen for project in (each["project"], *each["needs"])}
    chosen += [each for each in every if used & set(each["tearsDown"])]
    return _as_flows(sorted(chosen, key=lambda each: (bool(each["tearsDown"]), len(each["needs"]))), every)


def _as_flows(chosen: list[Any], every: list[Any]) -> list[SuiteTest]:
    """The tests of a serial group share a page, and so are one flow."""
    flows = {}
    for test in chosen:
        first, *rest = [each for each in every if each["group"] == test["group"]]
        needed = [each for project in test["needs"] for each in every if each["project"] == project]
        flows[first["id"]] = SuiteTest(
            **{key: first[key] for key in ("id", "place", "project")},
            title=first["groupTitle"] if rest else first["title"],
            pattern="|".join(each["pattern"] for each in (first, *rest)),
            group=tuple(each["place"] for each in rest),
            needs=tuple(each.model_copy(update={"needs": ()}) for each in _as_flows(needed, every)),
        )
    return list(flows.values())


def _listed(folder: Path, *arguments: str) -> list[Any]:
    suite = Suite.find(folder)
    with tempfile.TemporaryDirectory() as scratch:
        listing, settings = Path(scratch, "tests.json"), {"origin": "http://localhost", "lists": True}
        command = suite.command(Path(scratch), settings, "--list", f"--reporter={LISTING_REPORTER}", *arguments)
        environment = suite.environment | {"COMPATCTL_LISTING": str(listing)}
        finished = Processes().run(command, suite.root, environment, LIST_TIMEOUT_S)
        report: Any = json.loads(listing.read_bytes()) if listing.exists() else {"errors": [finished.log]}
    if report["errors"]:
        told = re.sub(r"\x1b\[[0-9;]*m", "", report["errors"][0])
        raise UsageError(f"--playwright {folder}: its tests cannot be listed. Make `npx playwright test` work.\n{told}")
    return list(report["tests"])


@contextmanager
def set_up(folder: Path, origin: str) -> Iterator[dict[str, str]]:
    """Gives the variables that the global setup has set. Its teardown runs when the block ends."""
    suite, is_ready, ended = Suite.find(folder), threading.Event(), list[Finished]()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        command = suite.command(scratch, {"origin": origin, "holds": _SET_UP}, "--grep", "$^", "--pass-with-no-tests")

        def hold() -> None:
            def watch(line: str) -> None:
                if _SET_UP in line:
                    is_ready.set()

            ended.append(Processes().run(command, suite.root, suite.environment, LONGEST_SET_UP_S, watch))
            is_ready.set()

        (holder := threading.Thread(target=hold, daemon=True)).start()
        try:
            is_ready.wait()
            if ended:
                raise UsageError(f"--playwright {folder}: its global setup fails. Make it work.\n{ended[0].log}")
            yield json.loads((scratch / "environment.json").read_bytes())
        finally:
            (scratch / "release").touch()
            holder.join(LIST_TIMEOUT_S)
