"""Two trials' timelines side by side, aligned by what happened."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple

from tabulate import tabulate

from compatctl.judge.differences import canonical
from compatctl.judge.facets.schedule import compared_events
from compatctl.records.summary import Difference
from compatctl.records.trial import TrialRecord
from compatctl.values import clip, first_unequal, without_own_ports

MOST_ROWS, LEAD_ROWS = 60, 20
LONGEST_ENTRY = 160
COLUMN_CHARACTERS = 58


class Entry(NamedTuple):
    when: str
    what: str


_NOTHING = Entry("", "(nothing)")


class Moment(NamedTuple):
    control: Entry | None
    subject: Entry | None
    differs: bool


class Timeline(NamedTuple):
    moments: list[Moment]
    earlier: int
    """Equal entries left out before the first moment."""
    cut_short: bool


def timeline(
    control: TrialRecord | None,
    subject: TrialRecord | None,
    found: Sequence[Difference] = (),
    lead: int = LEAD_ROWS,
    *,
    by_step: bool = False,
) -> Timeline:
    """From `lead` entries before the first that differs. `by_step` is for a real app, whose calls have no times."""
    entries = _entries_by_step if by_step else _entries
    ours, theirs = entries(control, {d: d.control for d in found}), entries(subject, {d: d.subject for d in found})
    left, right = ([entry.what for entry in own] for own in (ours, theirs))
    start = max(0, (first_unequal(left, right) or 0) - lead)
    ours, theirs, window = ours[start:], theirs[start:], slice(start, start + lead + 2 * MOST_ROWS)
    changes = SequenceMatcher(None, left[window], right[window], autojunk=False).get_opcodes()
    moments = [
        Moment(one, other, change != "equal")
        for change, left_from, left_to, right_from, right_to in changes
        for one, other in zip_longest(ours[left_from:left_to], theirs[right_from:right_to])
    ]
    most = lead + MOST_ROWS - LEAD_ROWS
    return Timeline(moments[:most], start, len(moments) > most)


def _entries(record: TrialRecord | None, values: dict[Difference, str]) -> list[Entry]:
    """The load's calls, whose order is the browser's affair; the schedule; what differed; and how it ended."""
    if record is None:
        return []
    events = compared_events(record)
    loading = record.schedule[: len(record.schedule) - len(events)]
    entries = sorted(("load", f"request {event.what}") for event in loading if event.kind == "request")
    entries += [(f"{event.at_ms:g} ms", f"{event.kind} {event.what}") for event in events if event.kind != "worker"]
    entries += [("end", f"{found.name} {value}") for found, value in values.items()]
    entries += [("end", f"{name} shows {canonical(texts)}") for name, texts in record.screen.items()]
    return [Entry(when, clip(without_own_ports(what), LONGEST_ENTRY)) for when, what in entries]


def _entries_by_step(record: TrialRecord | None, values: dict[Difference, str]) -> list[Entry]:
    """Each step with its calls and with what differed after it. The calls of one step race, so they are sorted."""
    if record is None:
        return []
    last, entries = len(record.steps) - 1, []

    def placed(step: int | None) -> int:
        return last if step is None else min(step, last)

    for number, step in enumerate(record.steps):
        when = "end" if number == last else f"step {number}" if number else "load"
        calls = (each for each in record.other_calls or () if placed(None if each.on_leave else each.step) == number)
        lines = [step.after] if 0 < number < last else []
        lines += sorted(f"request {each.method} {each.path}" for each in calls)
        lines += [f"{found.name} {value}" for found, value in values.items() if placed(found.step) == number]
        entries += [Entry(when, clip(without_own_ports(line), LONGEST_ENTRY)) for line in lines]
    return entries


def until_they_part(shown: Timeline) -> str:
    rows = [("", "", f"({shown.earlier} earlier entries are alike)", "", "")] if shown.earlier else []
    for control, subject, differs in shown.moments:
        rows.append((">" * differs, *(control or _NOTHING), *(subject or _NOTHING)))
        if differs:
            break
    headers, widths = ("", "", "control", "", "subject"), [None, None, COLUMN_CHARACTERS, None, COLUMN_CHARACTERS]
    return tabulate(rows, headers, maxcolwidths=widths, disable_numparse=True) if rows else "Nothing happened."
