"""The app's calls: how often each was made, with which headers, and in which order."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from compatctl.judge.differences import canonical, difference
from compatctl.judge.facets.schedule import compared_events
from compatctl.judge.facets.signatures import Signature, Signatures, calls_of, headers_of, what_changed
from compatctl.judge.keys import UNSEEN, Key, Sides, Value
from compatctl.records.summary import Difference
from compatctl.records.trial import ApiCall, TrialRecord
from compatctl.values import first_unequal, is_heartbeat

ON_TIME_MS = 20
MOST_LATE_READS = 5
_OUTSIDE_THE_API = ("app-server", "on-leave")
Calls = dict[Signature, list[ApiCall]]


def request_keys(sides: Sides) -> Iterator[Key]:
    signatures = Signatures(sides)
    signed = {at: [(signatures.of(call), call) for call in calls] for at, calls in signatures.calls.items()}
    grouped: dict[int, Calls] = {at: defaultdict(list) for at in signed}
    for at, calls in signed.items():
        for signature, call in calls:
            grouped[at][signature].append(call)
    usual = dict.fromkeys(signature for at in sides.whole if at < sides.controls for signature in grouped[at])
    unheard_of: dict[tuple[str, str], list[Signature]] = defaultdict(list)
    for signature in dict.fromkeys(each for at in sides.whole for each in grouped[at] if each not in usual):
        unheard_of[signature.route, signature.endpoint].append(signature)  # It may have another id in each trial.
    for alike in (*([each] for each in usual), *unheard_of.values()):
        yield _count(sides, grouped, alike)
    for signature in usual:
        yield from _headers(sides, {at: own for at in sides.whole if (own := grouped[at].get(signature))}, signature)
    yield from signatures.varying_fields()
    yield from _orders(sides, {at: signed[at] for at in sides.whole})
    if not sides.is_transparent:
        yield from sides.beside_the_first(partial(_unsent_reads, signatures), only_subjects=True)


def _count(sides: Sides, grouped: dict[int, Calls], alike: Sequence[Signature]) -> Key:
    made = {at: [call for each in alike for call in own.get(each, ())] for at, own in grouped.items()}
    signature, call, first = alike[0], next(each for own in made.values() for each in own), made[0]
    is_periodic = _is_periodic(sides, next(own for own in made.values() if own))
    is_uncounted = is_periodic and (sides.records[0].clock == "real" or signature.route in _OUTSIDE_THE_API)
    # A trial that ended early may lack any call, but has no reason to send a write more often.
    counts: list[Value] = [
        len(own) if at in sides.whole or (call.writes and len(own) > len(first) > 0 and not is_periodic) else UNSEEN
        for at, own in made.items()
    ]

    def is_allowed(at: int) -> bool:
        own = len(made[at])
        if is_uncounted and own and first and (call.poll or len(first) / 2 <= own < 1.5 * len(first) + 1):
            return True
        if sides.is_transparent:
            return False
        if not call.writes:
            return not _goes_on_by_itself(sides, made[at], first)
        retried, usually = (_retries(sides.records[side], made[side]) for side in (at, 0))
        return own > 0 and (own <= len(first) or own - retried <= len(first) - usually)

    def tell(one: int, other: int) -> Difference:
        texts = [each.text for each in alike if grouped[other].get(each)] or [signature.text]
        usual, found = (f"{len(made[at])} x {'; '.join(texts)}" for at in (one, other))
        # A call that went missing while another came to the same place has been changed.
        lacking, having = (one, other) if len(made[one]) < len(made[other]) else (other, one)
        twins = (
            own[0]
            for each, own in grouped[lacking].items()
            if own and _path(each) == _path(signature) and len(own) > len(grouped[having].get(each, ()))
        )
        if twin := next(twins, None):
            kind, was, now = what_changed(made[one][0], twin) if having == one else what_changed(twin, made[other][0])
            return difference("request", signature.route, was, now, change=[usual, found], kind=kind)
        return difference("request", signature.route, usual, found, kind="repeats" if lacking == one else "loses")

    is_a_write = call.writes and not is_periodic
    return Key(
        "request",
        signature.route,
        counts,
        place=signature.endpoint,
        step=call.step if sides.comparison.candidate.site and not call.on_leave else None,
        tell=tell,
        allowed=[at for at in sides.subjects if is_allowed(at)],
        is_firm=is_a_write or signature.route not in _OUTSIDE_THE_API,
        is_loose=not is_a_write and signature.route in _OUTSIDE_THE_API,
        is_purpose=is_a_write
        and bool(first)
        and call.body is not None
        and 0 < call.step < len(sides.records[0].steps) - 1,
    )


def _path(signature: Signature) -> str:
    return signature.endpoint.split(" ")[1]


def _is_periodic(sides: Sides, calls: Sequence[ApiCall]) -> bool:
    """A poll or a keep-alive, which comes by itself while the page is open, whatever the user does."""
    call, last = calls[0], len(sides.records[0].steps) - 1
    if call.poll or not sides.comparison.candidate.site:
        return call.poll
    is_left_running = len(calls) > 2 and sum(each.step >= last for each in calls) > 1
    return is_left_running or is_heartbeat(canonical(call.body)) or is_heartbeat(call.path)


def _goes_on_by_itself(sides: Sides, calls: Sequence[ApiCall], usual: Sequence[ApiCall]) -> bool:
    """A scripted page must come to rest. A real app's need not, so reads without end show only by their number."""
    last = len(sides.records[0].steps) - 1
    late, usually = (sum(each.step >= last for each in own) for own in (calls, usual))
    return sides.comparison.candidate.site is not None and late > 2 * usually + MOST_LATE_READS


