"""What differs from one control to the next, and so cannot be held against the subject."""

from collections.abc import Iterator

from compatctl.records.summary import Summary, Varying
from compatctl.report.blocks import Block, Chapter, Code, Fact, Paragraph, Table, Text
from compatctl.report.commands import command_line
from compatctl.report.real_apps import has_real_apps, where_flags_go
from compatctl.values import clip


def keys_facts(summary: Summary) -> Iterator[Fact]:
    if (keys := summary.coverage.keys) and keys.compared:
        yield "Values compared", f"{keys.compared:,} ({keys.varying:,} of them vary by themselves)"


def mask_flag(summary: Summary, varying: Varying) -> str:
    """Empty where none would help. Only a real app takes one."""
    return command_line(("--mask", varying.mask)) if varying.mask and has_real_apps(summary) else ""


def varying_chapter(summary: Summary) -> list[Chapter]:
    if not (found := summary.coverage.varying):
        return []
    flags = [mask_flag(summary, each) for each in found]
    columns = ["What", "Keys", "In two runs", *(["To leave it out"] if any(flags) else [])]
    rows: list[list[Text]] = [
        [Code(clip(each.what)), f"{each.keys:,}", Code(each.example) if each.example else "", flag and Code(flag)]
        for each, flag in zip(found, flags, strict=True)
    ]
    blocks: list[Block] = [
        Paragraph(
            "A key is one value that is compared after a step, such as a text or a field of a request. "
            "These vary from one run of the app to the next, so with the subject each only has to be of the same kind."
        ),
        Table(columns, [row[: len(columns)] for row in rows]),
    ]
    if any(flags):
        advice = "A pass needs no mask. Use one with care: it also hides any harm done to what its selector matches."
        blocks.append(Paragraph(advice + where_flags_go(summary)))
    return [Chapter("varying", "What varies by itself", blocks)]
