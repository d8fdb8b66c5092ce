"""Which requests of a real app are calls that a bad network can disturb, and which of them a seed makes fail."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from compatctl.backend.site.matching import Request, place_of, shape_of
from compatctl.backend.site.messages import Asked, Reply
from compatctl.backend.site.writes import is_write
from compatctl.definitions.step import INPUTS
from compatctl.plan.latencies import draw
from compatctl.plan.network import Schedule, Turn
from compatctl.plan.spec import SiteBackend
from compatctl.records.recording import SOCKET, Exchange, Recording
from compatctl.values import NETWORKS, Network, is_keep_alive


class RecordedCall(NamedTuple):
    turn: Turn
    at_its_place: tuple[str, int]
    """Its method and path, and how many calls to those came before it."""
    step: int
    writes: bool
    is_post: bool
    is_beside_a_page: bool
    """Its step also loads a page."""


def is_call(request: Request, purpose: str | None, site: SiteBackend) -> bool:
    """One that a script makes. What a suite asks from Node has no purpose, like all on a plain host elsewhere."""
    is_scripts = purpose == "empty" or (purpose is None and not site.test)
    is_a_beat = is_keep_alive(request.address.partition("?")[0], request.body)
    return is_scripts and request.method not in ("OPTIONS", SOCKET) and not is_a_beat


def name_of(request: Request) -> int:
    """Without the ids, times and counts that may be others on each visit."""
    return draw((0, 2**48), shape_of(Asked(request.method, request.address, re.sub(r"\d+", "0", request.body))))


def recorded_calls(recording: Recording, site: SiteBackend) -> list[RecordedCall] | None:
    """Those after the load and the sign-in. None for a live backend or a HAR file, which do not tell of steps."""
    if site.target.is_live or site.target.has_har:
        return None
    own, seen, calls = recording.of(site.test.id if site.test else site.name), Counter[int | str](), []
    loading = {each.step for each in own if _is_page(each)}
    for each in (each for each in own if is_call(each, each.purpose, site) and not _is_page(each)):
        turn = Turn(name := name_of(each), seen[name])
        at_its_place = (place := place_of(each)), seen[place]
        seen.update((name, place))
        is_stream = each.is_timed or "text/event-stream" in Reply(0, each.headers).header("content-type")
        if not (each.is_asset or is_stream or each.failure) and (site.test or each.step > site.login_steps):
            writes = is_write(each.method, each.address, each.body)
            is_post = writes and each.method == "POST"
            calls.append(RecordedCall(turn, at_its_place, each.step, writes, is_post, each.step in loading))
    return calls


def _is_page(exchange: Exchange) -> bool:
    """Where the browser did not tell, by its answer: a page, or the redirect that follows a form."""
    reply = Reply(0, exchange.headers)
    looks_like_one = "html" in reply.header("content-type") or bool(reply.header("location"))
    return exchange.purpose == "document" or (exchange.purpose is None and looks_like_one)


def _candidates(calls: Sequence[RecordedCall], site: SiteBackend, network: Network | None) -> list[RecordedCall]:
    if not site.test:
        # What comes while the user only waits, or after the last step, may not come in a replay at all.
        steps = dict(enumerate(site.scenario.steps, 1))
        acts = INPUTS if network == "offline" else (*INPUTS, "goto", "reload", "back")
        calls = [each for each in calls if each.step in steps and steps[each.step].action in acts]
    if network == "offline" and not site.test:  # Offline, the browser would show a page of its own.
        return [each for each in calls if not each.is_beside_a_page]
    return [each for each in calls if each.writes or network != "lost-commit"]


def networks_among(calls: Sequence[RecordedCall], site: SiteBackend) -> tuple[Network, ...]:
    """Those that have something to disturb."""
    return tuple(each for each in NETWORKS if _candidates(calls, site, each))


def victim_among(calls: Sequence[RecordedCall], site: SiteBackend, schedule: Schedule) -> RecordedCall | None:
    """The seeds take turns between writes and reads, and go through each kind before they repeat a call."""
    calls = _candidates(calls, site, schedule.network) if schedule.fault else []
    reads = sorted((each for each in calls if not each.writes), key=lambda each: each.turn)
    if not (kinds := [own for own in ([each for each in calls if each.writes], reads) if own]):
        return None
    lap, kind = divmod(schedule.seed - 1, len(kinds))
    return kinds[kind][lap % len(kinds[kind])]
