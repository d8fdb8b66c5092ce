"""Known entries that no longer match what differs, and the commands that make them again."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from compatctl.records.summary import Cause, KnownEntry, Summary
from compatctl.report.blocks import Block, Code, Heading, Paragraph
from compatctl.report.commands import RENEWED_FILE, Command, renewing_command
from compatctl.report.wording import sentence
from compatctl.values import clip

MOST_CAUSES = 3


def stale_entries(summary: Summary) -> list[KnownEntry]:
    """One that is out of date matches nothing either, but wants making again and not removing."""
    return [entry for entry in summary.stale_known if entry not in summary.outdated_known]


def outdated_notice(summary: Summary) -> str:
    if not (count := len(summary.outdated_known)):
        return ""
    entries = "1 known entry no longer matches" if count == 1 else f"{count:,} known entries no longer match"
    return f"{entries} what differs. The report has the command that makes {'it' if count == 1 else 'each'} again."


def _causes_now(summary: Summary, entry: KnownEntry) -> list[Cause]:
    """Those with its difference. If a release has renamed that, it may be any that fails in its cells."""
    failing = [cause for cause in summary.causes if cause.fails]
    in_its_cells = [cause for cause in failing if any(fnmatchcase(cell, entry.cells) for cell in cause.cells)]
    return ([cause for cause in failing if entry.difference in cause.differences] or in_its_cells)[:MOST_CAUSES]


def outdated_parts(summary: Summary, most: int, folder: str = ".") -> Iterator[Block | Command]:
    """A command stays a list of words, since the terminal breaks it into lines of its own."""
    for entry in summary.outdated_known[:most]:
        yield Heading(("Out of date: the known entry ", Code(clip(entry.difference)), " in ", Code(clip(entry.cells))))
        causes = _causes_now(summary, entry)
        for cause in causes:
            now = sentence(clip(cause.title))
            yield Paragraph(f"What fails there now: {now} If that is what you accepted, make the entry again:")
            yield renewing_command(entry, cause.id, folder)
        if not causes:
            yield Paragraph("If all that fails now is what you accepted, make the entry again:")
            yield renewing_command(entry, None, folder)
    if rest := len(summary.outdated_known[most:]):
        yield Paragraph(f"{rest:,} more under outdated_known in summary.json.")
    if summary.outdated_known:
        where = "Run that in this run's folder. " if folder == "." else ""
        yield Paragraph((where, "Then put the entries of ", Code(RENEWED_FILE), " in the place of the old ones."))
