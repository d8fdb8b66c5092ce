"""The verdict table, for pairs that GenClass's own harness recorded: one attempt each, and no requests."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from pydantic import JsonValue

from compatctl.judge.upstream_file import PROMISES, Trial
from compatctl.records.base import Verdict
from compatctl.records.summary import Difference

LATENT_BUG_SCENARIOS = ("a", "b")
POLL_COUNT = "statusTicks"
SEARCH_RESULTS = "dom:result"
_LOOPBACK_ORIGIN = re.compile(r"\w+://(?:localhost|127\.0\.0\.1):\d+")


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    reason: str = ""
    differences: tuple[Difference, ...] = ()


@dataclass(frozen=True)
class Pair:
    seed: int
    control: Trial | None
    repeat: Trial | None
    subject: Trial | None
    repeat_planned: bool

    @property
    def completed(self) -> tuple[Trial, Trial] | None:
        """The control and the subject's trial, if both have an outcome."""
        if self.control and self.control.ok and self.subject and self.subject.ok:
            return self.control, self.subject
        return None

    @cached_property
    def judgement(self) -> Judgement:
        controls = [self.control, self.repeat] if self.repeat_planned else [self.control]
        if fault := next(filter(None, map(_control_fault, controls)), None):
            return Judgement("inconclusive", fault)
        if self.control is None or self.subject is None:
            return Judgement("inconclusive", "the subject's trial did not run")
        judgement = _judge(self.control, self.repeat, self.subject)
        if judgement.verdict == "fail" and self.repeat is None:
            reason = f"{judgement.reason}, but there is no second control to rule out chance"
            return Judgement("inconclusive", reason, judgement.differences)
        return judgement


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


def _judge(control: Trial, repeat: Trial | None, subject: Trial) -> Judgement:
    if not subject.ok or (subject.settle and not subject.settle.settled):
        ending = "did not settle" if subject.ok else subject.error or "did not complete"
        broke = Difference(name="trial:ending", control="completed", subject=ending)
        return Judgement("fail", "only the subject's trial did not complete", (broke,))
    found = differences(control, subject)
    if _errors(subject) - _errors(control) - (_errors(repeat) if repeat else set()):
        errors_first = sorted(found, key=lambda difference: not difference.name.startswith("error:"))
        return Judgement("fail", "only the subject's trial raised an error", tuple(errors_first))
    if inactive := inactivity(subject):
        return Judgement("inconclusive", f"the subject was not active: {inactive}")
    if repeat and (between_controls := differences(control, repeat)):
        return Judgement("inconclusive", f"the two controls differ in {between_controls[0].name}")
    if _keeps_promise(control, subject, {difference.name for difference in found}):
        return Judgement("pass")
    return Judgement("fail", f"the promise ({PROMISES[subject.mode]}) is broken", found)


def inactivity(subject: Trial) -> str | None:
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
        Difference(name=f"{facet}:{key}", control=_shown(left.get(key)), subject=_shown(right.get(key)))
        for facet, left, right in (("dom", control.dom, other.dom), ("server", control.server, other.server))
        for key in sorted(left.keys() | right.keys())
        if left.get(key) != right.get(key) and (facet, key) != ("server", POLL_COUNT)
    ]
    if (control.bug is None) != (other.bug is None):
        found.append(Difference(name="check:oracle", control=control.bug or "right", subject=other.bug or "right"))
    before, after = _errors(control), _errors(other)
    if before != after:
        gone, new = "; ".join(sorted(before - after)), "; ".join(sorted(after - before))
        found.append(Difference(name="error:page", control=gone, subject=new))
    return tuple(found)
