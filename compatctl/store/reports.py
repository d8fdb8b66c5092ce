"""Judges a run's folder and writes its reports. Needs no browser, Node or engine."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from compatctl.errors import UsageError
from compatctl.judge.diff import diff_runs
from compatctl.judge.results import GroupResult, group_result
from compatctl.judge.summary import summarise
from compatctl.masking.masker import Masker, new_key
from compatctl.plan.shards import planned_groups
from compatctl.records.base import FORMAT
from compatctl.records.section import Section
from compatctl.records.summary import Evidence, Summary
from compatctl.records.trial import TrialRecord
from compatctl.report.commands import command_line, resume_command
from compatctl.report.context import Baseline, Included, RecordPair, ReportContext
from compatctl.report.files import render_all
from compatctl.store.extension import Extension
from compatctl.store.folder import RunFolder, parse_stored, read_json, write_atomically
from compatctl.store.journal import Journal, parse_line

NOTES_FILE = "notes.json"
BASELINE_FILE = "baseline.json"
SECTIONS_FOLDER = "sections"
INCLUDED_FOLDER = "included"
BASELINE_FOLDER = "baseline-parts"
"""Has the baseline's own sections and included runs."""


def read_notes(path: Path) -> dict[str, str]:
    notes = read_json(path)
    if not isinstance(notes, dict) or not all(isinstance(text, str) for text in notes.values()):
        raise UsageError(f'{path}: expected a JSON object of texts, such as {{"next-app-swr-d-observe": "..."}}.')
    return notes


def sections_by_name(folder: Path) -> dict[str, Section]:
    paths = sorted(folder.glob(f"{SECTIONS_FOLDER}/*.json"))
    return {path.stem: parse_stored(read_json(path), Section, path) for path in paths}


def read_sections(folder: Path) -> tuple[Section, ...]:
    return tuple(sections_by_name(folder).values())


def included_runs(folder: Path) -> dict[str, Summary]:
    paths = sorted(folder.glob(f"{INCLUDED_FOLDER}/*.json"))
    return {path.stem: parse_stored(read_json(path), Summary, path) for path in paths}


def summary_text(summary: Summary) -> str:
    """One line for each cell and each other key: short, and a useful diff in git."""
    text = summary.model_dump_json(exclude={"cells"}, indent=1)
    cells = ",\n".join(f"  {cell.model_dump_json(exclude_defaults=True)}" for cell in summary.cells)
    return re.sub(r"\n\}$", lambda _: f',\n "cells": [\n{cells}\n ]\n}}\n', text)


def _with_masks(summary: dict[str, Any]) -> dict[str, Any]:
    """Earlier releases stored secrets as they came, or as hashes that can be guessed."""
    masker, shown = Masker(new_key()), ("causes", "cells", "boot", "determinism", "check")
    masked: dict[str, Any] = {key: masker.json(summary[key]) for key in shown if key in summary}
    with suppress(LookupError, TypeError):  # A cell's count under `pass` is no password.
        for cell, stored in zip(masked["cells"], summary["cells"], strict=True):
            cell["pairs"] = stored["pairs"]
    return summary | masked


def _require_all_records(folder: RunFolder, summary: Summary) -> None:
    """A report made of what is left would replace a fail by "inconclusive"."""
    try:
        earlier = parse_stored(read_json(folder.summary_file), Summary, folder.summary_file)
    except UsageError:
        return
    if earlier.trials.completed > summary.trials.completed or earlier.started not in (None, summary.started):
        raise UsageError(
            f"{folder.journal_file} lacks records that summary.json was made from. Restore it, "
            f"or make them again: {command_line(resume_command(summary, folder.path))}"
        )


@dataclass(frozen=True)
class Reports:
    extension: Extension

    def judge(self, journal: Journal, done: Mapping[str, GroupResult] | None = None) -> Summary:
        """Holds one group's records at a time. `done` spares judging again what a live run already has."""
        if (plan := journal.plan).measurement:
            raise UsageError(
                f"{journal.path.parent} holds `measure {plan.measurement}`, not a run of the matrix. "
                "Add it to a run with `compatctl report RUN --measured DIR`."
            )
        results = [(done or {}).get(g.id) or group_result(g, journal.judge(g)) for g in planned_groups(plan)]
        pairs = [pair for result in results if result.group.kind == "matrix" for pair in result.pairs]
        summary = self.extension.with_totals(summarise(plan, results, journal.builds), plan, pairs)
        return summary.model_copy(update={"folder": journal.path.parent})

    def load(self, path: Path) -> Summary:
        """From a run's folder, a summary.json, or another harness's results."""
        folder = RunFolder(path)
        if path.is_dir() and (folder.plan_file.exists() or not folder.summary_file.exists()):
            plan = folder.read_plan()
            if not (plan.is_of_earlier_judge and folder.summary_file.exists()):
                summary = self.judge(Journal(folder, plan))
                _require_all_records(folder, summary)
                return summary
        file = folder.summary_file if path.is_dir() else path
        data: Any = read_json(file)
        if isinstance(data, dict) and data.get("format") in range(1, FORMAT):
            data = _with_masks(data)
        summary = self.extension.read_results(data, str(file)) or parse_stored(data, Summary, file)
        return summary.model_copy(update={"folder": path}) if folder.plan_file.exists() else summary

    def write(self, folder: RunFolder, summary: Summary, source: RunFolder | None = None) -> None:
        """With what the folder keeps for its reports. `source` holds the records if the folder does not."""
        holder = source or folder
        journal = Journal(holder) if holder.plan_file.exists() else None

        def records(evidence: Evidence) -> RecordPair:
            if not journal:
                return None, None
            find = partial(journal.trial, evidence.group, attempt=evidence.attempt)
            return find(evidence.control), find(evidence.trial)

        def pictured(group: str) -> list[TrialRecord]:
            # Most records have no picture, and those of a large page are slow to parse.
            lines = (line for line in (journal.lines(group) if journal else ()) if b'"picture":' in line)
            return [record for record in map(parse_line, lines) if isinstance(record, TrialRecord)]

        notes = read_notes(folder.path / NOTES_FILE) if (folder.path / NOTES_FILE).exists() else {}
        baseline, earlier = folder.path / BASELINE_FILE, folder.path / BASELINE_FOLDER
        sections, earlier_runs = sections_by_name(folder.path), included_runs(earlier)
        context = replace(
            self._context(summary, notes, self.load(baseline) if baseline.exists() else None, read_sections(earlier)),
            records=records,
            pictured=pictured,
            sections=tuple(sections.values()),
            measured=tuple(sections),
            included=[
                Included(name, run, self._context(run, {}, earlier_runs.get(name)))
                for name, run in included_runs(folder.path).items()
            ],
        )
        for name, text in {folder.summary_file.name: summary_text(summary), **render_all(summary, context)}.items():
            write_atomically(folder.path / name, text)

    def _context(
        self, summary: Summary, notes: Mapping[str, str], old: Summary | None, old_sections: tuple[Section, ...] = ()
    ) -> ReportContext:
        extension = self.extension
        return ReportContext(
            notes=notes,
            baseline=Baseline(old, diff_runs(old, summary), extension.facts(old), old_sections) if old else None,
            facts=extension.facts(summary),
            chapters=extension.chapters(summary, notes),
            limits=extension.limits(summary),
        )
