"""Keeps a report's notes, baseline, sections and included runs in its folder, so that it can be made again."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from compatctl.errors import UsageError
from compatctl.records.section import Section
from compatctl.records.summary import Summary
from compatctl.store.folder import RunFolder, default_folder, write_atomically
from compatctl.store.reports import (
    BASELINE_FILE,
    BASELINE_FOLDER,
    INCLUDED_FOLDER,
    NOTES_FILE,
    SECTIONS_FOLDER,
    included_runs,
    read_notes,
    sections_by_name,
    summary_text,
)

UNFINISHED_FILE = ".compatctl-unfinished-report"


def folder_of(run: Path) -> Path | None:
    """None for a file that stands alone."""
    return run if run.is_dir() else run.parent if run.name == RunFolder(run).summary_file.name else None


def report_folder(run: Path, into: Path | None) -> tuple[RunFolder | None, RunFolder]:
    """The run's own folder, if it has one, and the folder to write."""
    source = RunFolder(own) if (own := folder_of(run)) else None
    if source and (into is None or into.resolve() == source.path.resolve()):
        return source, source
    target = RunFolder(into or default_folder("report"))
    if not (target.path / UNFINISHED_FILE).exists():
        target.require_unused()
    return source, target


def read_inputs(
    source: RunFolder | None,
    target: RunFolder,
    summary: Summary,
    baseline: Summary | None,
    notes: Path | None,
    measurements: Sequence[Path],
) -> dict[str, str]:
    """The texts that the target must keep, by file name."""
    files: dict[str, str] = {}
    if source and source is not target:
        kept = [source.path / NOTES_FILE, source.path / BASELINE_FILE, *_parts_in(source.path)]
        kept += [] if baseline else _parts_in(source.path / BASELINE_FOLDER)
        files = {str(path.relative_to(source.path)): path.read_text("utf-8") for path in kept if path.exists()}
    if baseline:
        files[BASELINE_FILE] = summary_text(baseline)
    if notes:
        files[NOTES_FILE] = json.dumps(read_notes(notes), indent=1) + "\n"
    return files | part_files(measured_sections(measurements, summary), {})


def _parts_in(folder: Path) -> list[Path]:
    return [path for name in (SECTIONS_FOLDER, INCLUDED_FOLDER) for path in folder.glob(f"{name}/*.json")]


def part_files(sections: Mapping[str, Section], runs: Mapping[str, Summary]) -> dict[str, str]:
    files = {f"{SECTIONS_FOLDER}/{name}.json": each.model_dump_json(indent=1) + "\n" for name, each in sections.items()}
    return files | {f"{INCLUDED_FOLDER}/{name}.json": summary_text(run) for name, run in runs.items()}


def baseline_part_files(baseline: Path) -> dict[str, str]:
    files = part_files(sections_by_name(own), included_runs(own)) if (own := folder_of(baseline)) else {}
    return {f"{BASELINE_FOLDER}/{name}": text for name, text in files.items()}


def runs_to_include(runs: Mapping[Path, Summary], summary: Summary) -> dict[str, Summary]:
    """Each is named after what it ran, so that it finds its like in a baseline, and replaces an earlier try."""
    named: dict[str, Summary] = {}
    for path, run in runs.items():
        models = {each.model and each.model.hash for each in (run, summary)}
        if run.imported or run.subject.hash != summary.subject.hash or len(models) > 1:
            raise UsageError(f"{path} tested another subject or model than this run. Run it with the same flags.")
        words = ["check", run.check.target] if run.check else [run.coverage.preset]
        name = re.sub(r"[^A-Za-z0-9]+", "-", " ".join([*words, *sorted(run.coverage.axes)]))[:100].strip("-") or "other"
        if name in named:
            raise UsageError(f"--include names two runs of {name}. Give one, or merge them if they are shards.")
        named[name] = run
    return named


def unmatched_notes(notes: Path, summary: Summary) -> list[str]:
    valid = {f"{cell.app}-{cell.layer}-{cell.scenario}-{cell.mode}" for cell in summary.cells}
    return sorted(set(read_notes(notes)) - valid - {f"discovery-{cell.app}-{cell.layer}" for cell in summary.cells})


def measured_sections(folders: Sequence[Path], summary: Summary) -> dict[str, Section]:
    return {name: section for folder in folders for name, section in _sections(folder, summary).items()}


def _sections(folder: Path, summary: Summary) -> dict[str, Section]:
    if not (sections := sections_by_name(folder)):
        raise UsageError(f"{folder} holds no measurement. Give the folder that `compatctl measure` wrote.")
    if RunFolder(folder).read_plan().subject_info.hash != summary.subject.hash:
        raise UsageError(f"{folder} measured another subject than this run's. Measure again with the same flags.")
    return sections


@contextmanager
def written_beside(folder: RunFolder, inputs: dict[str, str]) -> Iterator[None]:
    """Until the block ends the folder is marked, so that the same --out works again after a full disk."""
    folder.path.mkdir(parents=True, exist_ok=True)
    (folder.path / UNFINISHED_FILE).touch()
    for of_last_baseline in _parts_in(folder.path / BASELINE_FOLDER) if BASELINE_FILE in inputs else ():
        of_last_baseline.unlink()
    for name, text in inputs.items():
        write_atomically(folder.path / name, text)
    yield
    (folder.path / UNFINISHED_FILE).unlink(missing_ok=True)
