"""Each way of installing the subject, against its result."""

from collections.abc import Iterator

from compatctl.records.summary import Summary
from compatctl.report.blocks import Block, Bullets, Chapter, Folded, Mark, Table, Text, codes
from compatctl.report.cells import reason_of
from compatctl.report.verdict_chapters import build_failures
from compatctl.report.wording import counted
from compatctl.values import clip, worst

TOOLS = {
    "types-bundler": "TypeScript, bundler",
    "types-nodenext": "TypeScript, nodenext",
    "publint": "publint",
    "attw": "attw",
}


def installs(summary: Summary) -> list[Chapter]:
    if not summary.install_routes:
        return []
    rows = [*(row for app in summary.install_routes for row in _app_row(summary, app)), *_package_rows(summary)]
    blocks: list[Block] = [Table(("Install route", "Result", "Why"), rows), *build_failures(summary)]
    blocks += [
        Folded(f"What {TOOLS[check.name]} reports", [Bullets([clip(problem, 400) for problem in check.problems])])
        for check in summary.package_checks
        if check.problems
    ]
    return [Chapter("installs", "Install routes", blocks)]


def _app_row(summary: Summary, app: str) -> Iterator[list[Text]]:
    """None for an app that is another shard's."""
    results = [(cell.verdict, cell.differences, reason_of(cell)) for cell in summary.cells if cell.app == app]
    results += [(b.verdict, b.differences, b.reason) for b in summary.boot if b.app == app and b.check not in TOOLS]
    if not results:
        return
    verdict = worst(result[0] for result in results)
    telling = [result for result in results if result[0] == verdict != "pass"]
    names = sorted({clip(name) for _, differences, _ in telling for name in differences})
    why: Text = codes(names, 3) if verdict == "fail" else clip(telling[0][2]) if telling else ""
    if failure := next((each for each in summary.build_failures if each.app == app), None):
        why = clip(_error_line(failure.log))
    yield [summary.titles.get(app, app), Mark(verdict), why]


def _error_line(log: str) -> str:
    """The first line is ours, and only says that the build failed."""
    lines = [line.strip() for line in log.strip().splitlines()]
    telling = (line for line in lines[1:] if "error" in line.lower() and not line.endswith(":"))
    return next(telling, lines[0] if lines else "")


def _package_rows(summary: Summary) -> Iterator[list[Text]]:
    verdicts = {result.check: result.verdict for result in summary.boot}
    for check in summary.package_checks:
        first = clip("".join(check.problems[:1]))
        if not check.measured:
            yield [TOOLS[check.name], Mark("not-measured"), "no package of the subject has types"]
        elif check.is_judged:
            yield [TOOLS[check.name], Mark(verdicts[check.name]), first]
        else:
            yield [TOOLS[check.name], counted(len(check.problems), "warning"), first]
