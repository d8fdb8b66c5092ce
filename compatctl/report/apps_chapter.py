"""A run's real apps against its modes, each with how much of it was used."""

from collections import Counter
from collections.abc import Iterable, Iterator

from compatctl.records.summary import RealApp, Summary
from compatctl.report.blocks import Block, Bullets, Chapter, Fact, Mark, Paragraph, State, Table, Text
from compatctl.report.grid import state_of, worst_state
from compatctl.report.wording import NOT_MEASURED, whole_percent
from compatctl.values import clip

ABSENT = "-"
REACH_COLUMNS = ("Pages", "Controls used", "App code", "Subject code", "Varying keys")


def _mark(app: RealApp, states: Iterable[State]) -> Text:
    state = worst_state(states)
    return ABSENT if state is None else Mark("not-measured" if app.problem else state)


def _reach(app: RealApp) -> list[Text]:
    if app.problem:
        return [ABSENT] * len(REACH_COLUMNS)
    return [
        f"{len(app.pages):,}" if app.pages else ABSENT,
        f"{app.controls.used:,} of {app.controls.seen:,}" if app.controls else ABSENT,
        *(ABSENT if share is None else whole_percent(share) for share in (app.app_code, app.subject_code)),
        f"{app.keys.varying:,} of {app.keys.compared:,}" if app.keys else ABSENT,
    ]


def _row(summary: Summary, app: RealApp) -> list[Text]:
    cells = [cell for cell in summary.cells if cell.app == app.name]
    by_mode = (_mark(app, (state_of(cell) for cell in cells if cell.mode == mode)) for mode in summary.coverage.modes)
    first_visit = _mark(app, (result.verdict for result in summary.boot if result.app == app.name))
    return [app.name, *by_mode, first_visit, *_reach(app)]


def apps_chapter(summary: Summary) -> list[Chapter]:
    if summary.check or not summary.real_apps:
        return []
    columns = ("App", *summary.coverage.modes, "First visit", *REACH_COLUMNS)
    legend = (
        "Under each mode is the worst verdict of the app's flows. Controls are the links, buttons and fields that "
        "a crawl saw. Code is the share of the functions that ran. A dash was not measured."
    )
    blocks: list[Block] = [Table(columns, [_row(summary, app) for app in summary.real_apps]), Paragraph(legend)]
    if problems := [f"{app.name} is {NOT_MEASURED}: {clip(app.problem)}" for app in summary.real_apps if app.problem]:
        blocks.append(Bullets(problems))
    return [Chapter("apps", "Real apps", blocks)]


def apps_facts(summary: Summary) -> Iterator[Fact]:
    if not summary.real_apps[1:]:
        return
    counts = Counter(_state(summary, app) for app in summary.real_apps)
    passed = f"{counts['pass'] + counts['known']:,} of {len(summary.real_apps):,} passed"
    rest = f"{counts['fail']:,} failed, {counts['inconclusive']:,} inconclusive"
    yield "Real apps", f"{passed}, {rest}, {counts['not-measured']:,} {NOT_MEASURED}"


def _state(summary: Summary, app: RealApp) -> State:
    states: list[State] = [state_of(cell) for cell in summary.cells if cell.app == app.name]
    states += [result.verdict for result in summary.boot if result.app == app.name]
    return "not-measured" if app.problem else worst_state(states) or "not-measured"
