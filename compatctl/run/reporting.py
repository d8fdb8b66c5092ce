"""Judges a run's folder and writes its reports. Needs no browser, Node or engine."""

import re
from collections.abc import Mapping
from pathlib import Path

from compatctl.errors import UsageError
from compatctl.judge.diff import diff_runs
from compatctl.judge.group import GroupJudge
from compatctl.judge.results import GroupResult, group_result
from compatctl.judge.summary import summarise
from compatctl.judge.upstream import summary_from_upstream
from compatctl.matrix.shards import planned_groups
from compatctl.records.plan import Plan
from compatctl.records.summary import Evidence, Summary
from compatctl.records.trial import TrialRecord
from compatctl.report.context import RecordPair, ReportContext
from compatctl.report.files import render_all
from compatctl.report.section import Section
from compatctl.run.folder import RunFolder, parse_stored, read_json, write_atomically
from compatctl.run.journal import Journal

NOTES_FILE = "notes.json"
BASELINE_FILE = "baseline.json"
SECTIONS_FOLDER = "sections"


def judge_run(plan: Plan, journal: Journal, done: Mapping[str, GroupResult] | None = None) -> Summary:
    """Holds one group's records at a time. `done` spares judging again what a live run already has."""
    if plan.measurement:
        raise UsageError(
            f"{journal.path.parent} holds `measure {plan.measurement}`, not a run of the matrix. "
            "Add it to a run with `compatctl report RUN --measured DIR`."
        )
    results = [
        (done or {}).get(group.id)
        or group_result(GroupJudge(plan, group, journal.records(group.id), journal.server_import))
        for group in planned_groups(plan)
    ]
    return summarise(plan, results, journal.builds)


def load_summary(path: Path) -> Summary:
    """From a run's folder, a summary.json, or a results file of GenClass's own harness."""
    folder = RunFolder(path)
    if path.is_dir() and (folder.plan_file.exists() or not folder.summary_file.exists()):
        return judge_run(folder.read_plan(), Journal(folder.journal_file))
    file = folder.summary_file if path.is_dir() else path
    data = read_json(file)
    if isinstance(data, dict) and "meta" in data and "format" not in data:
        return summary_from_upstream(data, str(file))
    return parse_stored(data, Summary, file)


def read_notes(path: Path) -> dict[str, str]:
    notes = read_json(path)
    if not isinstance(notes, dict) or not all(isinstance(text, str) for text in notes.values()):
        raise UsageError(f'{path}: expected a JSON object of texts, such as {{"next-app-swr-d-observe": "..."}}.')
    return notes


def summary_text(summary: Summary) -> str:
    """One line for each cell and each other key: short, and a useful diff in git."""
    text = summary.model_dump_json(exclude={"cells"}, indent=1)
    cells = ",\n".join(f"  {cell.model_dump_json(exclude_defaults=True)}" for cell in summary.cells)
    return re.sub(r"\n\}$", lambda _: f',\n "cells": [\n{cells}\n ]\n}}\n', text)


def write_reports(folder: RunFolder, summary: Summary, source: RunFolder | None = None) -> None:
    """With the folder's notes, baseline and measured sections. `source` holds the records if the folder does not."""
    journal = Journal((source or folder).journal_file)

    def records(evidence: Evidence) -> RecordPair:
        made = {
            record.id: record
            for record in journal.records(evidence.group)
            if isinstance(record, TrialRecord) and record.attempt == evidence.attempt
        }
        return made.get(evidence.control), made.get(evidence.trial)

    notes, baseline = folder.path / NOTES_FILE, folder.path / BASELINE_FILE
    context = ReportContext(
        notes=read_notes(notes) if notes.exists() else {},
        baseline=diff_runs(load_summary(baseline), summary) if baseline.exists() else None,
        records=records,
        sections=tuple(
            parse_stored(read_json(path), Section, path)
            for path in sorted(folder.path.glob(f"{SECTIONS_FOLDER}/*.json"))
        ),
    )
    for name, text in {folder.summary_file.name: summary_text(summary), **render_all(summary, context)}.items():
        write_atomically(folder.path / name, text)
