"""Sorts a run's differences by fault: the part of the subject that makes them, and the kind of change."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from compatctl.definitions.scenario import Scenario
from compatctl.judge.cause_titles import CONDITION, CONDITIONS, NO_ARGUMENTS
from compatctl.judge.differences import lasting, worst_change
from compatctl.judge.impact import GRAVEST_FIRST, OF_A_REQUEST
from compatctl.programs.histories import HISTORIES
from compatctl.records.calls import FRAME, NAME, ORDINARY, is_member
from compatctl.records.summary import Difference
from compatctl.values import Change, Impact

LEAST_ALIKE = 4
_PLAINEST_FIRST = ("call", "check", "error", "request", "server", "dom", "storage", "page", "look", "time")
_SPREADING: tuple[Change, ...] = ("throws", "never-ends", "repeats", "loses", "result")
"""Where an ordinary call changes so, its other forms go wrong in many ways."""
_THROWS_ITS_OWN = re.compile(r"(throws|rejects with) (Range|Reference)?Error\b")
"""A wrong value leads to a TypeError or to one of the browser's exceptions. These are a fault of their own."""

Members = tuple[str, ...]


class Fault(NamedTuple):
    source: Members
    """The members that make it, or else a name for where it showed."""
    kind: str


@dataclass(frozen=True, eq=False)
class Sighting:
    difference: Difference
    impact: Impact
    cell: str
    trial: str
    scenario: Scenario | None = None

    @property
    def is_of_one_call(self) -> bool:
        return self.difference.facet in ("call", "check") and self.impact != "app"


def by_fault(
    sightings: Sequence[Sighting], traced: Mapping[str, Members], brought_by: Mapping[str, str]
) -> dict[Fault, list[Sighting]]:
    """In each, the most telling comes first."""
    ordered, traced = sorted(sightings, key=_telling_first), with_guesses(sightings, traced)
    faults = _of_single_calls([each for each in ordered if each.is_of_one_call], traced)
    faults |= _of_the_rest(ordered, faults, traced)
    faults |= _of_logged_errors(faults, brought_by)
    grouped: dict[Fault, list[Sighting]] = defaultdict(list)
    for each in sorted(ordered, key=lambda each: (GRAVEST_FIRST.index(each.impact), _is_another_members(each, traced))):
        grouped[faults[each]].append(each)
    return grouped


def _of_logged_errors(faults: Mapping[Sighting, Fault], brought_by: Mapping[str, str]) -> dict[Sighting, Fault]:
    """A library that fails under a condition often logs that too. What an ordinary page logs is a fault of its own."""
    shown = {each.difference.shown_as: fault for each, fault in faults.items()}
    logged = [each for each in faults if each.difference.name == "error:console"]
    on_any_page = {each.difference.sought_as for each in logged if each.impact == "app"}
    return {
        each: shown[brought_by[name]]
        for each in logged
        if (name := each.difference.sought_as) not in on_any_page and brought_by.get(name) in shown
    }


def like_the_first(cause: Sequence[Sighting]) -> list[Difference]:
    """A cause is named by its first difference, so only code for these shows what its title says."""
    kind = cause[0].impact, cause[0].difference.change
    return [each.difference for each in cause if (each.impact, each.difference.change) == kind]


def _is_another_members(each: Sighting, traced: Mapping[str, Members]) -> bool:
    """A program for setRequestHeader also sends, and may show a fault of send."""
    found = each.difference
    own = found.locator.removeprefix(FRAME)
    return found.facet == "call" and is_member(found.locator) and own not in traced.get(found.sought_as, (own,))


def with_guesses(sightings: Sequence[Sighting], traced: Mapping[str, Members]) -> dict[str, Members]:
    """Where nothing was traced, a generated call names its member. A frame's patch is taken for the page's."""
    calls = [e.difference for e in sightings if e.difference.facet == "call" and is_member(e.difference.locator)]
    patched, found = sorted({each.locator.removeprefix(FRAME) for each in calls}), dict(traced)
    for each in (each for each in calls if not found.get(each.sought_as)):
        # A program for deleteRule may first differ in its call of addRule. Its code ends with that call.
        own, words = each.locator.removeprefix(FRAME), re.findall(r"\w+", each.code.rpartition("\n")[2])
        others = () if each.change in OF_A_REQUEST else patched  # Such code ends by waiting for the request.
        guess = next((name for name in (own, *others) if name.rpartition(".")[2] in words), own)
        found[each.sought_as] = (_seen_to_change_so(each, calls, traced, guess),)
    return found


def _seen_to_change_so(
    found: Difference, calls: Sequence[Difference], traced: Mapping[str, Members], guess: str
) -> str:
    """Putting a member back also removes another library's wrapper of it, so such a history cannot be traced."""
    alike = [member for each in calls if each.change == found.change for member in traced.get(each.sought_as, ())]
    if found.key not in HISTORIES or guess in alike or found.change not in OF_A_REQUEST:
        return guess
    return next((member for member in alike if f"{member.rpartition('.')[2]}(" in found.code), guess)


