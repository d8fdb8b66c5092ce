"""The facts of each boot check."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from compatctl.definitions.subject import Subject
from compatctl.judge.differences import difference
from compatctl.judge.facets.requests import outside_calls
from compatctl.judge.facts import breakage, pair_facts, replaced_by_subject, unsound_facts, why_inactive
from compatctl.judge.table import Facts
from compatctl.plan.plan import FIRST_RULES
from compatctl.plan.spec import Comparison
from compatctl.plan.trials import CSP_CHECKS
from compatctl.records.provenance import ServerImportResult
from compatctl.records.summary import Difference
from compatctl.records.trial import TrialRecord


def applies_promise(comparison: Comparison) -> bool:
    """The first rules applied it under a CSP alone. `ssr` shares its trials with `boot`, which answers for them."""
    return comparison.check != "ssr" and (comparison.rules > FIRST_RULES or comparison.check in (None, *CSP_CHECKS))


def boot_facts(
    comparison: Comparison,
    controls: Sequence[TrialRecord],
    subject: TrialRecord,
    between: tuple[Difference, ...],
    *,
    boots: bool,
    server_import: ServerImportResult | None,
) -> Facts:
    """`boots` says whether the subject was active in the plain boot, without which the other checks prove nothing."""
    check, control = comparison.check, controls[0]
    if applies_promise(comparison):
        facts = pair_facts(comparison, controls, subject, between)
    else:
        facts = unsound_facts(comparison, controls, subject, timing_matters=False) or Facts(
            breakage=breakage(comparison, controls, subject),
            inactive=why_inactive(comparison.candidate, control, subject),
        )
    if facts.unsound or subject.ending != "completed":
        return facts
    if check == "kill-switch":
        inactive = None if boots and subject.activity.loaded else "the subject is not active without the switch either"
        return replace(
            facts, inactive=inactive, broken_promise=(*_still_running(control, subject), *facts.broken_promise)
        )
    if check in CSP_CHECKS and boots and (why := why_inactive(comparison.candidate, control, subject)):
        return replace(
            facts, inactive=None, broken_promise=(difference("check", "active", "active without the CSP", why),)
        )
    if check == "devtools" and not subject.activity.overlay:
        return replace(facts, broken_promise=(difference("check", "overlay", "should mount", "absent"),))
    if check == "ssr":
        if not control.server_rendered:
            return Facts(unsound="the control's page is not rendered on the server")
        if server_import is None:
            return replace(facts, inactive="the subject was not imported on a server")
        return replace(facts, breakage=(*facts.breakage, *_server_changes(comparison.subject, subject, server_import)))
    if check == "boot" and comparison.rules == FIRST_RULES:
        return replace(facts, breakage=facts.breakage + outside_calls(controls, subject))
    return facts


def _still_running(control: TrialRecord, subject: TrialRecord) -> Iterator[Difference]:
    if replaced := replaced_by_subject(control, subject):
        yield difference("check", "patched", "nothing", ", ".join(sorted(replaced)))
    if subject.activity.workers > control.activity.workers:
        yield difference("check", "worker", str(control.activity.workers), str(subject.activity.workers))


def _server_changes(definition: Subject, subject: TrialRecord, imported: ServerImportResult) -> Iterator[Difference]:
    if not subject.server_rendered:
        yield difference("check", "server-rendered", "rendered", "an empty root")
    if imported.error:
        yield difference("error", "server-import", "no error", imported.error)
    if changed := [*imported.replaced, *(name for name in imported.added if name not in definition.ssr.adds)]:
        yield difference("check", "server-globals", "unchanged", ", ".join(changed))
