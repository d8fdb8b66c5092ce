"""Groups a run's differences by their source: the patch that was traced, or else where they were seen together."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from compatctl.judge.cause_titles import ANY_CONDITION, CONDITION, CONDITIONS, title_of
from compatctl.judge.impact import GRAVEST_FIRST, is_at_least
from compatctl.programs.generate import GESTURE
from compatctl.records.calls import FRAME
from compatctl.records.summary import Cause, Difference
from compatctl.values import Impact, hash_value

ID_DIGITS = 6
_PLAINEST_FIRST = ("call", "check", "error", "request", "server", "dom", "storage", "page", "look", "time")

Members = tuple[str, ...]


@dataclass(frozen=True)
class Sighting:
    difference: Difference
    impact: Impact
    cell: str
    trial: str


def causes_of(sightings: Sequence[Sighting], traced: Mapping[str, Members], fail_on: Impact) -> tuple[Cause, ...]:
    """The gravest first, and among equals those with the most differences."""
    sources = _sources(sightings, traced)
    by_source: dict[Members, list[Sighting]] = defaultdict(list)
    for each in sightings:
        by_source[sources[each.difference.name]].append(each)
    patches = {*traced.values(), *(_named_patch(each.difference) for each in sightings)}
    causes = [_cause(source, own, source in patches, traced, fail_on) for source, own in by_source.items()]
    return tuple(sorted(causes, key=lambda each: (GRAVEST_FIRST.index(each.impact), -len(each.differences), each.id)))


def _named_patch(found: Difference) -> Members:
    """A frame's patch is taken for the page's, since nothing is put back in frames."""
    is_a_members = found.facet == "call" and not found.locator.startswith(GESTURE)
    return (found.locator.removeprefix(FRAME),) if is_a_members else ()


def _called_patch(found: Difference, patched: Collection[str]) -> Members:
    """A program may first differ in a call of another member that differs. Its code ends with that call."""
    own, words = _named_patch(found), re.findall(r"\w+", found.code.rpartition("\n")[2])
    members = (*own, *sorted(patched)) if own else ()
    return next(((member,) for member in members if member.rpartition(".")[2] in words), own)


def _of_no_condition(sightings: Sequence[Sighting], patched: Collection[str]) -> dict[str, Members]:
    """A change that most page conditions show alike comes from none of them, but from the patch that it names."""
    alike: dict[tuple[str, str], set[str]] = defaultdict(set)
    for found in (each.difference for each in sightings if each.difference.locator.startswith(CONDITION)):
        alike[found.key, found.fingerprint].add(found.name)
    return {
        name: (key,) if key in patched else (f"{ANY_CONDITION}.{key}",)
        for (key, _), names in alike.items()
        if len(names) > len(CONDITIONS) / 2
        for name in names
    }


def _sources(sightings: Sequence[Sighting], traced: Mapping[str, Members]) -> dict[str, Members]:
    """By each difference's name: its members, or a name that stands for its source."""
    sources: dict[str, Members] = {}
    by_trial: dict[str, list[Sighting]] = defaultdict(list)
    patched = {member for each in sightings for member in _named_patch(each.difference)}
    general = _of_no_condition(sightings, patched)
    for each in sightings:
        found = each.difference
        by_trial[each.trial].append(each)
        if members := traced.get(found.name) or _called_patch(found, patched) or general.get(found.name):
            sources[found.name] = members
        elif found.facet in ("call", "check") and each.impact != "app":
            sources[found.name] = (f"{found.facet}:{found.locator}",)
    # One harm shows in many ways at once: in the requests, on the server and on the page.
    for together in by_trial.values():
        ordered = [
            each.difference for each in sorted(together, key=lambda one: (_telling_first(one), one.difference.name))
        ]
        checks = [each.name for each in ordered if each.facet == "check" and each.name in sources]
        for found in (each for each in ordered if each.name not in sources):
            sharing = (each.name for each in ordered if each.name in sources and _may_share(found, each, traced))
            beside = chain(sharing, checks[:1] if len({sources.get(name) for name in checks}) == 1 else ())
            sources[found.name] = sources.get(next(beside, ""), (found.name,))
    return sources


def _may_share(found: Difference, other: Difference, traced: Mapping[str, Members]) -> bool:
    if other.facet in ("call", "check"):
        return found.facet == "error" and other.key == "uncaught"
    # What stayed when the other's members were put back is not theirs.
    return not (found.name in traced and traced.get(other.name))


def _telling_first(each: Sighting, members: Members = ()) -> tuple[int, int, bool, int]:
    found = each.difference
    facet = _PLAINEST_FIRST.index(found.facet) if found.facet in _PLAINEST_FIRST else len(_PLAINEST_FIRST)
    # The step at which the page parted says more than a later one that could not be taken, and a request still more.
    facet = _PLAINEST_FIRST.index("server") if found.after and found.facet == "dom" else facet
    facet = _PLAINEST_FIRST.index("dom") if found.name == "error:missed-step" else facet
    return GRAVEST_FIRST.index(each.impact), facet, found.locator not in members, len(found.code)


def _plainest_check(found: Difference, changes: Counter[str]) -> tuple[int, ...]:
    """A check that throws differs in every field, and only the error says why. Next is what most checks show."""
    if found.facet != "check":
        return ()
    is_new_error = found.key == "uncaught" and not found.control.startswith('["')
    return found.key != "threw", not is_new_error, -changes[found.fingerprint], len(found.locator)


def _cause(
    source: Members, own: Sequence[Sighting], is_patch: bool, traced: Mapping[str, Members], fail_on: Impact
) -> Cause:
    members = source if is_patch else ()
    changes = Counter(each.difference.fingerprint for each in own)
    ordered = sorted(
        own,
        key=lambda one: (_telling_first(one, members), _plainest_check(one.difference, changes), one.difference.name),
    )
    first = ordered[0]
    names = sorted({each.difference.name for each in own})
    coded = next((each for each in ordered if each.difference.code), first).difference
    titled = first.difference
    if source[0].startswith(ANY_CONDITION):
        titled = titled.model_copy(update={"locator": ANY_CONDITION})
    return Cause(
        id=hash_value(source)[:ID_DIGITS],
        impact=first.impact,
        title=title_of(titled, members),
        members=members,
        is_traced=any(traced.get(name) for name in names),
        code=coded.code,
        differences=tuple(names),
        cells=tuple(dict.fromkeys(each.cell for each in own)),
        examples=tuple(dict.fromkeys((first.difference, coded))),
        trial=first.trial,
        fails=is_at_least(first.impact, fail_on),
    )
