"""The facts of each boot check."""

from collections.abc import Iterator
from dataclasses import replace

from compatctl.judge.facts import breakage, replaced_by_subject, unsound_facts, why_inactive
from compatctl.judge.promises import broken
from compatctl.judge.shown import difference
from compatctl.judge.table import Facts
from compatctl.matrix.trials import CSP_CHECKS, Trial
from compatctl.records.plan import Plan
from compatctl.records.provenance import ServerImportResult
from compatctl.records.summary import Difference
from compatctl.records.trial import TrialRecord

SSR = "ssr"


def boot_facts(
    plan: Plan,
    check: str,
    trial: Trial,
    control: TrialRecord,
    subject: TrialRecord,
    *,
    boots: bool,
    server_import: ServerImportResult | None,
) -> Facts:
    """`boots` says whether the subject was active in the plain boot, without which the other checks prove nothing."""
    if unsound := unsound_facts(plan, trial, [control], subject, timing_matters=check in CSP_CHECKS):
        return unsound
    facts = Facts(breakage=breakage([control], subject))
    if subject.ending != "completed":
        return facts
    inactive = why_inactive(plan, trial, control, subject)
    if check == "kill-switch":
        inactive = None if boots and subject.activity.loaded else "the subject is not active without the switch either"
        return replace(facts, inactive=inactive, broken_promise=tuple(_still_running(control, subject)))
    if check in CSP_CHECKS:
        if inactive and boots:
            return replace(facts, broken_promise=(difference("check", "active", "active without the CSP", inactive),))
        scenario, promise = plan.scenarios[trial.row.scenario].definition, plan.subject.modes[trial.mode].promise
        return replace(facts, inactive=inactive, broken_promise=broken(promise, scenario, control, subject))
    if check == "devtools":
        missing = () if subject.activity.overlay else (difference("check", "overlay", "should mount", "absent"),)
        return replace(facts, inactive=inactive, broken_promise=missing)
    if check == SSR:
        if not control.server_rendered:
            return Facts(unsound="the control's page is not rendered on the server")
        if server_import is None:
            return replace(facts, inactive="the subject was not imported on a server")
        found = tuple(_server_changes(plan, subject, server_import))
        return replace(facts, breakage=facts.breakage + found, inactive=inactive)
    outside = [address for address in subject.refused if _host(address) not in map(_host, control.refused)]
    leaks = (difference("request", "outside", "none", ", ".join(outside)),) if outside else ()
    return replace(facts, breakage=facts.breakage + leaks, inactive=inactive)


def _still_running(control: TrialRecord, subject: TrialRecord) -> Iterator[Difference]:
    if replaced := replaced_by_subject(control, subject):
        yield difference("check", "patched", "nothing", ", ".join(sorted(replaced)))
    if subject.activity.workers > control.activity.workers:
        yield difference("check", "worker", str(control.activity.workers), str(subject.activity.workers))


def _server_changes(plan: Plan, subject: TrialRecord, imported: ServerImportResult) -> Iterator[Difference]:
    if not subject.server_rendered:
        yield difference("check", "server-rendered", "rendered", "an empty root")
    if imported.error:
        yield difference("error", "server-import", "no error", imported.error)
    if changed := [*imported.replaced, *(name for name in imported.added if name not in plan.subject.ssr.adds)]:
        yield difference("check", "server-globals", "unchanged", ", ".join(changed))


def _host(address: str) -> str:
    return address.split("://")[-1].split("/")[0]
