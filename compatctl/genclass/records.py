"""GenClass's part of a probe's report, and of summary.json."""

from typing import Literal

from pydantic import JsonValue

from compatctl.records.base import Stored


class Finding(Stored):
    trigger: str = ""
    diagnosis: str = ""
    tier: Literal["likely", "possible"] = "likely"
    about: str = ""
    explanation: JsonValue = None
    """The subject's own, to send to its makers."""


class Action(Stored):
    action: str = ""
    trigger: str = ""
    about: str = ""
    ok: bool = True
    explanation: JsonValue = None


class Store(Stored):
    name: str = ""
    source: str | None = None


class ProbeReport(Stored):
    decisions: int | None = None
    dropped: int | None = None
    holds: int | None = None
    inference_ms: tuple[float, ...] = ()
    """From each question to its decision, the wait in the queue included."""
    worker: bool | None = None
    """False if its model ran on the page's main thread."""
    findings: tuple[Finding, ...] = ()
    actions: tuple[Action, ...] = ()
    stores: tuple[Store, ...] | None = None


class Share(Stored):
    count: int = 0
    of: int = 0


class FindingCount(Stored):
    mode: str
    scenario: str
    tier: Literal["likely", "possible"]
    trigger: str
    diagnosis: str
    nature: Literal["latent-bug", "injected", "false"]
    count: int


class ActionCount(Stored):
    mode: str
    scenario: str
    action: str
    on_correct_app: bool
    count: int


class ModeTotals(Stored):
    """What the probe reported in one mode. An app is correct where its control ended right with no latent bug."""

    mode: str
    promise: str
    correct_runs: int
    correct_decisions: int | None
    false_actions: int
    """Actions on correct apps."""
    runs_with_false_action: int
    injected_findings: int
    false_findings: int
    """Of both tiers. `Totals.findings` has them apart."""
    buggy_runs: int
    """Runs whose control was wrong."""
    fixed: int
    shifted: int
    decisions: int | None
    dropped: int | None
    holds: int | None
    inference_median_ms: float | None
    inference_p95_ms: float | None


class DiscoveryResult(Stored):
    app: str
    layer: str
    source: str
    expected: bool
    found: Share
    as_declared: bool | None


class Totals(Stored):
    modes: tuple[ModeTotals, ...] | None = None
    """None for a subject without a probe."""
    findings: tuple[FindingCount, ...] = ()
    actions: tuple[ActionCount, ...] = ()
    discovery: tuple[DiscoveryResult, ...] = ()
    main_thread_apps: tuple[str, ...] = ()
    """Those in which its model had no worker."""
    shared_model: Share | None = None
    """Of the sampled trials, those that decided with a model of their own as with the shared one."""
