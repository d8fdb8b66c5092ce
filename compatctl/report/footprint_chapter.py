"""What the subject has patched, and how much of that was exercised."""

from collections.abc import Iterator

from compatctl.records.summary import Summary
from compatctl.report.blocks import Block, Bullets, Chapter, Fact, Folded, Paragraph, Text, codes
from compatctl.report.wording import counted, whole_percent
from compatctl.values import clip

MOST_NAMES = 300


def footprint_facts(summary: Summary) -> Iterator[Fact]:
    patched, left = summary.coverage.patched, summary.coverage.not_exercised or ()
    if patched:
        counts = f"{len(patched) - len(left):,} of {counted(len(patched), 'patched member')} exercised"
        rest = ("; not ", *codes([clip(name) for name in left], 5)) if left else ()
        yield "Footprint", (f"{counts}, by {counted(summary.programs, 'program')}", *rest)
    elif patched is not None:
        yield "Footprint", "it patches no member of the platform"
    if summary.coverage.subject_code is not None and not summary.real_apps:
        yield "Subject's functions run", whole_percent(summary.coverage.subject_code)
    if declared := summary.coverage.declared_unsupported:
        yield "Declared unsupported", f"{', '.join(declared)}; not tried"


def footprint(summary: Summary) -> list[Chapter]:
    if (found := summary.footprint) is None:
        return []

    def changed(change: str) -> list[str]:
        return [patch.name for patch in found.members if patch.change == change]

    lists = {
        "Not exercised": summary.coverage.not_exercised or (),
        "Replaced": changed("replaced"),
        "Hidden by an own property": changed("hidden"),
        "Removed": changed("removed"),
        "Given another value": changed("set"),
        "Added": changed("added"),
        "Patched only after the start": [
            patch.name for patch in found.members if patch.is_late and patch.can_be_called
        ],
        "Listeners": found.listeners,
        "Observers": found.observers,
        "Real input and events tried": summary.gestures,
        "Plain names, tried as an app's own": found.names,
        "Largest functions that never ran": summary.coverage.subject_code_unused,
    }
    entries: list[Text] = [
        (f"{label} ({len(names):,}): ", *codes([clip(name) for name in names], MOST_NAMES))
        for label, names in lists.items()
        if names
    ]
    lead = "A member counts as exercised when a valid call to it completed in the control and was compared."
    listed: Block = Bullets(entries) if entries else Paragraph("It changes nothing in the platform.")
    blocks = [Folded("The whole list", [listed]) if len(found.members) > MOST_NAMES else listed]
    return [Chapter("footprint", "Footprint", [Paragraph(lead), *blocks])]