def _of_single_calls(sightings: Sequence[Sighting], traced: Mapping[str, Members]) -> dict[Sighting, Fault]:
    by_source: dict[Members, list[Sighting]] = defaultdict(list)
    faults, conditions = {}, [each for each in sightings if each.difference.locator.startswith(CONDITION)]
    alike = Counter((each.difference.key, each.difference.fingerprint) for each in conditions)
    for each in sightings:
        found, members = each.difference, traced.get(each.difference.sought_as, ())
        # If fetch fails under 12 conditions of 13, no condition is the reason.
        is_general = alike[found.key, found.fingerprint] > len(CONDITIONS) / 2
        if (each in conditions and not is_general) or found.locator.startswith(NAME):
            faults[each] = Fault((), found.locator)
        else:
            by_source[members or (found.key if each in conditions else _untraced_source(found),)].append(each)
    for source, own in by_source.items():
        faults |= _of_one_source(source, own)
    return _joined(sightings, faults)


def _of_one_source(source: Members, own: Sequence[Sighting]) -> dict[Sighting, Fault]:
    def changes(among: Iterable[Sighting]) -> list[Change]:
        return [each.difference.change for each in among]

    plain = [each for each in own if not (_has_a_history(each) or each.difference.locator.startswith(CONDITION))]
    usual = changes(each for each in plain if each.impact == "api")
    spreading = [each for each in usual if each in _SPREADING]
    others = [each for each in changes(own) if each not in ("accepts", "inspection")]
    of_ordinary_calls = changes(each for each in own if each.difference.key == ORDINARY)
    accepted = {each.difference.key for each in own if each.difference.change == "accepts"}
    swallows_errors = NO_ARGUMENTS in accepted and len(accepted - {"refused"}) > 2

    refusals = {each.difference.name for each in own if _THROWS_ITS_OWN.match(each.difference.subject)}
    if "throws" in spreading:
        refusals = set()

    def fault_of(each: Sighting) -> Fault:
        found, kind = each.difference, each.difference.change
        # A class that is replaced also loses its methods' wrappers, with no history of its own to blame.
        is_of_its_class = found.locator.startswith(f"{source[0]}.prototype.") and kind in changes(plain)
        if is_of_its_class:
            return Fault(source, kind)
        if _has_a_history(each) and kind not in usual and not spreading:
            return Fault((), _habit(found, own))
        # These two are one habit each, however many members have it.
        if kind == "inspection":
            return Fault((), kind)
        if kind == "accepts" and found.key in (NO_ARGUMENTS, "detached") and not swallows_errors:
            return Fault((), f"{kind} {found.key}")
        if found.facet == "call" and kind not in of_ordinary_calls:
            kind = _worst_of_its_form(each, own)
        if spreading and kind in (*_SPREADING, "error") and found.name not in refusals:
            return Fault(source, worst_change(spreading))
        is_a_side_effect = kind == "accepts" and others and not swallows_errors
        if is_a_side_effect or found.locator.startswith(CONDITION) or (_has_a_history(each) and kind not in usual):
            kind = worst_change(spreading or usual or others)
        return Fault(source, kind)

    return {each: fault_of(each) for each in own}


def _worst_of_its_form(one: Sighting, of_its_source: Sequence[Sighting]) -> Change:
    """Options that are ignored lose the method in one call and the body in the next."""
    alike = [each for each in of_its_source if each.difference.name == one.difference.name]
    gravest = min((each.impact for each in alike), key=GRAVEST_FIRST.index)
    return worst_change(each.difference.change for each in alike if each.impact == gravest)


def _untraced_source(found: Difference) -> str:
    """The error's own words, or else the family of its check, such as `xhr`."""
    is_an_error = found.facet == "check" and found.key in ("uncaught", "threw") and found.change == "throws"
    return _without_numbers(found.subject) if is_an_error else found.locator.partition("-")[0]


def _without_numbers(text: str) -> str:
    return re.sub(r"\w*\d\w*", "#", lasting(text))


def _joined(sightings: Sequence[Sighting], faults: Mapping[Sighting, Fault]) -> dict[Sighting, Fault]:
    """If 30 event handlers each give a function where they gave null, that is one fault. A few may be a coincidence."""
    telling = {faults[each]: each.difference for each in reversed(sightings) if faults[each].source}
    likeness = {fault: f"{fault.kind} {found.fingerprint}" for fault, found in telling.items() if found.facet == "call"}
    times = Counter(likeness.values())
    return {
        each: Fault((), likeness[fault]) if times[likeness.get(fault, "")] >= LEAST_ALIKE else fault
        for each, fault in faults.items()
    }


def _has_a_history(each: Sighting) -> bool:
    return each.difference.facet == "call" and each.difference.key in HISTORIES


