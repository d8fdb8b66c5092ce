"""Keeps a report's notes, baseline and measured sections in its folder, so that it can be made again."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from compatctl.errors import UsageError
from compatctl.records.summary import Summary
from compatctl.store.folder import RunFolder, default_folder, write_atomically
from compatctl.store.reports import (
    BASELINE_FILE,
    NOTES_FILE,
    SECTIONS_FOLDER,
    read_notes,
    sections_by_name,
    summary_text,
)

UNFINISHED_FILE = ".compatctl-unfinished-report"


def report_folder(run: Path, into: Path | None) -> tuple[RunFolder | None, RunFolder]:
    """The run's own folder, if it has one, and the folder to write."""
    own = run if run.is_dir() else run.parent if run.name == RunFolder(run).summary_file.name else None
    source = RunFolder(own) if own else None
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
        kept = [source.path / NOTES_FILE, source.path / BASELINE_FILE, *source.path.glob(f"{SECTIONS_FOLDER}/*.json")]
        files = {str(path.relative_to(source.path)): path.read_text("utf-8") for path in kept if path.exists()}
    if baseline:
        files[BASELINE_FILE] = summary_text(baseline)
    if notes:
        files[NOTES_FILE] = json.dumps(read_notes(notes), indent=1) + "\n"
    for folder in measurements:
        files |= _sections(folder, summary)
    return files


def unmatched_notes(notes: Path, summary: Summary) -> list[str]:
    valid = {f"{cell.app}-{cell.layer}-{cell.scenario}-{cell.mode}" for cell in summary.cells}
    return sorted(set(read_notes(notes)) - valid - {f"discovery-{cell.app}-{cell.layer}" for cell in summary.cells})


def _sections(folder: Path, summary: Summary) -> dict[str, str]:
    if not (sections := sections_by_name(folder)):
        raise UsageError(f"{folder} holds no measurement. Give the folder that `compatctl measure` wrote.")
    if RunFolder(folder).read_plan().subject_info.hash != summary.subject.hash:
        raise UsageError(f"{folder} measured another subject than this run's. Measure again with the same flags.")
    return {
        f"{SECTIONS_FOLDER}/{name}.json": section.model_dump_json(indent=1) + "\n" for name, section in sections.items()
    }


@contextmanager
def written_beside(folder: RunFolder, inputs: dict[str, str]) -> Iterator[None]:
    """Until the block ends the folder is marked, so that the same --out works again after a full disk."""
    folder.path.mkdir(parents=True, exist_ok=True)
    (folder.path / UNFINISHED_FILE).touch()
    for name, text in inputs.items():
        write_atomically(folder.path / name, text)
    yield
    (folder.path / UNFINISHED_FILE).unlink(missing_ok=True)
