"""Lists the tests of a Playwright suite."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from compatctl.browser.suite.project import Suite
from compatctl.builders.processes import Processes
from compatctl.errors import UsageError
from compatctl.plan.target import SuiteTest

LIST_TIMEOUT_S = 120


def list_tests(folder: Path, origin: str, scratch: Path) -> list[SuiteTest]:
    """Those of its Chromium projects, but for the skipped ones."""
    if not folder.exists():
        raise UsageError(f"--playwright: there is no {folder}. Name the folder of the suite's tests.")
    suite, listing = Suite.find(folder), scratch / "tests.json"
    command = suite.command(scratch, {"origin": origin}, "--list", "--reporter=json")
    environment = suite.environment | {"PLAYWRIGHT_JSON_OUTPUT_NAME": str(listing)}
    finished = Processes().run(command, suite.root, environment, LIST_TIMEOUT_S)
    report: Any = json.loads(listing.read_bytes()) if listing.exists() else {"errors": [{"message": finished.log}]}
    if report["errors"]:
        told = re.sub(r"\x1b\[[0-9;]*m", "", report["errors"][0].get("message", ""))
        raise UsageError(f"--playwright {folder}: its tests cannot be listed. Make `npx playwright test` work.\n{told}")
    root = Path(report["config"]["rootDir"])
    tests = [
        SuiteTest(
            id=spec["id"], place=f"{spec['file']}:{spec['line']}", project=test["projectName"], title=spec["title"]
        )
        for spec in _specs(report)
        for test in spec["tests"]
        if test["expectedStatus"] != "skipped" and (root / spec["file"]).resolve().is_relative_to(suite.tests)
    ]
    if not tests:
        raise UsageError(f"--playwright: {folder} has no test that runs in Chromium. Name the folder of the tests.")
    return tests


def _specs(level: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield from level.get("specs", ())
    for inner in level.get("suites", ()):
        yield from _specs(inner)
