"""Why a pass would say nothing: the app never worked, was never used, or the subject never started."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from compatctl.definitions.step import INPUTS
from compatctl.judge.facets.signatures import endpoint_of
from compatctl.judge.facets.tree import Forest
from compatctl.plan.spec import Comparison
from compatctl.records.trial import ApiCall, TrialRecord

MOST_NAMED = 3
_NOT_SIGNED_IN = (401, 403)
_REFUSALS = (*_NOT_SIGNED_IN, 404, 405, 407, 410, 429)
"""Any other status of 400 to 499 is an app's own answer to what was typed."""


def why_hollow(comparison: Comparison, controls: Sequence[TrialRecord]) -> str | None:
    control, site = controls[0], comparison.candidate.site
    if site and comparison.boot_check == "second-visit":  # The first visit answers for whether the app works.
        return None
    if why := why_unanswered(comparison, controls) or why_failing(comparison, control):
        return why
    has_inputs = any(step.action in INPUTS for step in comparison.scenario.steps)
    if site and not (site.test or comparison.boot_check) and not (has_inputs and has_had_effect(control)):
        outside = control.refused and f" (it was refused {control.refused[0]}; name that with --origin)"
        raised = control.errors and f" (without the subject it raises: {control.errors[0].message[:100]})"
        return f"the page only loaded: no input had an effect{outside or raised or ''}. Give a --flow that uses the app"
    return None


def why_unanswered(comparison: Comparison, controls: Sequence[TrialRecord]) -> str | None:
    # Checks call addresses that fail on purpose.
    if (refused := controls[0].refused_calls) and not comparison.scenario.runs_code:
        advice = "; name its origin with --origin, or with --block if the app can do without it"
        told = f"the app's own call to {refused[0]} was refused, so what depends on it was not compared"
        return told + (advice if comparison.candidate.site else "")
    return next((each for each in controls[0].unanswered if all(each in other.unanswered for other in controls)), None)


def why_failing(comparison: Comparison, control: TrialRecord) -> str | None:
    """A scripted route fails only as it was staged, and what follows a held-back write has no true state to meet."""
    site, own = comparison.candidate.site, [each for each in control.other_calls or () if each.method != "MESSAGE"]
    if comparison.scenario.runs_code or any(step.offline for step in comparison.scenario.steps):
        return None
    for of_pages in (True,) if site and site.backend_answers else (True, False):
        calls = _outcomes(control, of_pages=of_pages)
        failed = {name: how for name, how in calls.items() if how}
        if 2 * len(failed) <= len(calls) or (
            not of_pages and _works_alone(own, failed, is_folder=bool(site and site.side.folder_hash is not None))
        ):
            continue
        how = Counter(failed.values()).most_common(1)[0][0]
        example = next(name for name in failed if failed[name] == how)
        kind = "pages" if of_pages else "calls"
        others = [name for name in failed if name != example][:MOST_NAMED]
        also = f" (also failed: {', '.join(others)})" if others else ""
        return f"without the subject, {len(failed)} of the app's {len(calls)} {kind} failed: {example} {how}{also}"
    return None


def are_most_calls_answered(records: Sequence[TrialRecord]) -> bool:
    """Of all of a crawl's flows. One of them may then use only a feature that the backend refuses."""
    calls = {name: how for each in records for name, how in _outcomes(each, of_pages=False).items()}
    return 2 * sum(map(bool, calls.values())) < len(calls)


def _outcomes(record: TrialRecord, *, of_pages: bool) -> dict[str, str | None]:
    """How each call failed the first time that it was made, if it did. One that a sign-in then let through did not."""
    own = (each for each in record.other_calls or () if each.method != "MESSAGE")
    made = (e for e in takewhile(lambda call: call.fate != "held-back", own) if not (e.on_leave or e.staged))
    telling: dict[str, ApiCall] = {}
    for call in (each for each in (*record.requests, *made) if each.is_page == of_pages):
        if telling.setdefault(name := f"{call.method} {call.path}", call).status in _NOT_SIGNED_IN:
            telling[name] = call
    return {name: _how_it_failed(call, record) for name, call in telling.items()}


def _how_it_failed(call: ApiCall, record: TrialRecord) -> str | None:
    if call.route:
        return None
    if call.path.partition("://")[2] in record.refused_by_cors:
        return "was refused by CORS; give an origin that the backend allows with --page-origin"
    if call.status is None:
        return "was never answered"
    advice = "; give a --login that signs in" if call.status in _NOT_SIGNED_IN else "; is its backend running?"
    return f"got {call.status}{advice}" if call.status >= 500 or call.status in _REFUSALS else None


def _works_alone(calls: Sequence[ApiCall], failed: dict[str, str], *, is_folder: bool) -> bool:
    """An app that needs no backend may still ask once for a file or a user that it can do without."""
    scripted = [each for each in calls if not each.is_page]
    on_load = {
        endpoint_of(each) for each in scripted if each.step == 0 and not each.writes and (each.status or 0) < 500
    }
    return bool(scripted) and (is_folder or len(failed) == 1) and all(endpoint_of(each) in on_load for each in scripted)


def has_had_effect(record: TrialRecord) -> bool:
    """A link changes the address even in an app that never started, so that is none."""
    outlines = {each.outline for each in Forest().documents(record) if each}
    return len(outlines) > 1 or len({each.calls for each in record.steps[:-1]}) > 1


def shows_activity(control: TrialRecord, subject: TrialRecord) -> bool:
    """By what every trial records. A survey sees more."""
    ours, theirs = (
        (
            each.activity.replaced,
            each.activity.workers,
            each.outside_root,
            each.refused,
            each.errors,
            {kind: set(held) for kind, held in (each.storage or {}).items()},
        )
        for each in (control, subject)
    )
    return ours != theirs or bool(subject.activity.rewrapped or subject.activity.collector_hits)
