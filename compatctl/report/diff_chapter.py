"""A comparison of two runs, in words and tables."""

from collections.abc import Iterator

from compatctl.errors import Exit
from compatctl.judge.diff import Change, Kind, RunDiff
from compatctl.report import wording
from compatctl.report.blocks import Block, Code, Heading, Headline, Mark, State, Text, codes
from compatctl.report.causes import CAUSE_COLUMNS, cause_row
from compatctl.report.verdict_chapters import ABSENT, bounded_table
from compatctl.report.wording import counted, seed_list
from compatctl.values import Verdict, clip

TITLES: dict[Kind, str] = {
    "regressed": "Regressed",
    "new-difference": "Already failing, with a new difference",
    "new-seed": "Failing on seeds that the old run lacks",
    "inconclusive": "Newly inconclusive",
    "fixed": "Fixed",
    "now-known": "Still different, now declared as known",
    "added": "Added",
    "removed": "Removed",
}
STATES: dict[Exit, State] = {Exit.PASSED: "pass", Exit.FAILED: "fail", Exit.INCONCLUSIVE: "inconclusive"}


def _answer(diff: RunDiff) -> str:
    if failing := {change.id for change in diff.changes if change.is_new_failure}:
        return f"New differences in {len(failing):,} of the cells and boot checks."
    if diff.nothing_compared:
        return "Nothing could be compared: the runs share no seed of a cell with a verdict in both."
    if doubted := {change.id for change in diff.changes if change.is_new_doubt}:
        return f"No new difference, but {len(doubted):,} of the cells and boot checks became inconclusive."
    return "No new difference so far." if diff.unfinished else "No new difference."


def _notices(diff: RunDiff) -> Iterator[str]:
    if diff.old.caveat == diff.new.caveat:
        yield from filter(None, [diff.new.caveat])
    else:
        yield from (f"The {age} run: {run.caveat}" for age, run in (("old", diff.old), ("new", diff.new)) if run.caveat)
    if diff.unfinished:
        yield "The new run is unfinished, or only a shard."


def diff_headline(diff: RunDiff) -> Headline:
    compared = f"{counted(diff.compared_pairs, 'pair')} and {counted(diff.compared_boot_checks, 'boot check')}"
    return Headline(
        title=f"From {wording.subject_name(diff.old)} to {wording.subject_name(diff.new)}",
        state=STATES[diff.exit_code],
        answer=f"{_answer(diff)} Compared: {compared}.",
        notices=list(_notices(diff)),
        results=(),
        setup=(),
    )


def _verdict(verdict: Verdict | None) -> Text:
    return Mark(verdict) if verdict else ABSENT


def _change_row(change: Change) -> list[Text]:
    names = codes([clip(name) for name in change.differences], 5)
    return [Code(change.id), _verdict(change.old), _verdict(change.new), seed_list(change.seeds), names]


def diff_blocks(diff: RunDiff, most_rows: int) -> list[Block]:
    blocks: list[Block] = []

    def add(title: str, columns: tuple[str, ...], rows: list[list[Text]]) -> None:
        if rows:
            blocks.extend([Heading(f"{title} ({len(rows):,})"), *bounded_table(columns, rows, most_rows)])

    for title, causes in (("Causes with new differences", diff.new_causes), ("Mended causes", diff.mended_causes)):
        add(title, CAUSE_COLUMNS, [cause_row(cause) for cause in causes])
    worst_first = sorted(diff.changes, key=lambda change: (not change.is_new_failure, not change.is_new_doubt))
    for kind, title in TITLES.items():
        rows = [_change_row(change) for change in worst_first if change.kind == kind]
        add(title, ("Cell", "Old", "New", "Seeds", "Differences"), rows)
    add(
        "Findings and actions, on shared seeds",
        ("Cell", "Count of", "Old", "New"),
        [[Code(each.cell), each.what, f"{each.old:,}", f"{each.new:,}"] for each in diff.counts],
    )
    touched = {"now touched": diff.newly_touched, "no longer touched": diff.no_longer_touched}
    add(
        "Footprint",
        ("Member or listener", "Change"),
        [[Code(clip(name)), change] for change, names in touched.items() for name in names],
    )
    add(
        "Versions",
        ("What", "Old", "New"),
        [[each.what, clip(each.old or ABSENT), clip(each.new or ABSENT)] for each in diff.versions],
    )
    add(
        "Seeds that only one run has",
        ("Cells", "Only in the old run", "Only in the new run"),
        [[f"{each.cells:,}", seed_list(each.only_old), seed_list(each.only_new)] for each in diff.unshared],
    )
    return blocks
