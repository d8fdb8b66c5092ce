"""GenClass's answers to what the core asks of an extension."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from pydantic import ValidationError

from compatctl.errors import first_problem
from compatctl.genclass.by_layer import by_layer
from compatctl.genclass.chapters import discovery, findings_and_actions, headline_facts, limits
from compatctl.genclass.records import ProbeReport, Totals
from compatctl.genclass.totals import Probed, Staging, with_totals
from compatctl.genclass.upstream.summary import summary_from_upstream
from compatctl.judge.results import PairResult
from compatctl.plan.plan import Plan
from compatctl.records.provenance import ModelInfo
from compatctl.records.summary import Summary
from compatctl.report.blocks import Chapter, Fact
from compatctl.store.folder import parse_stored
from compatctl.values import worst


class GenClass:
    def describe_model(self, folder: Path) -> ModelInfo | None:
        from compatctl.genclass.model.manifest import quick_check  # onnxruntime is slow to import

        return quick_check(folder) if (folder / "model.json").is_file() else None

    def read_results(self, data: object, source: str) -> Summary | None:
        is_upstream = isinstance(data, dict) and "meta" in data and "format" not in data
        return summary_from_upstream(data, source) if is_upstream else None

    def with_totals(self, summary: Summary, plan: Plan, pairs: Sequence[PairResult]) -> Summary:
        stagings = {name: Staging.of(planned.definition) for name, planned in plan.scenarios.items()}
        probed = []
        for pair in pairs:
            try:
                report = ProbeReport.model_validate(pair.probe.model_extra if pair.probe else {})
                probed.append(Probed(pair, report, stagings[pair.trial.row.scenario]))
            except ValidationError as error:
                notice = (
                    f"The probe's report is left out, and nothing passes: {first_problem(error)}. Correct the probe."
                )
                summary = summary.model_copy(
                    update={"verdict": worst([summary.verdict, "inconclusive"]), "notices": (notice,)}
                )
        layers = {
            (p.trial.row.app, p.trial.row.layer): plan.apps[p.trial.row.app].layers[p.trial.row.layer] for p in pairs
        }
        declared = {name: layer.discovery for name, layer in layers.items() if layer.discovery}
        return with_totals(summary, probed, declared, has_probe=plan.subject.probe is not None)

    def facts(self, summary: Summary) -> list[Fact]:
        return list(headline_facts(totals)) if (totals := _reported(summary)) and totals.modes else []

    def limits(self, summary: Summary) -> list[str]:
        return list(limits(summary)) if _reported(summary) else []

    def chapters(self, summary: Summary, notes: Mapping[str, str]) -> list[Chapter]:
        totals = _reported(summary)
        return [findings_and_actions(summary, totals), *by_layer(summary), *discovery(totals, notes)] if totals else []


def _reported(summary: Summary) -> Totals | None:
    """None for a probe that tells only of its readiness, as for no probe."""
    totals = parse_stored(summary.model_extra, Totals, "summary.json")
    has_figures = totals.findings or totals.actions or any(mode.decisions is not None for mode in totals.modes or ())
    return totals if has_figures or any(result.found.of for result in totals.discovery) else None
