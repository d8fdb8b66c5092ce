"""The chapters on what was tested, how, and how to do it again."""

from datetime import UTC, datetime

from compatctl.judge.upstream import is_from_upstream
from compatctl.records.provenance import PackageInfo
from compatctl.records.summary import Summary
from compatctl.report.blocks import Block, Bullets, Chapter, Code, Listing, Paragraph, Table, Text
from compatctl.report.commands import command_line, whole_run_commands

PROMISES = {
    "transparent": "the outcome equals the control's",
    "never-worse": "no new error or extra write; the outcome equals the control's unless the control was wrong",
}
OWN_METHOD = (
    "Each app is built twice for production: with the subject, and without it for the control. "
    "For each seed the control runs twice and each mode once, against the same seeded backend, with trusted input.",
    "The outcome is the DOM under the app's root, the server's state, the API calls, errors and the scenario's checks.",
    "What does not pass is tried again, up to 3 attempts. A fail needs the same difference twice. A pair is "
    "inconclusive if the harness or a control broke, the controls differ or the subject was not active.",
    "A cell is all seeds of one app, layer, scenario and mode. It fails if one seed fails.",
)
UPSTREAM_METHOD = (
    "The apps, the backend and the oracles are that harness's. Its control is the same build with the kill switch on.",
    "compatctl judged each recorded pair from the final text, the server's state, errors and the oracle's verdict. "
    "Boot checks are given as recorded.",
    "The file has no requests, timings of decisions or repeated attempts. "
    "So extra writes show only in the server's state, and no failure was confirmed by a second attempt.",
)
BOUNDS = "Upper bounds are exact and one-sided. They treat runs as independent, and hold for these apps and scenarios."


def _hash(value: str) -> Text:
    return Code(value) if value else "not recorded"


def _package_row(package: PackageInfo) -> list[Text]:
    tree = {True: " with uncommitted changes", False: ", clean", None: ""}[package.dirty]
    commit = f", commit {package.commit}" if package.commit else ""
    return [package.name, f"{package.version} ({package.origin}{commit}{tree})", _hash(package.digest)]


def versions(summary: Summary) -> Chapter:
    subject, model = summary.subject, summary.model
    rows: list[list[Text]] = [[f"Subject {subject.name}", subject.version or "", _hash(subject.hash)]]
    rows += [_package_row(package) for package in subject.packages]
    if model:
        rows.append([f"Model {model.name}", model.version or "", _hash(model.hash)])
    blocks: list[Block] = [Table(("Tested", "Version", "Hash"), rows)]
    apps = [
        [app, ", ".join(f"{name} {version}" for name, version in sorted(packages.items()))]
        for app, packages in sorted(summary.versions.items())
        if packages
    ]
    if apps:
        blocks.append(Table(("App", "Packages"), apps))
    when = (
        "" if summary.started is None else f" on {datetime.fromtimestamp(summary.started, UTC):%Y-%m-%d at %H:%M} UTC"
    )
    plan = (", plan ", Code(summary.plan)) if summary.plan else ()
    blocks.append(Paragraph((f"Run by {summary.harness}{when}", *plan, ".")))
    return Chapter("versions", "Versions", blocks)


def method(summary: Summary) -> Chapter:
    if is_from_upstream(summary):
        steps = [f"The trials were run by {summary.harness}.", *UPSTREAM_METHOD]
    else:
        steps = list(OWN_METHOD)
        if summary.clock == "virtual":
            steps.append("Time was virtual: one scheduler ordered the page's timers, the steps and the answers.")
    for promise, meaning in PROMISES.items():
        if modes := sorted(mode for mode, own in summary.promises.items() if own == promise):
            steps.append(f"The promise of {' and '.join(modes)} is {promise}: {meaning}.")
    return Chapter("method", "Method", [Bullets([*steps, BOUNDS])])


def reproduction(summary: Summary) -> Chapter:
    blocks: list[Block]
    if is_from_upstream(summary):
        blocks = [Paragraph("Only the harness that ran these trials can repeat them. It is in GenClass's repository.")]
    else:
        shard = " This runs the apps and layers of this shard, unsharded." if summary.shard else ""
        blocks = [
            Listing([command_line(command) for command in whole_run_commands(summary)]),
            Paragraph(("In this run's folder, ", Code("compatctl report ."), f" writes the reports again.{shard}")),
        ]
    return Chapter("reproduce", "How to reproduce", blocks)