def _habit(found: Difference, of_its_source: Sequence[Sighting]) -> str:
    """The simplest history that shows its kind of change. Members that go wrong alike in it have one fault."""
    forms = {each.difference.key for each in of_its_source if each.difference.change == found.change}
    return f"{next(form for form in HISTORIES if form in forms)} {found.change}"


def _of_the_rest(
    sightings: Sequence[Sighting], of_calls: Mapping[Sighting, Fault], traced: Mapping[str, Members]
) -> dict[Sighting, Fault]:
    """One harm shows in many ways at once: in a request, on the server and on the page."""
    together: dict[tuple[str, Members], list[Sighting]] = defaultdict(list)
    for each in (each for each in sightings if each not in of_calls):
        together[each.trial, traced.get(each.difference.sought_as, ())].append(each)
    by_name: dict[str, Fault] = {}
    # What also shows in a trial in which the app works is a fault of its own, so those trials come first.
    for (trial, members), own in sorted(together.items(), key=lambda item: any(map(_is_the_apps_work, item[1]))):
        work = [each.difference for each in own if _is_the_apps_work(each)]
        known = (by_name[each.sought_as] for each in work if each.sought_as in by_name)
        lead = next(known, None) or (_own_fault(work[0], members, of_calls) if work else None)
        checks = {of_calls[each] for each in of_calls if each.trial == trial}
        for each in own:
            found = each.difference
            quoting = (of_calls[one] for one in of_calls if found.facet == "error" and _quotes(one, found))
            fault = _own_fault(found, members, of_calls)
            if each.impact != "app":
                if found.name == "error:console" and not members:
                    fault = Fault((), "logs")  # No check tells of it, and a library often logs one trouble twice.
                elif len(checks) == 1 and not members:
                    fault = min(checks)
                fault = next(quoting, fault)
            elif lead and not _is_a_write(found) and found.name != "look:added":
                fault = lead
            by_name.setdefault(found.sought_as, fault)
    faults = {each: by_name[each.difference.sought_as] for each in sightings if each not in of_calls}
    # An error that comes on every page comes under every condition too.
    for error in (each for each in list(faults) if each.difference.facet == "error" and each.impact == "app"):
        faults |= {each: faults[error] for each in of_calls if _quotes(each, error.difference)}
    return faults


def _quotes(check: Sighting, error: Difference) -> bool:
    found = check.difference
    is_its_own = found.locator in error.during or error.subject[:60] in found.subject
    return found.key in ("uncaught", "threw") and is_its_own


def _is_the_apps_work(each: Sighting) -> bool:
    found = each.difference
    is_content = found.facet in ("request", "server", "dom", "oracle") and found.locator != "outside"
    return is_content or found.name in ("error:missed-step", "error:boot", "page:back")


def _is_a_write(found: Difference) -> bool:
    return found.facet == "request" and bool(re.match(r"POST|PUT|PATCH|DELETE", found.place))


def _own_fault(found: Difference, members: Members, of_calls: Mapping[Sighting, Fault]) -> Fault:
    """An app makes ordinary calls, so what a member does to it is what that member does to those."""
    ordinary = [
        fault for each, fault in of_calls.items() if members and fault.source == members and each.impact == "api"
    ]
    is_of_a_call = found.facet == "request" and found.change != "result"
    if ordinary and not (
        is_of_a_call and all(each.kind != found.change and each.kind not in _SPREADING for each in ordinary)
    ):
        return next((each for each in ordinary if each.kind == found.change), ordinary[0])
    if is_of_a_call:
        return Fault(members, found.change)
    if found.facet == "error" and not members:
        return Fault((), _without_numbers(found.sought_as))
    if members:
        return Fault(members, "result")
    return Fault(
        (), found.name if found.facet in ("page", "check", "request") or found.locator == "added" else found.facet
    )


def _telling_first(each: Sighting) -> tuple[object, ...]:
    found = each.difference
    facet = _PLAINEST_FIRST.index(found.facet) if found.facet in _PLAINEST_FIRST else len(_PLAINEST_FIRST)
    # The step at which the page parted says more than a later one that could not be taken, and a request still more.
    facet = _PLAINEST_FIRST.index("server") if found.after and found.facet == "dom" else facet
    facet = _PLAINEST_FIRST.index("dom") if found.name == "error:missed-step" else facet
    facet = 0 if found.name == "page:back" else facet  # A page that is loaded again also asks again.
    # A check that throws differs in every field, and only the error says why.
    is_the_change = found.key in ("threw", "uncaught", found.change) or found.facet != "check"
    is_plain = not (found.change == "accepts" or found.locator.startswith((CONDITION, FRAME)) or _has_a_history(each))
    # The check in which an error came says more than the error alone.
    is_plain = is_plain and not (found.facet == "error" and each.impact != "app")
    is_unusual = found.facet == "call" and found.key != ORDINARY
    place = not _is_a_write(found), not is_the_change, is_unusual, len(found.code), len(found.locator), found.name
    return GRAVEST_FIRST.index(each.impact), not is_plain, facet, *place
