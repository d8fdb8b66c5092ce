"""Writes a race as a Playwright test that needs no compatctl, and passes once the app is mended."""

import json
import math
import re
from collections.abc import Iterator
from pathlib import Path

from compatctl.backend.files import base_path_of
from compatctl.builders.files import copy_files, write_json
from compatctl.engine.session import Session
from compatctl.explore.schedules import calls_of
from compatctl.explore.search import Race
from compatctl.judge.endings import Clean
from compatctl.judge.facets.signatures import calls_of as requests_of
from compatctl.masking.record import unmasked_record
from compatctl.masking.scenario import declared_secrets
from compatctl.plan.spec import TrialSpec
from compatctl.records.trial import TrialRecord
from compatctl.replay import bundle
from compatctl.replay.flows.elements import elements_after
from compatctl.replay.flows.emitting import helpers_in, write_app
from compatctl.replay.flows.har import answers_of, secrets_among
from compatctl.replay.flows.hiding import Hider
from compatctl.replay.flows.steps import StepWriter
from compatctl.store.folder import read_secrets

MOST_TEXTS = 12


def write_race_test(file: Path, session: Session, spec: TrialSpec, race: Race) -> None:
    site, beside = spec.site, bundle.check_destination(file)
    assert site
    files = session.job.materials.sites[spec.name.row.app]
    recording, folder = read_secrets(files.recording).recording, files.folders.get(site.side.origin)
    assert recording
    answers = answers_of(recording, site.name, race.steps + 1, folder)
    seen = {secret for record in (*race.clean, race.record) for secret in record.originals.values()}
    hider = Hider(seen | declared_secrets(site.scenario) | secrets_among(recording, answers))
    record, *clean = map(unmasked_record, (race.record, *race.clean))
    base = base_path_of(folder) if folder else ""
    first_page = site.side.origin + ("" if f"{spec.url}/".startswith(f"{base}/") else base) + spec.url
    lines = [
        *_steps(spec, race, record, clean[0], first_page, hider),
        "",
        *_expectations(Clean(site.scenario, clean, is_real_app=True), clean[0], record, hider),
    ]
    title = hider.literal(site.scenario.title or site.name)
    with bundle.drafted(beside) as draft:
        copy_files({"race.cjs": bundle.STANDALONE / "race.cjs"}, draft)
        settings = write_app(draft, spec, recording, answers, folder, hider, others=[])
        write_json(draft / "recording.json", settings | {"cdn": [], "masks": site.target.masks})
    values = {"title": title, "lines": lines, "helpers": helpers_in([title, *lines])}
    values["files"] = json.dumps(f"./{beside.name}/race.cjs")
    bundle.write_test(file, session.prepared.plan, "race-test.js.j2", values, "")


def _steps(
    spec: TrialSpec, race: Race, record: TrialRecord, clean: TrialRecord, first_page: str, hider: Hider
) -> Iterator[str]:
    assert spec.site
    calls, turns = calls_of(record), {each.turn for each in race.schedule.late}
    names = [f"{each.method} {_without_made_up(each.address)}" for each in calls]
    late = {at: each for at, each in enumerate(calls) if each.turn in turns and each.came is not None}
    handles = {at: f"late{nth if len(late) > 1 else ''}" for nth, at in enumerate(late, 1)}

    def coming(after: float, until: float) -> list[str]:
        own = [handles[at] for at, each in reversed(late.items()) if after < (each.came or 0) <= until]
        return [f"await app.answer({', '.join(own)});"] if own else []

    for at, each in late.items():
        call = hider.literal(f"{each.method} {each.address}")
        yield f"const {handles[at]} = app.holdBack({call}, {{ nth: {names[: at + 1].count(names[at])} }});"
    yield from (f"await page.goto({hider.literal(first_page)});", *coming(-1, 0), "await app.settled();")
    for number, step in enumerate(spec.steps[: race.steps], 1):
        seen = [*elements_after(clean, number), *elements_after(clean, number - 1)]
        yield from ("", *coming(number - 1, number - 0.5), *StepWriter(hider, spec.site.side.origin, seen).lines(step))
        if number in race.schedule.pressed_again:
            yield f"await app.pressAgain({json.dumps(step.press) if step.press else ''});"
        yield from (*coming(number - 0.5, number if number < race.steps else math.inf), "await app.settled();")


def _without_made_up(address: str) -> str:
    """As race.cjs names a call."""
    return re.sub(r"[\w-]{6,}", lambda word: "#" if re.search(r"\d", word[0]) else word[0], address, flags=re.ASCII)


def _expectations(judge: Clean, clean: TrialRecord, record: TrialRecord, hider: Hider) -> Iterator[str]:
    js = hider.literal
    if call := judge.doubled(record):
        count = sum((each.method, each.path) == (call.method, call.path) for each in requests_of(clean))
        yield f"expect(app.sent({js(f'{call.method} {call.path}')})).toHaveLength({count});"
    elif departure := judge.departure(record):
        texts = list(dict.fromkeys((*departure.found, *departure.clean)))[:MOST_TEXTS]
        # The test cannot tell the places that vary by themselves, so it counts each text on the whole page.
        shown = [each for each in judge.all_shown(clean) if each in texts]
        yield f"await expect.poll(() => app.showing({js([*texts])})).toEqual({js([*shown])});"
    elif both := judge.miswritten(record):
        sent = f"app.sent({js(f'{both[0].method} {both[0].path}')}, {js('body')})"
        yield f"expect({sent}).toContainEqual({js(both[0].body)});"
