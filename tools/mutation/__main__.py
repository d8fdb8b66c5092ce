"""How many small faults, planted in members drawn from the whole platform, do the generated calls catch?

python -m tools.mutation --seed 7 [--mutants 300] [--faithful 100]
"""

import argparse
import json
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

from playwright.sync_api import Browser, Error, Page, sync_playwright

from compatctl.assembly import open_session
from compatctl.browser.installed import find_browser
from compatctl.engine.attempting import attempts
from compatctl.engine.running import plan_from_options
from compatctl.engine.turns import Task
from compatctl.judge.attempts import Resolution
from compatctl.judge.group import GroupJudge
from compatctl.plan.spec import Comparison
from compatctl.plan.specs import comparisons_of
from compatctl.plan.trials import all_groups

FAULTS = ("dropped-argument", "swallowed-error", "changed-result", "late", "twice")
LEAST_CAUGHT = 0.85
FAITHFUL_IN_A_PAGE = 10
_HERE = Path(__file__).parent

Mutant = dict[str, Any]


def drawn(seed: int, faults: list[str]) -> Iterator[Mutant]:
    """For each fault in turn, the first member drawn for which there is a witness."""
    random = Random(seed)
    taken: set[tuple[str, str, str]] = set()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser("chromium").executable)
        page = _witness_page(browser)
        for fault in faults:
            mutant = None
            while not mutant or (name := (mutant["holder"], mutant["name"], fault)) in taken:
                try:
                    mutant = page.evaluate("([seed, fault]) => draw(seed, fault)", [random.getrandbits(32), fault])
                except Error:  # A blind call has ended the page.
                    page.close()
                    page = _witness_page(browser)
            taken.add(name)
            yield mutant


def _witness_page(browser: Browser) -> Page:
    page = browser.new_page()
    page.route("**/*", lambda route: route.fulfill(content_type="text/html", body="<!doctype html><body>"))
    page.goto("http://witness.localhost/")
    for script in ("mutate.js", "witness.js"):
        page.add_script_tag(path=_HERE / script)
    return page


def judged(pages: list[list[Mutant]], seed: int) -> list[Resolution]:
    """Each page's mutants are one mode of one subject, with a footprint and controls of its own."""

    def task(comparison: Comparison) -> Task[Resolution]:
        judge = GroupJudge([comparison])
        yield from attempts(judge, "")
        print(".", end="", file=sys.stderr, flush=True)
        return judge.resolution(comparison)

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        entry = (_HERE / "mutate.js").read_text() + "COMPAT_CONFIG.mutants.forEach((each) => mutate(each));\n"
        modes = {f"m{nth}": {"config": {"mutants": mutants}} for nth, mutants in enumerate(pages)}
        (folder / "init.js").write_text(entry)
        (folder / "subject.yaml").write_text(json.dumps({"name": "mutants", "entry": "init.js", "modes": modes}))
        flags = {"subject": folder, "apps": "plain-html", "scenarios": "generated", "seeds": 1, "seed_start": seed}
        with open_session(flags | {"workers": 2}) as session:
            plan = plan_from_options(session)
            comparisons = comparisons_of(plan, next(each for each in all_groups(plan) if each.kind == "matrix"))
            session.build(spec.build for spec in comparisons[0].specs)
            return session.run_tasks(map(task, comparisons))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--mutants", type=int, default=300)
    parser.add_argument("--faithful", type=int, default=100)
    options = parser.parse_args()
    faults = [FAULTS[nth % len(FAULTS)] for nth in range(options.mutants)] + ["faithful"] * options.faithful
    every = list(drawn(options.seed, faults))
    mutants, faithful = every[: options.mutants], every[options.mutants :]
    shared = [faithful[at : at + FAITHFUL_IN_A_PAGE] for at in range(0, len(faithful), FAITHFUL_IN_A_PAGE)]
    results = judged([*([each] for each in mutants), *shared], options.seed)
    caught: Counter[str] = Counter()
    print()
    for mutant, result in zip(mutants, results, strict=False):
        caught[mutant["fault"]] += result.verdict == "fail"
        if result.verdict != "fail":
            print(f"{result.verdict}: {mutant['fault']} in {mutant['holder']}.{mutant['name']}: {mutant['witness']}")
    doubted = [result for result in results[len(mutants) :] if result.verdict != "pass"]
    for result in doubted:
        print(f"{result.verdict}, though faithful: {', '.join(sorted(result.names)) or result.reason}")
    accused = {found.locator for result in doubted if result.verdict == "fail" for found in result.differences}
    print(
        f"Caught {caught.total()} of {len(mutants)} mutants:", ", ".join(f"{n} {fault}" for fault, n in caught.items())
    )
    print(f"Accused {len(accused)} of {len(faithful)} faithful wrappers.")
    return 0 if caught.total() >= LEAST_CAUGHT * len(mutants) and not accused else 1


if __name__ == "__main__":
    sys.exit(main())
