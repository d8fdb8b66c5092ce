"""Describes each of a run's faults: its title, its code, its source and where it showed."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from compatctl.judge.cause_titles import title_of
from compatctl.judge.differences import first_of_each
from compatctl.judge.faults import Sighting, by_fault, like_the_first, with_guesses
from compatctl.judge.impact import GRAVEST_FIRST, is_at_least
from compatctl.records.summary import Cause
from compatctl.records.trial import CauseRecord
from compatctl.values import Impact, hash_value

ID_DIGITS, MOST_EXAMPLES = 6, 40
_EMPTY_REPLY = "It follows from the collector's reply of {}. Give the real one under `collector.replies`."
_NO_BODY = (
    "A check starts the subject before the page has a body. If it needs one, wait for DOMContentLoaded in its entry."
)


def causes_of(
    sightings: Sequence[Sighting], searches: Sequence[CauseRecord], fail_on: Impact, real_apps: Collection[str] = ()
) -> tuple[Cause, ...]:
    """The gravest first, and among equals those with the most differences."""
    traced = {name: members for each in searches for name, members in each.members.items()}
    lines = {name: line for each in searches for name, line in each.lines.items()}
    code = {name: text for each in searches for name, text in each.code.items()}
    brought_by = {error: name for each in searches for error, name in each.brought_by.items()}
    causes, guessed = [], with_guesses(sightings, traced)
    for fault, own in by_fault(sightings, traced, brought_by).items():
        first, differences = own[0], [each.difference for each in own]
        members = tuple(dict.fromkeys(member for each in differences for member in guessed.get(each.sought_as, ())))
        errors = [message for message in lines if len(message) > 9 and message[:60] in first.difference.subject]
        is_too_early = first.cell.partition("/")[0] in real_apps and "of null (reading" in first.difference.subject
        is_ours = any(first.difference.sought_as in each.after_empty_reply for each in searches)
        fingerprints: dict[str, set[str]] = defaultdict(set)
        for each in differences:
            fingerprints[each.name].add(each.fingerprint)
        shown = next((each.shown_as for each in like_the_first(own) if each.shown_as in code), "")
        cause = Cause(
            id=hash_value(fault)[:ID_DIGITS],
            impact=first.impact,
            title=title_of(first.difference, members, first.scenario, is_general=bool(fault.source)),
            members=members,
            is_traced=any(traced.get(each.sought_as) for each in differences),
            source=tuple(dict.fromkeys(lines[each] for each in (shown, *errors, *members) if each in lines)),
            code=code.get(shown, ""),
            advice=_EMPTY_REPLY if is_ours else _NO_BODY if is_too_early else "",
            differences=tuple(sorted(fingerprints)),
            fingerprints={name: tuple(sorted(values)) for name, values in sorted(fingerprints.items())},
            cells=tuple(dict.fromkeys(each.cell for each in own)),
            examples=first_of_each(differences)[:MOST_EXAMPLES],
            trial=first.trial,
            fails=is_at_least(first.impact, fail_on),
        )
        causes.append(cause)
    return tuple(sorted(causes, key=lambda each: (GRAVEST_FIRST.index(each.impact), -len(each.differences), each.id)))
