"""The chapters on what was tested, how, and how to do it again."""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from compatctl.masking.masker import MASK
from compatctl.plan.plan import RULES
from compatctl.records.provenance import PackageInfo
from compatctl.records.summary import Summary
from compatctl.report.blocks import Block, Bullets, Chapter, Code, Listing, Paragraph, Table, Text
from compatctl.report.commands import command_line, resume_command, whole_run_commands
from compatctl.report.headline import is_unfinished
from compatctl.report.real_apps import has_only_real_apps, has_real_apps

PROMISES = {
    "transparent": "the outcome equals the control's",
    "never-worse": "no new error or header change, no extra or lost write, and the control's outcome if that was right",
}
SCRIPTED_APPS = (
    "Each app is built for production with the subject, without it, and with an empty one for the second control. "
    "For each seed each control and each mode runs once, against the same seeded backend, with trusted input."
)
REAL_APPS = (
    "The subject is added to each page as it is served. A control is a run without it, or with an empty script in its "
    "place. Each flow runs on each side against the same backend, with the same date and random numbers."
)
TWO_BUILDS = "The controls ran on the build that --base names."
CELLS = "A cell is all seeds of one app, layer, scenario and mode. It fails if one seed fails."
JUDGING = (
    "After each step, once the page is at rest, its content, look, state and storage are recorded, with the step's "
    "calls, errors and CPU time. These give keys: single values, such as a text, or one field of one call. "
    "So do the order and the count of calls, and a scenario's checks and its server's state.",
    "One comparer learns from all controls whether a key is steady or varies. With the subject a steady key must be "
    "equal. A varying one must stay within what the controls do: present if they always have it, and of the same kind.",
    "What differs is tried again. A fail needs the same difference at least 4 times, and more where controls show it "
    "too or where much else varies. Twice is enough for one that another cell or the last run has confirmed.",
    "A cause is the part of the subject whose undoing ends some differences, together with their kind of change.",
    "There is no verdict if the harness or a control broke, the subject was not active, the app never worked or was "
    "never used, or what the steps were for varies between the controls.",
)
EARLIER_JUDGING = {
    1: (
        "Two controls and each mode ran for each seed. The DOM under the app's root, the server's state, "
        "the API calls, errors and checks were compared. A fail needed the same difference in 2 of 3 attempts.",
    ),
    2: (
        "Two controls and each mode ran for each seed. What was compared is how each ended: the page's content, look "
        "and state and when each part showed; its calls and storage; the server's state; errors; and checks.",
        "A fail needed the same difference 4 times, and more where controls showed it too. A pair was "
        "inconclusive if the harness or a control broke, the controls differed or the subject was not active.",
    ),
}
"""By the rules that a run was judged by."""
EARLIER_RELEASE = "An earlier release ran and judged these trials, and its verdicts stand."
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


def _own_method(summary: Summary) -> Iterator[str]:
    if summary.rules < RULES:
        yield from (EARLIER_RELEASE, *EARLIER_JUDGING.get(summary.rules, ()))
    else:
        yield from [] if has_only_real_apps(summary) else [SCRIPTED_APPS]
        yield from [REAL_APPS] if has_real_apps(summary) else []
        yield from [TWO_BUILDS] if summary.check and summary.check.base else []
        yield from JUDGING
    if not summary.check:
        yield CELLS
    if summary.clock == "virtual":
        but = " A flow that virtual time cannot serve ran on the real clock." if has_real_apps(summary) else ""
        yield f"Time was virtual: one scheduler ordered the page's timers, the steps and the answers.{but}"


def method(summary: Summary) -> Chapter:
    steps = (
        [f"The trials were run by {summary.harness}.", *summary.method] if summary.imported else [*_own_method(summary)]
    )
    for promise, meaning in PROMISES.items():
        if modes := sorted(mode for mode, own in summary.promises.items() if own == promise):
            steps.append(f"The promise of {' and '.join(modes)} is {promise}: {meaning}.")
    return Chapter("method", "Method", [Bullets(steps if has_only_real_apps(summary) else [*steps, BOUNDS])])


def masks_hint(summary: Summary) -> list[Block]:
    if not (summary.check and any(map(MASK.search, summary.check.command))):
        return []
    return [Paragraph("The command holds no secret. Put your own in the place of each word that begins with masked-.")]


def reproduction(summary: Summary) -> Chapter:
    blocks: list[Block]
    if summary.imported:
        blocks = [Paragraph("Only the harness that ran these trials can repeat them.")]
    else:
        shard = " This runs the apps and layers of this shard, unsharded." if summary.shard else ""
        blocks = [
            Listing([command_line(command) for command in whole_run_commands(summary)]),
            *masks_hint(summary),
            Paragraph(("In this run's folder, ", Code("compatctl report ."), f" writes the reports again.{shard}")),
        ]
        if is_unfinished(summary) and summary.rules == RULES:
            command = Code(command_line(resume_command(summary, Path("FOLDER"))))
            blocks.append(Paragraph(("To finish this run, give its folder to ", command, " where it was started.")))
    return Chapter("reproduce", "How to reproduce", blocks)
