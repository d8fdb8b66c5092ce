"""On a bad network, `never-worse` lets each key be as it is in the controls, or as it is on a clean network."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from compatctl.judge.comparer import keys_of
from compatctl.judge.differences import canonical
from compatctl.judge.facets.signatures import calls_of, endpoint_of
from compatctl.judge.keys import UNSEEN, Key, Sides
from compatctl.records.trial import TrialRecord


def keys_beside_clean(sides: Sides, clean: Sequence[TrialRecord]) -> tuple[list[Key], bool]:
    """Also gives whether the clean network excused anything."""
    own, oracle = len(sides.records), sides.comparison.scenario.oracle
    right = {name: canonical(value) for name, value in oracle.right.server.items()} if oracle else {}
    resent = {at: _resent(sides.records[0], sides.records[at]) for at in sides.subjects}
    keys, mending = list[Key](), set[int]()
    # The clean runs go in as further sides, so that each of their values stands beside the subject's own.
    for key in keys_of(replace(sides, records=[*sides.records, *clean])):
        good = {*key.values[own:], *([right[key.locator]] if key.facet == "server" and key.locator in right else ())}
        mended = [
            at
            for at in (sides.subjects if key.values else ())
            if key.values[at] in good - {UNSEEN, *key.values[: sides.controls]}
            and not (key.facet == "request" and key.place in resent[at])
        ]
        mending.update(mended)
        keys.append(replace(key, values=key.values[:own], allowed=[*key.allowed, *mended]))
    # What a mend brings or takes away moves its neighbours, to places that neither network shows.
    keys = [replace(key, allowed=[*key.allowed, *mending]) if key.part == "box" else key for key in keys]
    return keys, bool(mending)


def _resent(control: TrialRecord, subject: TrialRecord) -> set[str]:
    """The endpoints that lost a commit, and were then called more often in that step than the app itself does."""
    usual, found = (Counter((endpoint_of(call), call.step) for call in calls_of(each)) for each in (control, subject))
    lost = ((endpoint_of(call), call.step) for call in calls_of(subject) if call.staged == "lost-commit")
    return {name for name, step in lost if found[name, step] > usual[name, step]}
