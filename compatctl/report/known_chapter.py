"""Known differences: those that were seen, and the entries that are stale or out of date."""

from collections import defaultdict

from compatctl.records.summary import Summary
from compatctl.report.blocks import Block, Chapter, Code, Listing, Paragraph, Text, codes
from compatctl.report.commands import command_line
from compatctl.report.outdated import outdated_parts, stale_entries
from compatctl.report.verdict_chapters import bounded_table
from compatctl.values import clip

MOST_OUTDATED = 50


def known_chapter(summary: Summary) -> list[Chapter]:
    stale = stale_entries(summary)
    cells: dict[str, list[str]] = defaultdict(list)
    for cell in summary.cells:
        for name in cell.known:
            cells[name].append(cell.id)
    blocks: list[Block] = []
    if cells:
        why = ["declared as known", *["in the other version too"] * bool(summary.against)]
        why += ["of too little impact"] * (summary.fail_on != "edge")
        blocks.append(Paragraph(f"These differences were seen. They are {', or '.join(why)}, so they fail nothing."))
        seen: list[list[Text]] = [
            [Code(clip(name)), f"{len(ids):,}", codes(ids, 2)] for name, ids in sorted(cells.items())
        ]
        blocks += bounded_table(("Difference", "Cells", "Such as"), seen)
    listed = [
        ("Declared:", [entry for entry in summary.known if entry not in stale]),
        ("Stale: the cells of these entries ran without the difference, so they can be removed.", stale),
    ]
    for lead, entries in listed:
        if rows := [(Code(clip(each.cells)), Code(clip(each.difference)), clip(each.reason)) for each in entries]:
            blocks += [Paragraph(lead), *bounded_table(("Cells", "Difference", "Reason"), rows)]
    outdated = outdated_parts(summary, MOST_OUTDATED)
    blocks += [Listing([command_line(part)]) if isinstance(part, tuple) else part for part in outdated]
    return [Chapter("known", "Known differences", blocks)] if cells or stale or summary.outdated_known else []
