"""The verdict table, for pairs that GenClass's own harness recorded: one attempt each, and no requests."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from pydantic import JsonValue

from compatctl.genclass.upstream.file import CONTROL, PROMISES, Trial
from compatctl.judge.attempts import Resolution
from compatctl.judge.differences import difference
from compatctl.judge.results import PairResult, evidence_of
from compatctl.plan import trials
from compatctl.records.summary import Difference, Evidence
from compatctl.records.trial import Readiness

LATENT_BUG_SCENARIOS = ("a", "b")
POLL_COUNT = "statusTicks"
SEARCH_RESULTS = "dom:result"
_EVENTS = {"findings": "detect", "actions": "act"}
_LOOPBACK_ORIGIN = re.compile(r"\w+://(?:localhost|127\.0\.0\.1):\d+")


@dataclass(frozen=True)
class Pair:
    name: trials.Trial
    control: Trial | None
    repeat: Trial | None
    subject: Trial | None
    repeat_planned: bool

    @property
    def result(self) -> PairResult:
        name, resolution, control, subject = self.name, self.judgement, self.control, self.subject
        evidence = (
            None if resolution.verdict == "pass" else upstream_evidence(name, resolution.reason, resolution.differences)
        )
        result = PairResult(name, resolution, evidence, has_oracle=True)
        if not (control and control.ok and subject and subject.ok):
            return result
        has_failed, control_wrong, subject_wrong = (
            resolution.verdict == "fail",
            control.bug is not None,
            subject.bug is not None,
        )
        if _inactivity(subject) and not has_failed:
            return result  # A subject that was not active made no mistake, and must not count towards a rate.
        told = {
            key: [event.model_dump(exclude_none=True) for event in subject.events_of(kind)]
            for key, kind in _EVENTS.items()
        }
        stores = subject.stores and [store.model_dump() for store in subject.stores]
        probe = Readiness.model_validate(
            told | {"state": "ready", "decisions": len(subject.events_of("decide")), "stores": stores}
        )
        introduced = has_failed and subject_wrong and not control_wrong
        return replace(
            result, control_wrong=control_wrong, subject_wrong=subject_wrong, probe=probe, introduced_bug=introduced
        )

    @cached_property
    def judgement(self) -> Resolution:
        controls = [self.control, self.repeat] if self.repeat_planned else [self.control]
        if fault := next(filter(None, map(_control_fault, controls)), None):
            return Resolution("inconclusive", fault)
        if self.control is None or self.subject is None:
            return Resolution("inconclusive", "the subject's trial did not run")
        judgement = _judge(self.control, self.repeat, self.subject)
        if judgement.verdict == "fail" and self.repeat is None:
            reason = f"{judgement.reason}, but there is no second control to rule out chance"
            return Resolution("inconclusive", reason, 1, judgement.differences)
        return judgement


def upstream_evidence(name: trials.Trial, reason: str, found: Iterable[Difference]) -> Evidence:
    group = trials.Group("matrix", name.row, name.seed, ())
    return evidence_of(group.id, replace(name, mode=CONTROL), name, reason, 1, found)


def _control_fault(control: Trial | None) -> str | None:
    if control is None:
        return "a control did not run"
    if not control.ok:
        return f"a control did not complete: {control.error or 'no cause was recorded'}"
    if control.settle and not control.settle.settled:
        return "a control did not settle"
    if control.bug is not None and control.scenario not in LATENT_BUG_SCENARIOS:
        return f"a control was wrong where the app has no latent bug: {control.bug}"
    return None


def _judge(control: Trial, repeat: Trial | None, subject: Trial) -> Resolution:
    if not subject.ok or (subject.settle and not subject.settle.settled):
        ending = "did not settle" if subject.ok else subject.error or "did not complete"
        broke = difference("trial", "ending", "completed", ending)
        return Resolution("fail", "only the subject's trial did not complete", 1, (broke,))
    found = differences(control, subject)
    if _errors(subject) - _errors(control) - (_errors(repeat) if repeat else set()):
        errors_first = sorted(found, key=lambda each: each.facet != "error")
        return Resolution("fail", "only the subject's trial raised an error", 1, tuple(errors_first))
    if inactive := _inactivity(subject):
        return Resolution("inconclusive", f"the subject was not active: {inactive}")
    if repeat and (between_controls := differences(control, repeat)):
        return Resolution("inconclusive", f"the two controls differ in {between_controls[0].name}")
    if _keeps_promise(control, subject, {each.name for each in found}):
        return Resolution("pass")
    return Resolution("fail", f"the promise ({PROMISES[subject.mode]}) is broken", 1, found)


def _inactivity(subject: Trial) -> str | None:
    if subject.model is None or subject.model.state != "ready":
        return f"its model was {(subject.model and subject.model.state) or 'not loaded'}"
    for status in (subject.model, subject.status):
        if status and status.effective_mode not in (None, subject.mode):
            return f"it ran in {status.effective_mode}"
    return "it replaced no browser API" if subject.globals_native else None


def _keeps_promise(control: Trial, subject: Trial, differing: set[str]) -> bool:
    if PROMISES[subject.mode] == "transparent":
        return not differing
    differing = {name for name in differing if not name.startswith("error:")}
    if not differing:
        return True
    if control.bug is None or _stored_more(control, subject):
        return False
    # The file does not say whose results these are, so any results count as another prefix's.
    other_results = subject.scenario == "a" and differing == {SEARCH_RESULTS} and bool(subject.dom.get("result"))
    return subject.bug is None or other_results


def _stored_more(control: Trial, subject: Trial) -> bool:
    """Whether the server's lists show a write that the control did not make."""

    def entries(value: JsonValue) -> Counter[str]:
        return Counter(map(_shown, value)) if isinstance(value, list) else Counter()

    return any(entries(value) - entries(control.server.get(key)) for key, value in subject.server.items())


def _errors(trial: Trial) -> set[str]:
    return {_LOOPBACK_ORIGIN.sub("", message) for message in (*trial.errors, *trial.csp)}


def _shown(value: JsonValue) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True)


def differences(control: Trial, other: Trial) -> tuple[Difference, ...]:
    found = [
        difference(facet, key, _shown(left.get(key)), _shown(right.get(key)))
        for facet, left, right in (("dom", control.dom, other.dom), ("server", control.server, other.server))
        for key in sorted(left.keys() | right.keys())
        if left.get(key) != right.get(key) and (facet, key) != ("server", POLL_COUNT)
    ]
    if (control.bug is None) != (other.bug is None):
        found.append(difference("check", "oracle", control.bug or "right", other.bug or "right"))
    before, after = _errors(control), _errors(other)
    if before != after:
        gone, new = "; ".join(sorted(before - after)), "; ".join(sorted(after - before))
        found.append(difference("error", "page", gone, new))
    return tuple(found)
