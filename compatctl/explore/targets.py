"""`compatctl explore TARGET`: records a real app as `check` does, and searches each of its flows for races."""

import math
import shutil
from dataclasses import replace
from pathlib import Path

from compatctl.definitions.subject import CONTROL
from compatctl.engine.planning import Definitions, load_definitions, with_suites
from compatctl.engine.real_apps import prepare_real_apps
from compatctl.engine.session import Session
from compatctl.engine.turns import Task
from compatctl.errors import CutShort, UsageError
from compatctl.explore.race_test import write_race_test
from compatctl.explore.races import ExploredFlow, FoundRace, LateAnswer, Races
from compatctl.explore.schedules import Call
from compatctl.explore.search import Race, Search
from compatctl.plan.plan import Plan, Selection
from compatctl.plan.specs import doubt_about, spec_of
from compatctl.plan.trials import Trial, all_groups, is_for_the_crawl
from compatctl.report.wording import counted
from compatctl.store.folder import FLOWS_FOLDER, RunFolder, default_folder, require_empty, write_atomically
from compatctl.store.journal import Journal

SEEDS = 3


def real_apps_chosen(session: Session) -> tuple[Definitions, Selection] | None:
    """None unless the flags choose real apps of the matrix, and no others."""
    options = session.options
    definitions = replace(load_definitions(options.sources), subject=None)
    if not (options.apps or options.preset):
        return None
    definitions = with_suites(definitions, options.apps)
    selection = options.but(modes=None, axis=None).select(definitions.catalog, definitions.definition)
    are_real = {definitions.catalog.apps[row.app].definition.check is not None for row in selection.rows}
    if len(are_real) > 1:
        raise UsageError("Real apps and scripted ones are explored apart. Narrow --apps to one kind.")
    return (definitions, selection) if are_real == {True} else None


def explore_targets(session: Session, definitions: Definitions, selection: Selection) -> tuple[Races, Path]:
    """Also gives the folder that holds the result and the tests."""
    options = session.options
    if options.subject or options.package or options.modes or options.model or options.known or options.axis:
        raise UsageError(
            "explore looks at a real app without a library. For one, use `compatctl check TARGET --axis network`."
        )
    require_empty(options.out)
    plan = session.plan(definitions, selection.model_copy(update={"seeds": 1, "boot_rows": (), "axes": {}}))
    # Its trials keep their secrets for the tests, so none of them is stored.
    folder, out = RunFolder(session.scratch / "run"), options.out or default_folder("explore")
    with folder.claimed():
        folder.create(plan, session.prepared.subject.folder)
        try:
            prepare_real_apps(session, folder, journal := Journal(folder, plan))
        except CutShort as cause:
            raise UsageError(f"The app was not recorded: {cause}. Give a longer --time-limit.") from None
    seeds = range(selection.seed_start, selection.seed_start + (options.seeds or SEEDS))
    searches = _searches(journal.plan, seeds)
    unfinished = _run(session, [each for each in searches if not each.is_done])
    out.mkdir(parents=True, exist_ok=True)
    if (folder.path / FLOWS_FOLDER).is_dir():
        shutil.copytree(folder.path / FLOWS_FOLDER, out / FLOWS_FOLDER)
    found = Races(flows=tuple(_explored(session, each, out, unfinished) for each in searches))
    write_atomically(out / "explore.json", found.model_dump_json(indent=1) + "\n")
    return found, out


def _searches(plan: Plan, seeds: range) -> list[Search]:
    searches = []
    for group in all_groups(plan):
        doubt = doubt_about(plan, group)
        cannot_run = is_for_the_crawl(plan, group) or doubt.startswith("not measured")
        searches.append(Search(spec_of(plan, Trial(group.row, CONTROL, group.seed)), seeds, doubt, is_done=cannot_run))
    return searches


def _run(session: Session, searches: list[Search]) -> str:
    """Gives why some may be unfinished."""
    session.say(f"Making answers late in {counted(len(searches), 'flow')}.")
    session.require_builds(each.spec for each in searches)

    def told(search: Search) -> Task[None]:
        yield from search.run()
        done = f"{sum(each.is_done for each in searches)}/{len(searches)} flows"
        session.say(f"{done}; {search.spec.name.row.scenario} has {counted(len(search.races), 'race')}.")

    try:
        session.run_tasks(map(told, searches))
    except CutShort as cause:
        return str(cause)
    return "its worker kept ending; is memory short?"


def _explored(session: Session, search: Search, out: Path, unfinished: str) -> ExploredFlow:
    flow, races = search.spec.name.row.scenario, []
    for nth, race in enumerate(search.races, 1):
        test = _test(session, search, race, out / f"{flow}-race-{nth}.spec.js")
        step = f"step {race.steps}, {race.record.steps[race.steps].after}" if race.steps else "loading the page"
        races.append(
            FoundRace(
                step=race.steps,
                after="the test" if search.spec.driver == "suite" else step,
                what=race.what,
                late=tuple(_late_answer(each) for each in race.late),
                pressed_again=bool(race.schedule.pressed_again),
                test=test,
            )
        )
    return ExploredFlow(
        flow=flow,
        calls=len(search.calls),
        schedules=search.tried,
        unjudged=tuple(search.unjudged),
        doubt=search.doubt or ("" if search.is_done else unfinished),
        races=tuple(races),
    )


def _late_answer(call: Call) -> LateAnswer:
    came = "after those of later calls"
    if call.came is not None and math.floor(call.came) > call.step:
        came = f"after step {math.floor(call.came)}"
    return LateAnswer(call=f"{call.method} {call.address}", step=call.step, came=came)


def _test(session: Session, search: Search, race: Race, file: Path) -> str | None:
    site = search.spec.site
    assert site
    if site.test or site.kind == "live":
        session.say(f"No test is written for {site.name}: {'it is one' if site.test else '--reset records nothing'}.")
        return None
    try:
        write_race_test(file, session, search.spec, race)
    except UsageError as error:
        session.say(f"No test is written for {site.name}: {str(error).removeprefix('--emit-test: ')}")
        return None
    return file.name
