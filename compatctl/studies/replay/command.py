"""What `compatctl replay` does, step by step."""

import base64
import os
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from compatctl.builders.builder import Builder
from compatctl.errors import Exit, UsageError
from compatctl.matrix.trials import setup_of
from compatctl.run.building import build_materials
from compatctl.run.folder import RunFolder
from compatctl.run.planning import Sources
from compatctl.studies.replay.emitting import check_destination, emit_test
from compatctl.studies.replay.event_loop import run_stoppably
from compatctl.studies.replay.finding import Judged, find_trial, reopen
from compatctl.studies.replay.repeating import repeat, trace
from compatctl.studies.replay.timelines import moments, side_by_side
from compatctl.trial.browsers import find_browser

ROWS_SHOWN = 25
TEXT_FILE = "replay.txt"
SIDES = ("control", "subject")


@dataclass(frozen=True)
class ReplayRequest:
    run: Path
    trial: str
    sources: Sources
    out: Path | None
    headed: bool
    emit_test: Path | None
    differences: tuple[str, ...]


def replay(
    request: ReplayRequest, open_builder: Callable[[], Builder], say: Callable[[str], None], show: Callable[[str], None]
) -> Exit:
    folder = RunFolder(request.run)
    plan = folder.read_plan()
    recorded = find_trial(folder, plan, request.trial)
    trials = recorded.pair.controls[0], recorded.pair.subject
    out = request.out or folder.path / "replays" / re.sub(r"[^\w.+=-]", "-", request.trial)
    _check(request, out)
    find_browser(setup_of(plan, trials[1]).browser, headed=request.headed)
    builder = open_builder()
    try:
        materials = build_materials(reopen(folder, plan, request.sources, builder), [trials[1].row.app], builder, say)
    finally:
        builder.stop()
    repeated = run_stoppably(repeat(plan, materials, recorded))
    code, conclusion = _conclusion(recorded, repeated)
    found = repeated.differences or repeated.known
    timelines = moments(repeated.control, found, of_subject=False), moments(repeated.subject, found, of_subject=True)
    stand_in = ["The subject is a stand-in, not GenClass."] if plan.subject_info.stand_in else []
    ending = "\n".join(["", *_differences(recorded, repeated), conclusion, *stand_in])
    show(f"{side_by_side(*timelines, ROWS_SHOWN)}\n{ending}")
    out.mkdir(parents=True, exist_ok=True)
    (out / TEXT_FILE).write_text(f"{request.trial}\n\n{side_by_side(*timelines)}\n{ending}\n", encoding="utf-8")
    for side, record in zip(SIDES, (repeated.control, repeated.subject), strict=True):
        for earlier in (f"{side}.png", f"{side}-trace.zip"):
            (out / earlier).unlink(missing_ok=True)
        if record.screenshot:
            (out / f"{side}.png").write_bytes(base64.b64decode(record.screenshot))
    traces = {trial: out / f"{side}-trace.zip" for side, trial in zip(SIDES, trials, strict=True)}
    if problem := run_stoppably(trace(plan, materials, recorded, traces, headed=request.headed)):
        say(problem)
    show(f"\nIn {out}: {', '.join(sorted(path.name for path in out.iterdir()))}")
    if request.emit_test and not found:
        say(f"{request.emit_test} was not written: without a difference there is nothing for a test to catch.")
    elif request.emit_test:
        show(emit_test(request.emit_test, plan, materials, repeated, request.differences, say))
    return code


def _check(request: ReplayRequest, out: Path) -> None:
    if out.exists() and not (out.is_dir() and ((out / TEXT_FILE).exists() or not any(out.iterdir()))):
        raise UsageError(f"{out} is in use and holds no earlier replay. Name a new folder with --out.")
    if request.headed and sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ):
        raise UsageError("--headed needs a display, and DISPLAY is not set. Leave the flag out and open the trace.")
    if request.emit_test:
        check_destination(request.emit_test)
    elif request.differences:
        raise UsageError("--difference chooses what the emitted test asserts. Add --emit-test FILE.")


def _differences(recorded: Judged, repeated: Judged) -> Iterator[str]:
    labelled = [(each, "again" if each.name in recorded.names else "new") for each in repeated.differences]
    for found, label in (*labelled, *((each, "known") for each in repeated.known)):
        yield f"{found.name} ({label})\n  control: {found.control}\n  subject: {found.subject}"
    yield from (f"{name} (recorded, not seen now)" for name in sorted(recorded.names - repeated.names))


def _conclusion(recorded: Judged, repeated: Judged) -> tuple[Exit, str]:
    # A difference that the controls also show among themselves is not the subject's, however often it is seen.
    if recorded.names & repeated.names and (recorded.has_failed or repeated.has_failed):
        return Exit.FAILED, "The difference came back."
    if repeated.has_failed:
        return Exit.FAILED, "The repeat fails with a difference that the run did not record."
    if repeated.doubt:
        return Exit.INCONCLUSIVE, f"The repeat is inconclusive: {repeated.doubt}."
    if recorded.names:
        return Exit.PASSED, "The difference did not come back."
    return Exit.PASSED, "The repeat passes, and the run recorded no difference that counts against the subject."
