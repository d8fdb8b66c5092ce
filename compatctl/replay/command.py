"""What `compatctl replay` does, step by step."""

import base64
import os
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from compatctl.browser.installed import find_browser
from compatctl.definitions.axes import Conditions
from compatctl.engine.session import Session
from compatctl.engine.stored_plan import stored_site
from compatctl.errors import Exit, UsageError
from compatctl.judge.attempts import Resolution
from compatctl.judge.differences import first_of_each
from compatctl.judge.group import GroupJudge
from compatctl.plan.spec import Comparison, TrialSpec
from compatctl.records.trial import TrialRecord
from compatctl.replay.bundle import check_destination
from compatctl.replay.emitting import emit_test
from compatctl.replay.finding import find_trial, reopen, verdict_of
from compatctl.replay.flows.emitting import emit_flow_test, require_a_recording
from compatctl.replay.latencies import recorded_delays
from compatctl.report.strips import first_step, picture_after
from compatctl.report.timeline import timeline, until_they_part
from compatctl.store.folder import RunFolder, write_atomically

ROWS_SHOWN, ROWS_KEPT = 25, 5000
TEXT_FILE = "replay.txt"


def replay(
    session: Session, run: Path, trial: str, test: Path | None, asserted: Sequence[str], *, headed: bool
) -> tuple[Exit, str]:
    """Repeats the pair as it was run, to judge it, and then on the real clock, to trace it and to show it."""
    folder = RunFolder(run)
    summary = partial(session.reports.load, run)
    comparisons, recorded = find_trial(folder, plan := folder.read_plan(), trial, summary)
    out = session.options.out or folder.path / "replays" / re.sub(r"[^\w.+=-]", "-", trial)
    _check(out, test, asserted, headed=headed)
    if test:
        _require_testable(comparisons[-1].candidate)
    find_browser(comparisons[-1].candidate.browser, headed=headed)
    if (reopened := reopen(session, folder, plan)).scenarios != plan.scenarios:
        comparisons, recorded = find_trial(folder, reopened.model_copy(update={"rules": plan.rules}), trial, summary)
    trial, app = comparisons[-1].candidate.name.id, comparisons[-1].candidate.name.row.app
    if app in plan.targets:
        site = stored_site(session.prepared, folder, app, session.options.reset)
        session.prepared = replace(session.prepared, sites={app: site})
    comparisons = [_as_recorded(each, recorded) if each.candidate.name.id == trial else each for each in comparisons]

    judges: list[GroupJudge] = []

    def came_back(judge: GroupJudge) -> bool:
        """The record counts as a first sighting. The judge is kept, since it has every control of the repeat."""
        judges[:] = [judge]
        return (
            bool(recorded.names) and recorded.names == verdict_of(comparisons, map(judge.resolution, comparisons)).names
        )

    repeated = verdict_of(comparisons, session.compare(*comparisons, enough=came_back))
    code, conclusion = _conclusion(recorded, repeated)
    found = first_of_each(repeated.differences or repeated.known)
    ending = "\n".join(["", *_differences(recorded, repeated), conclusion, plan.subject_info.caveat]).rstrip()
    own = next(each for each in comparisons if each.candidate.name.id == trial)
    brief, whole = (
        until_they_part(timeline(repeated.control, repeated.subject, found, lead, by_step=app in plan.targets))
        for lead in (ROWS_SHOWN, ROWS_KEPT)
    )
    write_atomically(out / TEXT_FILE, f"{trial}\n\n{whole}\n{ending}\n")
    step = first_step(found, repeated.subject) if repeated.subject and repeated.subject.steps else 0
    for side, spec, record in (
        ("control", own.baselines[0], repeated.control),
        ("subject", own.candidate, repeated.subject),
    ):
        _keep_pictures(out, side, record, step)
        has_secrets = spec.is_private and (record is None or bool(record.originals))
        _keep_trace(session, out / f"{side}-trace.zip", spec, headed=headed, has_secrets=has_secrets)
    text = f"{brief}\n{ending}\n\nIn {out}: {', '.join(sorted(path.name for path in out.iterdir()))}"
    if test and not found:
        session.say(f"{test} was not written: without a difference there is nothing for a test to catch.")
    elif test and own.candidate.site:
        controls = judges[0].records_of(judges[0].as_run(own).baselines)
        text += "\n" + emit_flow_test(test, session, own, repeated, controls, asserted)
    elif test:
        text += "\n" + emit_test(test, session, own, repeated, asserted)
    return code, text


