"""The races that were found in real apps, as they are stored and told. Pure."""

from collections.abc import Iterator

from tabulate import tabulate

from compatctl.errors import Exit
from compatctl.records.base import Stored, StoredFile
from compatctl.report.escaping import visible
from compatctl.report.wording import counted, sentence
from compatctl.values import clip


class LateAnswer(Stored):
    call: str
    step: int
    """The one that sent the call. Loading the page is step 0."""
    came: str


class FoundRace(Stored):
    step: int
    after: str
    """The step after which it shows, by its number and in words."""
    what: str
    late: tuple[LateAnswer, ...]
    """The fewest that show it."""
    pressed_again: bool = False
    test: str | None = None
    """Its Playwright test, beside this file."""


class ExploredFlow(Stored):
    flow: str
    calls: int
    """Those whose answers could be made late."""
    schedules: int
    unjudged: tuple[str, ...] = ()
    """For each schedule that shows nothing, why."""
    doubt: str = ""
    """Why finding no race says nothing."""
    races: tuple[FoundRace, ...] = ()


class Races(StoredFile):
    flows: tuple[ExploredFlow, ...]

    @property
    def exit(self) -> Exit:
        if any(each.races for each in self.flows):
            return Exit.FAILED
        has_gaps = any(each.doubt or each.unjudged for each in self.flows)
        return Exit.INCONCLUSIVE if has_gaps or not any(each.schedules for each in self.flows) else Exit.PASSED


def describe(found: Races) -> str:
    rows = [(each.flow, each.calls, each.schedules, len(each.races)) for each in found.flows]
    lines = [visible(line) for each in found.flows for line in _told(each)]
    races, schedules = sum(row[3] for row in rows), sum(row[2] for row in rows)
    answer = f"{counted(races, 'race') if races else 'No race'} in {counted(schedules, 'schedule')}."
    if not schedules:
        answer = "No answer was made late, so nothing is known of races. Give a --flow in which the app makes calls."
    return "\n".join([tabulate(rows, ("flow", "calls", "schedules", "races")), *lines, "", answer])


def contents(found: Races) -> str:
    has_tests = any(race.test for each in found.flows for race in each.races)
    return "explore.json" + (
        ", and the tests. To run them there: npm install && npx playwright test" if has_tests else ""
    )


def _told(flow: ExploredFlow) -> Iterator[str]:
    for race in flow.races:
        yield from ("", f"{flow.flow}, after {race.after}: {race.what}.")
        yield from (f"  The answer to {clip(each.call)} (step {each.step}) came {each.came}." for each in race.late)
        if race.pressed_again:
            yield "  The user pressed again meanwhile. If each press is meant to count, this is no fault."
        if race.test:
            yield f"  Test: {race.test}"
    if flow.doubt:
        yield from ("", f"{flow.flow} is inconclusive: {sentence(flow.doubt)}")
    if flow.unjudged:
        share = f"{len(flow.unjudged)} of {counted(flow.schedules, 'schedule')}"
        yield from ("", f"{flow.flow}: nothing can be said of {share}. In the first, {sentence(flow.unjudged[0])}")
