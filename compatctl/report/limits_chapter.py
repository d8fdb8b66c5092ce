"""What a run's report does not tell, from what was run and what was left out."""

from collections.abc import Iterator, Sequence

from compatctl.records.summary import Summary
from compatctl.report.blocks import Bullets, Chapter, Code, Text, codes
from compatctl.report.context import ReportContext
from compatctl.report.real_apps import has_real_apps
from compatctl.report.wording import counted
from compatctl.values import clip

MEASUREMENTS = {"cost": "The subject's cost", "visual": "How pages look at other sizes and in dark mode"}
"""Those that every subject can have."""
NEVER_SEEN = (
    "No run sees what starts more than 10 s after a page became quiet, or what the subject sends to its own servers."
)


def limits_chapter(summary: Summary, context: ReportContext) -> list[Chapter]:
    """A check's headline says the same of its one app, and another harness's results say too little."""
    if summary.check or summary.imported:
        return []
    runs = [summary, *(each.summary for each in context.included)]
    limits = [
        *filter(None, [summary.subject.caveat]),
        *context.limits,
        *_not_run(runs),
        *_not_judged(runs),
        *_not_added(context),
        NEVER_SEEN,
    ]
    return [Chapter("limits", "Limits", [Bullets(limits)])]


def _not_run(runs: Sequence[Summary]) -> Iterator[Text]:
    if browsers := sorted({name for run in runs for name in run.browsers}):
        yield f"No browser was used but {' and '.join(browsers)}."
    if not any(map(has_real_apps, runs)):
        yield ("Every app had a scripted backend. ", Code("--preset real-apps"), " runs real ones.")
    if not any(run.install_routes for run in runs):
        yield ("Each app was built in one way. ", Code("--preset installs"), " tries other bundlers and dev servers.")
    if axes := sorted({name for run in runs for name in run.coverage.axes}):
        yield ("No axis was run but ", *codes(axes), ".")
    else:
        yield ("No ", Code("--axis"), " was run, such as a slow CPU, a hidden tab or another configuration.")
    if any(run.clock == "virtual" for run in runs):
        yield "On the virtual clock, time stands still while the subject computes, so its slowness changes no race."
    if all(run.coverage.patched is None for run in runs):
        yield "No calls were generated for the browser functions that the subject patches."
    for run in runs:
        if names := run.coverage.not_exercised:
            yield ("No generated call reached its patch of ", *codes([clip(name) for name in names]), ".")
    if names := runs[0].coverage.declared_unsupported:
        yield ("The subject declares that it does not support ", *codes(names), ", which was not tried.")


def _not_judged(runs: Sequence[Summary]) -> Iterator[Text]:
    cells = [cell for run in runs for cell in run.cells]
    if undecided := sum(cell.verdict == "inconclusive" for cell in cells):
        yield f"There is no verdict on {counted(undecided, 'cell')}."
    if excused := sum(bool(cell.known) for cell in cells):
        yield f"In {counted(excused, 'cell')} a difference was seen and excused."
    if unmeasured := dict.fromkeys(each for run in runs for each in run.coverage.not_measured):
        yield f"Not measured: {'; '.join(unmeasured)}."


def _not_added(context: ReportContext) -> Iterator[Text]:
    for name, what in MEASUREMENTS.items():
        if not any(each.startswith(name) for each in context.measured):
            yield (f"{what} was not measured. ", Code(f"compatctl measure {name} --into RUN"), " adds it.")
    if not context.baseline:
        yield (
            "No earlier run was compared with this one. ",
            Code("compatctl report RUN --baseline OLD"),
            " does that.",
        )
