"""How a trial ended, the errors that it raised, and the other hosts that it called."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from compatctl.judge.differences import difference, lasting
from compatctl.judge.facets.checks import checks_that_left
from compatctl.judge.keys import UNSEEN, Key, Sides, Value
from compatctl.records.summary import Difference
from compatctl.records.trial import PageError, TrialRecord
from compatctl.values import host_of, without_own_ports

NO_ERROR = "no such error"
_AND = "; also "
BREAKAGES = {
    "build-failed": "build",
    "boot-failed": "boot",
    "missed-step": "missed-step",
    "unsettled": "never-quiet",
    "hung": "hang",
    "crashed": "crash",
}
# Any other class could be the subject's own, and a difference's name must not depend on the subject.
_STANDARD_ERRORS = frozenset(
    "Error EvalError RangeError ReferenceError SyntaxError TypeError URIError AggregateError AbortError "  # noqa: SIM905
    "InvalidStateError NetworkError NotAllowedError SecurityError TimeoutError DataCloneError".split()
)
_V8_FRAME = (
    r"\n +at (?:[^\n(]*\([^\n]*?(?::\d+:\d+|<anonymous>|native|index \d+|:0x[0-9a-f]+)\)+"
    r"|(?:async )?\S+:\d+:\d+|(?:<anonymous>|[A-Za-z_$][\w$.]*)(?=\n|\Z))"
)
# A long message is cut short, often in the middle of its last frame.
_STACK = re.compile(rf"(?:{_V8_FRAME})+(?:\n *(?:at?(?: [^\n]*)?)?\Z)?|\n[^\n@]*@\w+://\S+")


def message_of(error: PageError) -> str:
    return without_own_ports(_STACK.sub("", error.message))


def error_keys(sides: Sides) -> Iterator[Key]:
    records, whole = sides.records, sides.whole
    for ending in sorted({each.ending for each in records} & BREAKAGES.keys()):
        # A trial that ran only some of it shows nothing by getting through.
        values = [True if each.ending == ending else UNSEEN if each.is_partial else False for each in records]
        step = next((len(each.steps) - 1 for each in records if each.ending == ending == "missed-step"), None)
        tell = partial(_ended, sides, BREAKAGES[ending])
        yield Key("error", BREAKAGES[ending], values, step=step, tell=tell, is_firm=True, is_breakage=True)
    raised = {at: _by_likeness(each) for at, each in enumerate(records) if at in whole or at in sides.subjects}
    for (locator, _), seen in sides.table(raised):
        shown = [UNSEEN if each is None and at not in whole else each for at, each in enumerate(seen)]
        texts = [set(each.split(_AND)) if isinstance(each, str) else set() for each in shown]
        lost = [] if sides.is_transparent else [at for at, each in enumerate(texts) if each <= texts[0]]
        place, is_new = next(each for each in shown if isinstance(each, str))[:80], sides.lacked_by_controls(shown)
        tell = partial(_raised, records, locator, shown)
        yield Key("error", locator, shown, "", place, tell=tell, allowed=lost, is_firm=True, is_breakage=is_new)
    if not sides.comparison.scenario.generates_calls:
        hosts = {at: {host_of(address): True for address in records[at].refused} for at in raised}
        for host, called in sides.table(hosts):
            others = [at for at, each in enumerate(called) if each is None]
            tell = partial(_called_outside, records, host)
            yield Key("request", "outside", called, "", host, tell=tell, allowed=others, is_breakage=True)


def _by_likeness(record: TrialRecord) -> dict[tuple[str, str], str]:
    """A message may hold a time or an id, and is still the same error."""
    found: dict[tuple[str, str], dict[str, str]] = {}
    for error in record.errors:
        locator = f"{error.kind}-{error.name}" if error.kind == "csp" or error.name in _STANDARD_ERRORS else error.kind
        text = f"{error.name}: {message_of(error)}" if error.name else message_of(error)
        found.setdefault((locator, re.sub(r"\w*\d\w*", "#", lasting(text))), {}).setdefault(lasting(text), text)
    return {name: _AND.join(sorted(texts.values())) for name, texts in found.items()}


def _raised(records: Sequence[TrialRecord], locator: str, values: Sequence[Value], one: int, other: int) -> Difference:
    usual, found = str(values[one] or NO_ERROR), str(values[other] or NO_ERROR)
    during = checks_that_left(records[other], found.split(_AND))
    return difference("error", locator, usual, found).model_copy(update={"during": during})


def _ended(sides: Sides, locator: str, one: int, other: int) -> Difference:
    usual, found = (sides.records[at].detail or "completed" for at in (one, other))
    # One bundler's refusal must not pass for another's.
    route = sides.comparison.name.row.app if locator == "build" and sides.comparison.candidate.app.install_route else ""
    # A server's output follows the first line, with ports and times that are never the same twice.
    return difference("error", locator, usual, found, route, [usual, found.partition("\n")[0]])


def _called_outside(records: Sequence[TrialRecord], host: str, _one: int, other: int) -> Difference:
    addresses = ", ".join(each for each in records[other].refused if host_of(each) == host)
    return difference("request", "outside", "none", addresses, change=[host])