def _as_recorded(comparison: Comparison, recorded: Resolution) -> Comparison:
    def timed(spec: TrialSpec, record: TrialRecord | None) -> TrialSpec:
        backend = spec.backend.but(delays=recorded_delays(record))
        return spec.but(backend=backend, instruments={"answers": {}}, keeps_originals=True)

    # Every control gets the first one's: on the real clock their records differ by a few ms.
    baselines = tuple(timed(spec, recorded.control) for spec in comparison.baselines)
    return replace(comparison, baselines=baselines, candidate=timed(comparison.candidate, recorded.subject))


def _keep_pictures(out: Path, side: str, record: TrialRecord | None, step: int) -> None:
    """The page at the end, and of a real app the page after the first step that differs."""
    for suffix, picture in (("png", record.screenshot if record else None), ("jpg", picture_after(record, step))):
        (out / f"{side}.{suffix}").unlink(missing_ok=True)
        if picture:
            (out / f"{side}.{suffix}").write_bytes(base64.b64decode(picture))


def _keep_trace(session: Session, trace: Path, spec: TrialSpec, *, headed: bool, has_secrets: bool) -> None:
    trace.unlink(missing_ok=True)
    if spec.driver != "suite" and (headed or not has_secrets):
        plain = spec.conditions.model_copy(update={"hidden": False, "cpu_slowdown": 1})
        tracing = {"trace": {"file": "" if has_secrets else str(trace.resolve())}}
        traced = session.run(
            spec.but(clock="real", driver="playwright", headed=headed, conditions=plain, instruments=tracing)
        )
        if not (trace.exists() or has_secrets):
            session.say(f"There is no {trace.name}: {traced.detail or 'the browser cannot be traced'}.")
    if has_secrets:
        session.say(f"There is no {trace.name}: a trace would hold the trial's secrets.")


def _check(out: Path, test: Path | None, asserted: Sequence[str], *, headed: bool) -> None:
    if out.exists() and not (out.is_dir() and ((out / TEXT_FILE).exists() or not any(out.iterdir()))):
        raise UsageError(f"{out} is in use and holds no earlier replay. Name a new folder with --out.")
    if headed and sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ):
        raise UsageError("--headed needs a display, and DISPLAY is not set. Leave the flag out and open the trace.")
    if test:
        check_destination(test)
    elif asserted:
        raise UsageError("--difference chooses what the emitted test asserts. Add --emit-test FILE.")


def _require_testable(spec: TrialSpec) -> None:
    if spec.conditions != Conditions() or spec.browser != "chromium" or spec.visit == "second" or spec.neighbour:
        raise UsageError(
            "--emit-test: a test is one visit in Chromium under no special conditions. Choose such a trial."
        )
    if spec.app.is_dev_server:
        raise UsageError("--emit-test: a test holds built files, and no dev server. Repeat this with `compatctl run`.")
    if spec.site:
        require_a_recording(spec.site)


def _differences(recorded: Resolution, repeated: Resolution) -> Iterator[str]:
    labelled = [
        (each, "again" if each.name in recorded.names else "new") for each in first_of_each(repeated.differences)
    ]
    for found, label in (*labelled, *((each, "known") for each in first_of_each(repeated.known))):
        yield f"{found.name} ({label})\n  control: {found.control}\n  subject: {found.subject}"
    yield from (f"{name} (recorded, not seen now)" for name in sorted(recorded.names - repeated.names))


def _conclusion(recorded: Resolution, repeated: Resolution) -> tuple[Exit, str]:
    # A difference that the controls also show among themselves is not the subject's, however often it is seen.
    if recorded.names & repeated.names and ("fail" in (recorded.verdict, repeated.verdict)):
        return Exit.FAILED, "The difference came back."
    if repeated.verdict == "fail":
        return Exit.FAILED, "The repeat fails with a difference that the run did not record."
    if repeated.verdict == "inconclusive":
        return Exit.INCONCLUSIVE, f"The repeat is inconclusive: {repeated.reason}."
    if recorded.names:
        return Exit.PASSED, "The difference did not come back."
    return Exit.PASSED, "The repeat passes, and the run recorded no difference that counts against the subject."
