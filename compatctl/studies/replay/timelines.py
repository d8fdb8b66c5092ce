"""Two trials' timelines, side by side up to where they part. Pure."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from tabulate import tabulate

from compatctl.judge.normalise import canonical, mask_origin
from compatctl.judge.promises import compared_events
from compatctl.records.summary import Difference
from compatctl.records.trial import TrialRecord

COLUMN_CHARACTERS = 58


@dataclass(frozen=True)
class Moment:
    when: str
    what: str
    is_timed: bool = False

    def matches(self, other: "Moment | None") -> bool:
        return other is not None and self.what == other.what and (not self.is_timed or self.when == other.when)


def check_of(difference: str, checks: Collection[str]) -> str | None:
    """The check that a difference such as `check:NAME.key` belongs to."""
    owners = [name for name in checks if f"{difference}.".startswith(f"check:{name}.")]
    return max(owners, key=len, default=None)


def moments(record: TrialRecord, differences: Sequence[Difference], *, of_subject: bool) -> list[Moment]:
    """The load's calls, whose order is the browser's affair; the schedule; the checks; and how it ended."""
    events = compared_events(record)
    loading = record.schedule[: len(record.schedule) - len(events)]
    found = [Moment("load", what) for what in sorted(f"request {e.what}" for e in loading if e.kind == "request")]
    found += [
        Moment(f"{event.at_ms:g} ms", mask_origin(f"{event.kind} {event.what}"), record.clock == "virtual")
        for event in events
        if event.kind != "worker"
    ]
    sides = {each.name: f"{each.name} {each.subject if of_subject else each.control}" for each in differences}
    names = [check.name for check in record.checks]
    for check in names:
        own = [sides.pop(name) for name in list(sides) if check_of(name, names) == check]
        found += [Moment("", text) for text in own or [f"check:{check}"]]
    found += [Moment("end", text) for text in sides.values()]
    return found + [Moment("end", f"{name} shows {canonical(texts)}") for name, texts in record.screen.items()]


def side_by_side(control: Sequence[Moment], subject: Sequence[Moment], most_rows: int | None = None) -> str:
    rows = []
    for ours, theirs in zip_longest(control, subject):
        is_same = ours is not None and ours.matches(theirs)
        rows.append(("" if is_same else ">", *_cells(ours), *_cells(theirs)))
        if not is_same:
            break
    if most_rows and len(rows) > most_rows:
        rows = [("", "", f"({len(rows) - most_rows} earlier entries are alike)", "", ""), *rows[-most_rows:]]
    headers = ("", "", "control", "", "subject")
    widths = [None, None, COLUMN_CHARACTERS, None, COLUMN_CHARACTERS]
    return tabulate(rows, headers, maxcolwidths=widths, disable_numparse=True) if rows else "Nothing happened."


def _cells(moment: Moment | None) -> tuple[str, str]:
    return (moment.when, moment.what) if moment else ("", "(nothing more)")
