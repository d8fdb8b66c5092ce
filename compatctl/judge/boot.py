"""What each boot check asks for, beyond the promise."""

import json
from collections.abc import Iterator

from compatctl.judge.differences import difference
from compatctl.judge.facts import replaced_by_subject, why_inactive
from compatctl.plan.spec import Comparison
from compatctl.plan.trials import CSP_CHECKS
from compatctl.records.provenance import ServerImportResult
from compatctl.records.summary import Difference
from compatctl.records.trial import CauseRecord, TrialRecord


def why_idle(
    comparison: Comparison,
    control: TrialRecord,
    subject: TrialRecord,
    imported: ServerImportResult | None,
    *,
    boots: bool,
) -> str | None:
    """`boots` says whether the subject was active in the plain boot, without which the other checks prove nothing."""
    if comparison.boot_check == "kill-switch":
        return None if boots and subject.activity.loaded else "the subject is not active without the switch either"
    if comparison.boot_check == "ssr" and imported is None:
        return "the subject was not imported on a server"
    return (
        None if comparison.boot_check in CSP_CHECKS and boots else why_inactive(comparison.candidate, control, subject)
    )


def boot_differences(
    comparison: Comparison, imported: ServerImportResult | None, control: TrialRecord, subject: TrialRecord
) -> Iterator[tuple[str, Difference]]:
    check, found = comparison.boot_check, []
    if check == "kill-switch" and (replaced := replaced_by_subject(control, subject)):
        found.append(difference("check", "patched", "nothing", ", ".join(sorted(replaced))))
    if check == "kill-switch" and subject.activity.workers > control.activity.workers:
        found.append(difference("check", "worker", str(control.activity.workers), str(subject.activity.workers)))
    if check in CSP_CHECKS and (why := why_inactive(comparison.candidate, control, subject)):
        found.append(difference("check", "active", "active without the CSP", why))
    if check == "devtools" and not subject.activity.overlay:
        found.append(difference("check", "overlay", "should mount", "absent"))
    if check == "ssr" and imported:
        if not subject.server_rendered:
            found.append(difference("check", "server-rendered", "rendered", "an empty root"))
        if imported.error:
            found.append(_throws_on_a_server(imported.error))
        if changed := [
            *imported.replaced,
            *(name for name in imported.added if name not in comparison.subject.ssr.adds),
        ]:
            found.append(difference("check", "server-globals", "unchanged", ", ".join(changed)))
    return (("", each) for each in found)


def _throws_on_a_server(error: str) -> Difference:
    return difference("error", "server-import", "no error", error)


def traced_import(imported: ServerImportResult | None) -> list[CauseRecord]:
    """The import needs no search. One that had to be bundled first has no line of the package's, and gets no code."""
    if not (imported and imported.error and imported.line):
        return []
    shown = _throws_on_a_server(imported.error).shown_as
    code = (
        f"// In Node:\nawait import({json.dumps(imported.specifier)});\n// It throws {' '.join(imported.error.split())}"
    )
    return [CauseRecord(group="", members={}, lines={shown: imported.line}, code={shown: code})]
