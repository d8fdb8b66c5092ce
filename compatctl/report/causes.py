"""The answer: a few causes, the gravest first, each with what shows it."""

from collections.abc import Iterable, Iterator

from compatctl.records.summary import Cause, Summary
from compatctl.report.blocks import Block, Chapter, Code, Folded, Heading, Listing, Paragraph, Table, Text, codes
from compatctl.report.cells import difference_row
from compatctl.report.commands import command_line, replay_commands
from compatctl.report.real_apps import noun_for
from compatctl.report.wording import counted, subject_name
from compatctl.values import Impact, clip

CAUSE_COLUMNS = ("Impact", "Cause", "Id")
MOST_IN_THE_ANSWER = 10
MOST_DESCRIBED = 50
MOST_UNFOLDED, MOST_NAMES = 3, 60
_SIDES = ("Difference", "Without the subject", "With it")
_MEANINGS: dict[Impact, str] = {
    "app": "an app is affected",
    "api": "an ordinary call differs, or a valid one sends another request",
    "edge": "only an unusual or invalid call, or inspection, shows it",
}


def cause_row(cause: Cause) -> list[Text]:
    return [cause.impact, clip(cause.title) + ("" if cause.fails else " (does not fail the run)"), Code(cause.id)]


def legend(impacts: Iterable[Impact]) -> str:
    return " ".join(f"Impact {each}: {_MEANINGS[each]}." for each in dict.fromkeys(impacts))


def answer_blocks(summary: Summary) -> Iterator[Block]:
    """What follows the verdict."""
    if shown := summary.causes[:MOST_IN_THE_ANSWER]:
        yield Table(CAUSE_COLUMNS, [cause_row(cause) for cause in shown])
        rest = len(summary.causes) - len(shown)
        meanings = legend(cause.impact for cause in shown)
        if noun_for(summary, summary.cells) == "cell":
            meanings += f" A cell is one {'flow' if summary.check else 'scenario on one app,'} in one mode."
        yield Paragraph(f"{counted(rest, 'more cause')} in the chapter Causes. " * bool(rest) + meanings)
    if against := summary.against:
        shared, other = counted(len(against.shared), "difference"), subject_name(against.subject)
        mended = (" Mended: ", *codes([clip(name) for name in against.mended], 6), ".") if against.mended else ()
        yield Paragraph((f"Only what is new since {other} fails. The two share {shared}.", *mended))


def causes_chapter(summary: Summary) -> list[Chapter]:
    blocks = [block for cause in summary.causes[:MOST_DESCRIBED] for block in _cause_blocks(summary, cause)]
    if rest := len(summary.causes[MOST_DESCRIBED:]):
        blocks.append(Paragraph(f"{counted(rest, 'more cause')} in summary.json."))
    return [Chapter("causes", "Causes", blocks)] if blocks else []


def _cause_blocks(summary: Summary, cause: Cause) -> Iterator[Block]:
    yield Heading(clip(cause.title))
    evidence = (" It ends without the subject's ", *codes(cause.members), ".") if cause.is_traced else ()
    source = (" In its source: ", *codes([clip(line) for line in cause.source]), ".") if cause.source else ()
    seen = (". Seen in ", *codes(cause.cells, 3), ".")
    yield Paragraph((f"Impact {cause.impact}, id ", Code(cause.id), *seen, *evidence, *source))
    if cause.advice:
        yield Paragraph(cause.advice)
    shown, others = cause.examples[:MOST_UNFOLDED], cause.examples[MOST_UNFOLDED:]
    yield Table(_SIDES, [difference_row(each) for each in shown])
    if cause.code:
        yield Listing(cause.code.split("\n"), "js")
    elif cause.trial:
        yield from (Listing([command_line(command)]) for command in replay_commands(summary, cause.trial))
    if rest := len(cause.differences) - len(shown):
        more = Table(_SIDES, [difference_row(each) for each in others])
        unlisted = [clip(name) for name in cause.differences if all(name != each.name for each in cause.examples)]
        blocks: list[Block] = [more] if others else []
        blocks += [Paragraph(codes(unlisted, MOST_NAMES))] if unlisted else []
        yield Folded(f"{counted(rest, 'more difference')} with this cause", blocks)
    if cause.fails and cause.fingerprints:
        yield Paragraph(
            "If the library is meant to do this, accept it alone, and give the next run that file as --known:"
        )
        yield Listing([command_line(("compatctl", "known", ".", "--out", "known.yaml", "--cause", cause.id))])
