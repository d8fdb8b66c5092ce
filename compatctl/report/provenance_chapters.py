"""The chapters on what was tested, how, and how to do it again."""

from datetime import UTC, datetime

from compatctl.plan.plan import RULES
from compatctl.records.provenance import PackageInfo
from compatctl.records.summary import Summary
from compatctl.report.blocks import Block, Bullets, Chapter, Code, Listing, Paragraph, Table, Text
from compatctl.report.commands import command_line, whole_run_commands

PROMISES = {
    "transparent": "the outcome equals the control's",
    "never-worse": "no new error or header change, no extra or lost write, and the control's outcome if that was right",
}
OWN_METHOD = (
    "Each app is built for production with the subject, without it, and with an empty one for the second control. "
    "For each seed each control and each mode runs once, against the same seeded backend, with trusted input.",
    "The outcome is the page's content, look and state and when each part showed; its calls and storage until it has "
    "been left; the server's state; errors; and the scenario's checks.",
    "What does not pass is tried again. A fail needs the same difference 4 times, and more where controls show it too. "
    "A pair is inconclusive if the harness or a control broke, the controls differ or the subject was not active.",
    "A cell is all seeds of one app, layer, scenario and mode. It fails if one seed fails.",
)
CHECK_METHOD = (
    "The subject is added to each page as it is served, and an empty script for the second control. "
    "Each flow runs on each side against the same backend, with the same date and random numbers.",
    *OWN_METHOD[1:3],
)
EARLIER_METHOD = (
    "An earlier release ran and judged these trials, and its verdicts stand. Its manual says what it compared.",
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
    if summary.imported:
        steps = [f"The trials were run by {summary.harness}.", *summary.method]
    else:
        steps = list(EARLIER_METHOD if summary.rules < RULES else CHECK_METHOD if summary.check else OWN_METHOD)
        if summary.clock == "virtual":
            steps.append("Time was virtual: one scheduler ordered the page's timers, the steps and the answers.")
    for promise, meaning in PROMISES.items():
        if modes := sorted(mode for mode, own in summary.promises.items() if own == promise):
            steps.append(f"The promise of {' and '.join(modes)} is {promise}: {meaning}.")
    return Chapter("method", "Method", [Bullets([*steps, BOUNDS])])


def reproduction(summary: Summary) -> Chapter:
    blocks: list[Block]
    if summary.imported:
        blocks = [Paragraph("Only the harness that ran these trials can repeat them.")]
    else:
        shard = " This runs the apps and layers of this shard, unsharded." if summary.shard else ""
        blocks = [
            Listing([command_line(command) for command in whole_run_commands(summary)]),
            Paragraph(("In this run's folder, ", Code("compatctl report ."), f" writes the reports again.{shard}")),
        ]
    return Chapter("reproduce", "How to reproduce", blocks)
