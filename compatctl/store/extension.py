"""What the maker of a kind of subject adds to runs and reports. The layers below know nothing else of it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol

from compatctl.judge.results import PairResult
from compatctl.plan.plan import Plan
from compatctl.records.provenance import ModelInfo
from compatctl.records.summary import Summary
from compatctl.report.blocks import Chapter, Fact


class Extension(Protocol):
    def describe_model(self, folder: Path) -> ModelInfo | None:
        """None for a model that it does not know. It raises UsageError for a bad one of its own."""

    def read_results(self, data: object, source: str) -> Summary | None:
        """None unless the JSON is the results of another harness that it knows."""

    def with_totals(self, summary: Summary, plan: Plan, pairs: Sequence[PairResult]) -> Summary:
        """Adds what it can read in the probe's reports."""

    def facts(self, summary: Summary) -> list[Fact]: ...
    def limits(self, summary: Summary) -> list[str]: ...
    def chapters(self, summary: Summary, notes: Mapping[str, str]) -> list[Chapter]: ...