def _retries(record: TrialRecord, calls: Sequence[ApiCall]) -> int:
    """Each refusal excuses one twin that is sent after it. A twin that was already on its way is no retry."""
    if calls and calls[0].route in _OUTSIDE_THE_API:
        return sum(_was_refused(each) for each in calls[:-1])
    faults = retries = 0
    for event in record.schedule:
        if event.call is not None and any(record.requests[event.call] is each for each in calls):
            faults += event.kind == "answer" and _was_refused(record.requests[event.call])
            retries += event.kind == "request" and faults > retries
    return retries


def _was_refused(call: ApiCall) -> bool:
    """A lost commit was stored, so sending it again stores it twice."""
    return call.staged == "offline" or ((call.status or 0) >= 400 and call.staged != "lost-commit")


def _headers(sides: Sides, made: dict[int, list[ApiCall]], signature: Signature) -> Iterator[Key]:
    sent = {at: [headers_of(call) for call in calls] for at, calls in made.items()}
    for name in dict.fromkeys(name for at, own in sent.items() if at < sides.controls for each in own for name in each):
        had = {at: {each.get(name, "absent") for each in own} for at, own in sent.items()}
        usual, (first, *_) = next(iter(had.values())), sent.values()
        # A call that is added or left out is counted, and says nothing of the others' headers.
        allowed = [
            at
            for at, own in had.items()
            if (len(sent[at]) < len(first) and own <= usual) or (len(sent[at]) > len(first) and usual <= own)
        ]
        values = sides.values(had, lambda own: " | ".join(sorted(own)))
        yield Key(
            "request",
            signature.route,
            values,
            name,
            f"{signature.endpoint}, the header {name}",
            allowed=allowed,
            change="referrer" if name == "referer" else "headers",
        )


def _orders(sides: Sides, signed: dict[int, list[tuple[Signature, ApiCall]]]) -> Iterator[Key]:
    """It counts among the writes to one resource, and on the virtual clock among the API's calls after the load."""
    is_exact = sides.is_transparent and sides.records[0].clock == "virtual"
    lanes: dict[str, dict[int, list[Signature]]] = defaultdict(lambda: {at: [] for at in signed})
    for at, calls in signed.items():
        for signature, call in calls:
            if call.writes and not is_heartbeat(canonical(call.body)):
                lanes[call.resource or _path(signature)][at].append(signature)
            # A poll keeps its own time, which a few milliseconds can move past an unrelated call.
            if is_exact and signature.route not in _OUTSIDE_THE_API and not (call.during_load or call.poll):
                lanes["the API"][at].append(signature)
    for name, lane in lanes.items():
        counts = [Counter(own) for own in lane.values()]
        shared = {signature for signature, count in counts[0].items() if all(own[signature] == count for own in counts)}
        orders = {at: tuple(each for each in own if each in shared) for at, own in lane.items()}
        if orders[0]:
            values, tell = sides.values(orders, tuple), partial(_reordered, orders)
            yield Key("request", orders[0][0].route, values, "order", f"the order of calls to {name}", tell=tell)


def _reordered(orders: dict[int, tuple[Signature, ...]], one: int, other: int) -> Difference:
    usual, found = (orders[at][first_unequal(orders[one], orders[other]) or 0] for at in (one, other))
    moved = [[was.text, now.text] for was, now in zip(orders[one], orders[other], strict=True) if was != now]
    change = moved if len(moved) > 2 else None  # One swap is told whole by the two values.
    return difference("request", usual.route, f"next {usual.text}", f"next {found.text}", "order", change, "order")


def _unsent_reads(
    signatures: Signatures, control: TrialRecord, subject: TrialRecord
) -> Iterator[tuple[str, Difference]]:
    """Reads that never reached the server, though nothing raced or failed and the subject held none back."""
    events = [event for event in compared_events(control) if event.call is not None]
    is_orderly = all(first.call == second.call for first, second in zip(events[::2], events[1::2], strict=False))
    if control.clock == "real" or not is_orderly or any((call.status or 0) >= 400 for call in control.requests):
        return
    usual, sent = (
        {
            signatures.of(r.requests[e.call]): e.at_ms
            for e in r.schedule[::-1]
            if e.kind == "request" and e.call is not None
        }
        for r in (control, subject)
    )
    # An app may abort a request while it is held.
    if all(at_ms <= max(0, usual.get(signature, at_ms)) + ON_TIME_MS for signature, at_ms in sent.items()):
        reads = Counter(signatures.of(call) for call in control.requests if not (call.writes or call.poll))
        for each in reads.keys() - sent.keys():
            yield (
                each.text,
                difference("request", each.route, f"{reads[each]} x {each.text}", f"0 x {each.text}", kind="loses"),
            )


def added_headers(control: TrialRecord, subject: TrialRecord) -> set[str]:
    ours, theirs = ({name for call in calls_of(each) for name in call.headers} for each in (control, subject))
    return theirs - ours if ours else set()
